"""Says how what a folder holds differs from what it should hold."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel
from yaml import YAMLError

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.tables import describe

Stored = TypeVar("Stored", bound=BaseModel)

_TOLERANCE = 1e-9  # machines add floats in different orders


def each_once(file: str, held: Iterable[str], expected: Iterable[str]) -> Iterator[str]:
    counts, wanted = Counter(held), dict.fromkeys(expected)
    yield from (f"{file} lacks {name}." for name in wanted if name not in counts)
    for name, count in counts.items():
        if name not in wanted:
            yield f"{file} holds {name}, which is no part of this run."
        elif count > 1:
            yield f"{file} holds {name} {count} times."


def same_rows(
    file: str, held: Iterable[Stored], expected: Iterable[Stored], name: Callable[[Stored], str]
) -> Iterator[str]:
    named, wanted = [(name(row), row) for row in held], {name(row): row for row in expected}
    labels = [label for label, _ in named]
    yield from each_once(file, labels, wanted)
    if labels != list(wanted) and sorted(labels) == sorted(wanted):
        yield f"{file} holds its rows in another order."
    for label, row in named:
        if label in wanted and row != wanted[label]:
            changes = same_values(row.model_dump(), wanted[label].model_dump())
            yield from (f"{file}, {label}: {change}" for change in changes)


def same_values(held: Any, expected: Any, place: str = "") -> Iterator[str]:
    if isinstance(held, list) and isinstance(expected, list):
        held, expected = dict(enumerate(held)), dict(enumerate(expected))
    if isinstance(held, dict) and isinstance(expected, dict):
        for key in expected | held:
            yield from same_values(held.get(key), expected.get(key), f"{place}.{key}".lstrip("."))
    elif held != expected and not _close(held, expected):
        yield f"{place} is {_shown(held)}, and should be {_shown(expected)}."


@contextmanager
def damage_named() -> Iterator[None]:
    """Turn the errors of rows that are well formed but do not fit together into one message."""
    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        YAMLError,
    ) as error:
        cause = describe(error) if isinstance(error, ValueError) else repr(error)
        raise SkillLeakError(f"The files cannot be scored: {cause.rstrip('.')}.") from error


def _close(held: Any, expected: Any) -> bool:
    floats = isinstance(held, float) and isinstance(expected, float)
    return floats and math.isclose(held, expected, rel_tol=0, abs_tol=_TOLERANCE)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:80]
