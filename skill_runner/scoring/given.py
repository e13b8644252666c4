"""Checks the predictions and references that a user gives to a metric, and names the row at fault.

They come as pandas, NumPy and `datasets` hold them, and leave as plain lists, dicts and values.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from skill_runner.errors import SkillLeakError

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def as_list(values: Any, place: str) -> list[Any]:
    """List an array, a column or a data frame's rows."""
    import pandas as pd

    if isinstance(values, pd.DataFrame):
        return values.to_dict("records")
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise SkillLeakError(f"{place} must be a list, and is {_kind_of(values)}.")
    return list(values)


def as_rows(values: Any, name: str) -> list[Any]:
    """List one value for each row, in their order."""
    if isinstance(values, Set):
        raise SkillLeakError(f"{name} must be a list, as a set has no order.")
    return as_list(values, name)


def conformed(value: Any, kind: Any, place: str, optional: Collection[str] | None = None) -> Any:
    """Give a value in the form that a metric declares, without the keys that it does not read.

    Args:
        value: A prediction or a reference, or a part of one.
        kind: Its type, as `Metric.prediction_type` is written.
        place: How a message names it.
        optional: The keys that may be blank, None or NaN. By default anything may, and a missing
            value becomes None.

    Raises:
        SkillLeakError: If it is of another type, or lacks a key or a value that it needs.
    """
    import pandas as pd

    if pd.api.types.is_scalar(value) and pd.isna(value):
        if optional is not None:
            raise SkillLeakError(f"{place} is missing: it is {value}.")
        return None
    if isinstance(kind, list):
        items = enumerate(as_list(value, place))
        return [conformed(each, kind[0], f"{place}[{i}]", optional) for i, each in items]
    if not isinstance(kind, dict):
        plain = _scalar(value, kind, place)
        if optional is not None and isinstance(plain, str) and not plain.strip():
            raise SkillLeakError(f"{place} is blank.")
        return plain
    if not isinstance(value, Mapping | pd.Series):
        raise SkillLeakError(f"{place} must have {', '.join(kind)}, and is {_kind_of(value)}.")
    if missing := [key for key in kind if key not in value]:
        raise SkillLeakError(f"{place} lacks {missing[0]!r}.")
    return {
        key: conformed(
            value[key], own, f"{place}[{key!r}]", None if optional and key in optional else optional
        )
        for key, own in kind.items()
    }


@contextmanager
def naming_row(place: str) -> Iterator[None]:
    """Turn a `ValueError` about one row into a message that names it."""
    try:
        yield
    except ValueError as error:
        raise SkillLeakError(f"{place}: {error}") from None


def _scalar(value: Any, kind: type, place: str) -> Any:
    plain = value.item() if hasattr(value, "item") and np.ndim(value) == 0 else value
    if type(plain) is kind or (kind is str and isinstance(plain, str)):
        return plain
    if isinstance(plain, Real) and not isinstance(plain, bool):
        # One NaN turns a column of whole numbers into floats.
        number: Any = int(float(plain)) if type(plain) is float and plain.is_integer() else plain
        if kind in (str, float) or (type(number) is int and (kind is int or number in (0, 1))):
            return kind(number)
    raise SkillLeakError(f"{place} must be {_NAMES[kind]}, and is {_kind_of(plain)}.")


def _kind_of(value: object) -> str:
    """Name a value's type. The value itself may be private."""
    return f"of type {type(value).__name__}"
