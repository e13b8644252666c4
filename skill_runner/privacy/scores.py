"""Reads users' scores from lists, mappings, arrays and DataFrames.

No message quotes a score, or says whose is at fault.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from skill_runner.errors import SkillLeakError

Places = Sequence[int | None]  # where a row holds each candidate's score, if it does


def read_scores(scores: Any, candidates: Sequence[object]) -> list[list[float | None]]:
    """Give one row for each user who does not abstain, in the order of the candidates.

    Raises:
        SkillLeakError: If a user has several rows, or a row does not fit the candidates.
    """
    users = getattr(scores, "index", None)
    if getattr(users, "has_duplicates", False) or getattr(users, "nlevels", 1) > 1:
        raise SkillLeakError(
            "The index must name each user once, in one level, or a user would have many votes. "
            "Combine each user's rows first, as with groupby(level=0).mean()."
        )
    try:
        if hasattr(scores, "columns"):
            places = _places(scores.columns, candidates)
            return [_numbers(row, places) for row in scores.to_numpy()]
        rows = scores.values() if isinstance(scores, Mapping) else scores
        return [_row(row, candidates) for row in rows if not _is_missing(row)]
    except (TypeError, ValueError):
        raise SkillLeakError(
            f"Each user's scores must be a list of {len(candidates)} numbers, one for each "
            "candidate, or a mapping from candidates to numbers."
        ) from None


def _row(row: Any, candidates: Sequence[object]) -> list[float | None]:
    if isinstance(row, Mapping):
        if not row.keys() <= _names(candidates):
            raise ValueError
        return _numbers(list(row.values()), _by_name(list(row), candidates))
    if hasattr(row, "keys"):  # a Series
        return _numbers(list(row), _places(row.keys(), candidates))
    if isinstance(row, str | bytes | set | frozenset):
        raise TypeError
    return _numbers(list(row), _in_order(len(row), candidates))


def _places(labels: Any, candidates: Sequence[object]) -> Places:
    """Match pandas' labels to the candidates by name, or in order if they name none."""
    names = _names(candidates)
    if getattr(labels, "nlevels", 1) > 1 and names.isdisjoint(labels):  # as pivot gives them
        levels = map(labels.get_level_values, range(labels.nlevels))
        labels = max(levels, key=lambda level: len(names.intersection(level)))
    listed = list(labels)
    if hasattr(labels, "step") and listed == list(range(len(candidates))):  # pandas' default
        if names == set(listed) and listed != list(candidates):
            raise SkillLeakError(
                "The scores' labels 0, 1, ... could be places or candidates. Give each user's "
                "scores as a list, or as a mapping from candidates."
            )
        return listed
    if names.isdisjoint(listed) or listed == list(candidates):
        return _in_order(len(listed), candidates)
    if not names.issuperset(listed) or len(set(listed)) < len(listed):
        raise SkillLeakError(
            "Some of the scores' labels are candidates, but others are not, or are repeated. "
            "Keep one column for each candidate, and put the users in the index."
        )
    return _by_name(listed, candidates)


def _names(candidates: Sequence[object]) -> set[object]:
    return set(filter(_is_name, candidates))


def _is_name(candidate: object) -> bool:
    try:
        hash(candidate)
    except TypeError:
        return False
    return True


def _by_name(labels: Sequence[object], candidates: Sequence[object]) -> Places:
    place_of = {label: place for place, label in enumerate(labels)}
    return [place_of.get(each) if _is_name(each) else None for each in candidates]


def _in_order(width: int, candidates: Sequence[object]) -> Places:
    if width != len(candidates):
        raise ValueError
    return range(width)


def _numbers(row: Sequence[Any], places: Places) -> list[float | None]:
    return [None if at is None or _is_missing(row[at]) else float(row[at]) for at in places]


def _is_missing(value: object) -> bool:
    """Tell None, NaN and pandas' NA, which is known by name so that pandas is not imported."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"
