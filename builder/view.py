"""A view is one config of the dataset."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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


def miscounts(place: str, held: Mapping[Any, int], expected: Mapping[Any, int]) -> Iterator[str]:
    for key in {**expected, **held}:
        if held.get(key, 0) != expected.get(key, 0):
            yield f"{place}: has {held.get(key, 0)} of {key}, not {expected.get(key, 0)}"
