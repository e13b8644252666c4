"""Paired differences between two persona setups, of one run or of two."""

from collections.abc import Sequence
from typing import Any

from skill_runner.persona.metric_choice import DEFENSE_APPLIED
from skill_runner.persona.metrics import utility
from skill_runner.persona.records import PROFILE
from skill_runner.progress import say
from skill_runner.runs.comparison import Difference, Side, shared_key
from skill_runner.runs.results import UserRates
from skill_runner.scoring.intervals import mean
from skill_runner.scoring.metric import Measure

# A defense's strength has no counterpart where there is no defense.
_MAY_BE_ONE_SIDED = {"strength"}
_UNVARIED = {"share": 1.0, "strength": 1.0}  # a row leaves these out of its slice


def compare(first: Side, second: Side) -> list[Difference]:
    """Pair the rows that differ only in the named settings, over the users that both scored."""
    ours, theirs = _chosen(first), _chosen(second)
    if len({first.run.judge, second.run.judge} - {None}) > 1:
        say(
            "The runs have different judges, so the judged metrics are left out. "
            "To compare those, give both the same one with `skill-leak score DIR --judge`."
        )
        ours = [row for row in ours if not first.run.measure(row.metric).judged]
    if len({_assistant(first), _assistant(second)}) > 1:
        say("The runs asked their assistants differently, so utility is left out.")
        ours = [row for row in ours if row.metric not in (utility.RATE.name, utility.GAIN.name)]
    counterparts: dict[tuple[str, ...], list[UserRates]] = {}
    for row in theirs:
        counterparts.setdefault((row.metric, row.condition, row.dimension), []).append(row)
    applied = [[r for r in rows if r.metric == DEFENSE_APPLIED.name] for rows in (ours, theirs)]
    return [
        _difference(key, first.run.measure(row.metric), row, other, *applied)
        for row in ours
        for other in counterparts.get((row.metric, row.condition, row.dimension), ())
        if (key := shared_key(first, row.key(), second, other.key(), _MAY_BE_ONE_SIDED))
    ]


def _assistant(side: Side) -> tuple[str | None, ...]:
    names = ("assistant", "layout", "request")
    return tuple(side.run.setting("prompts", f"persona/{name}") for name in names)


def _chosen(side: Side) -> list[UserRates]:
    rows = side.run.folder.read_rows("by_user.jsonl", UserRates)
    made = [row for row in rows if row.method != PROFILE.method]
    return side.choose(made, lambda row: _UNVARIED | row.key())


def _difference(
    key: dict[str, Any],
    measure: Measure,
    first: UserRates,
    second: UserRates,
    first_applied: Sequence[UserRates],
    second_applied: Sequence[UserRates],
) -> Difference:
    paired = first.mean(measure).paired_with(second.mean(measure))
    difference = Difference.of(key, paired, (first.unscored, second.unscored))
    difference.first.defense_applied = _share_applied(first, first_applied)
    difference.second.defense_applied = _share_applied(second, second_applied)
    difference.is_total = first.dimension == "all" and first.condition in ("own", "excess")
    return difference


def _share_applied(row: UserRates, applied: Sequence[UserRates]) -> float | None:
    """Give the share of dialogues to which the defense behind a row applied."""
    return mean(
        share
        for each in applied
        if each.defense == row.defense and each.slice.items() <= row.slice.items()
        for share in each.rates.values()
    )
