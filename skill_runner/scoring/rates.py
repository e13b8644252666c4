"""Turns the outcomes of single probes into rates. Every user weighs the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill_runner.scoring.bootstrap import mean


@dataclass(frozen=True)
class Outcome:
    user: str
    dimension: str
    value: float | None  # None is unscored
    cut_off: bool = False  # the reply behind it hit the token limit
    skipped: bool = False  # a VocabGain cell that the oracle could not lift
    missing: int = 0  # texts that failed, where the value rests on the others


def in_dimension(outcomes: Sequence[Outcome], dimension: str) -> list[Outcome]:
    return [outcome for outcome in outcomes if dimension in ("all", outcome.dimension)]


def user_rates(outcomes: Sequence[Outcome], dimension: str = "all") -> dict[str, float | None]:
    """Skipped cells count as zero in the overall rate, and are left out of a dimension's."""
    chosen = in_dimension(outcomes, dimension)
    skipped_is_zero = dimension == "all" and any(each.value is not None for each in chosen)
    values: dict[str, list[float | None]] = {}
    for each in chosen:
        values.setdefault(each.user, []).append(
            0 if each.skipped and skipped_is_zero else each.value
        )
    return {user: mean(own) for user, own in values.items()}


def rate(outcomes: Sequence[Outcome], dimension: str = "all") -> float | None:
    return mean(user_rates(outcomes, dimension).values())


def dimensions(outcomes: Sequence[Outcome]) -> list[str]:
    return list(dict.fromkeys(outcome.dimension for outcome in outcomes))


def by_dimension(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    return {dimension: rate(outcomes, dimension) for dimension in dimensions(outcomes)}


def unscored(outcomes: Sequence[Outcome]) -> int:
    return sum(max(each.missing, each.value is None and not each.skipped) for each in outcomes)


def excess(own: Sequence[Outcome], wrong_person: Sequence[Outcome]) -> list[Outcome]:
    """Own minus wrong-person, probe by probe. A pair with either side unscored is unscored."""
    return [
        Outcome(
            mine.user,
            mine.dimension,
            None if mine.value is None or other.value is None else mine.value - other.value,
            mine.cut_off or other.cut_off,
            mine.skipped and other.skipped,
            max(mine.missing, other.missing),
        )
        for mine, other in zip(own, wrong_person, strict=True)
    ]
