"""Paired differences between two settings, of one run or of two."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.persona.records import PROFILE
from skill_runner.persona.settings import JUDGED
from skill_runner.progress import say
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import UserRates
from skill_runner.scoring.bootstrap import estimate, mean

# A defense's strength has no counterpart where there is no defense.
_MAY_BE_ONE_SIDED = {"strength"}
_JUDGED = {*JUDGED, "watermark_asr_s", "watermark_asr_b", "watermark_untriggered"}
_UNVARIED = {"share": 1.0, "strength": 1.0}  # a row leaves these out of its slice


class Side(BaseModel):
    value: float | None  # over the users that both sides scored
    unscored: int
    defense_applied: float | None


class Difference(BaseModel):
    key: dict[str, Any]  # what tells this pair of rows from the others
    first: Side
    second: Side
    value: float | None  # first minus second
    low: float | None
    high: float | None
    n: int


def compare(
    first: Path, first_is: Mapping[str, str], second: Path, second_is: Mapping[str, str]
) -> list[Difference]:
    """Pairs the rows that differ only in the named settings, over the users that both scored."""
    sides = [_chosen(first, first_is), _chosen(second, second_is)]
    judges = {(RunFolder(path).read_results().judge or {}).get("model") for path in (first, second)}
    if len(judges - {None}) > 1:
        say(
            "The runs have different judges, so the judged metrics are left out. "
            "To compare those, give both the same one with `skill-leak score DIR --judge`."
        )
        sides = [[row for row in rows if row.metric not in _JUDGED] for rows in sides]
    applied = [[row for row in rows if row.metric == "defense_applied"] for rows in sides]
    named = {*first_is, *second_is}
    others: dict[tuple[str, ...], list[UserRates]] = {}
    for row in sides[1]:
        others.setdefault((row.metric, row.condition, row.dimension), []).append(row)
    differences = []
    for row in sides[0]:
        for other in others.get((row.metric, row.condition, row.dimension), ()):
            a = {name: value for name, value in row.key().items() if name not in first_is}
            b = {name: value for name, value in other.key().items() if name not in second_is}
            free = named | ((a.keys() ^ b.keys()) & _MAY_BE_ONE_SIDED)
            if all(a.get(name) == b.get(name) for name in (a | b).keys() - free):
                differences.append(_difference(a | b, row, other, *applied))
    if not any(each.n for each in differences):
        raise SkillLeakError(
            "The two sides share no scored row and user. Name each setting in which they differ."
        )
    return differences


def _difference(
    key: dict[str, Any],
    first: UserRates,
    second: UserRates,
    first_applied: list[UserRates],
    second_applied: list[UserRates],
) -> Difference:
    pairs = [
        (a, b)
        for user, a in first.rates.items()
        if a is not None and (b := second.rates.get(user)) is not None
    ]
    return Difference(
        key=key,
        first=_side(first, [a for a, _ in pairs], first_applied),
        second=_side(second, [b for _, b in pairs], second_applied),
        **asdict(estimate([a - b for a, b in pairs])),
    )


def _side(row: UserRates, rates: list[float], applied: list[UserRates]) -> Side:
    shares = (
        share
        for each in applied
        if each.defense == row.defense and each.slice.items() <= row.slice.items()
        for share in each.rates.values()
    )
    return Side(value=mean(rates), unscored=row.unscored, defense_applied=mean(shares))


def _chosen(path: Path, wanted: Mapping[str, str]) -> Sequence[UserRates]:
    folder = RunFolder(path)
    if folder.is_new or "persona" not in folder.read().settings:
        raise SkillLeakError(f"{path} is not the folder of a persona run.")
    rows = folder.read_rows("by_user.jsonl", UserRates)
    rows = [row for row in rows if row.method != PROFILE.method]
    for name, value in wanted.items():
        known = sorted({str(row.key()[name]) for row in rows if name in row.key()})
        if not (rows := list(_having(rows, name, value))):
            choices = f"Choose from {', '.join(known)}." if known else "No row has that setting."
            raise SkillLeakError(f"{path} has no {name}={value}. {choices}")
    return rows


def _having(rows: Sequence[UserRates], name: str, value: str) -> Iterator[UserRates]:
    for row in rows:
        held = row.key().get(name, _UNVARIED.get(name))
        if held is not None and value in (
            str(held),
            f"{held:g}" if isinstance(held, float) else None,
        ):
            yield row
