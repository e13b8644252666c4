"""A view is one config of the dataset."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from datasets import Features

Row = dict[str, Any]


@dataclass(frozen=True)
class View:
    name: str
    track: str
    features: Features
    splits: tuple[str, ...]
    rows: Callable[[str], Iterable[Row]]  # of one split
