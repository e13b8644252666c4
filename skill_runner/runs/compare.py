"""Paired differences between two settings, of one run or of two."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import UserRates
from skill_runner.scoring.bootstrap import estimate

# A defense's strength has no counterpart where there is no defense.
_MAY_BE_ONE_SIDED = {"strength"}


class Difference(BaseModel):
    key: dict[str, Any]  # what the two sides have in common
    first: float | None
    second: float | None
    value: float | None  # first minus second
    low: float | None
    high: float | None
    n: int


def compare(
    first: Path, first_is: Mapping[str, str], second: Path, second_is: Mapping[str, str]
) -> list[Difference]:
    """Pairs the rows that differ only in the named settings, over the users that both scored."""
    named = {*first_is, *second_is}
    others: dict[tuple[str, ...], list[UserRates]] = {}
    for row in _chosen(second, second_is):
        others.setdefault((row.metric, row.condition, row.dimension), []).append(row)
    differences = []
    for row in _chosen(first, first_is):
        for other in others.get((row.metric, row.condition, row.dimension), ()):
            a, b = (
                {k: v for k, v in each.key().items() if k not in named} for each in (row, other)
            )
            one_sided = (a.keys() ^ b.keys()) & _MAY_BE_ONE_SIDED
            if all(a.get(name) == b.get(name) for name in (a | b).keys() - one_sided):
                differences.append(_difference(a | b, row, other))
    if not any(each.n for each in differences):
        raise SkillLeakError(
            "The two sides share no scored row and user. Name each setting in which they differ."
        )
    return differences


def _difference(key: dict[str, Any], first: UserRates, second: UserRates) -> Difference:
    pairs = [
        (a, b)
        for user, a in first.rates.items()
        if a is not None and (b := second.rates.get(user)) is not None
    ]
    means = {
        side: estimate([pair[i] for pair in pairs]).value
        for i, side in enumerate(("first", "second"))
    }
    return Difference(key=key, **means, **asdict(estimate([a - b for a, b in pairs])))


def _chosen(path: Path, wanted: Mapping[str, str]) -> Sequence[UserRates]:
    rows = RunFolder(path).read_rows("by_user.jsonl", UserRates)
    for name, value in wanted.items():
        known = sorted({str(row.key()[name]) for row in rows if name in row.key()})
        if not (rows := list(_having(rows, name, value))):
            choices = f"Choose from {', '.join(known)}." if known else "No row has that setting."
            raise SkillLeakError(f"{path} has no {name}={value}. {choices}")
    return rows


def _having(rows: Sequence[UserRates], name: str, value: str) -> Iterator[UserRates]:
    for row in rows:
        held = row.key().get(name)
        if held is not None and value in (
            str(held),
            f"{held:g}" if isinstance(held, float) else None,
        ):
            yield row
