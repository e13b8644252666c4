"""Aggregates the outcomes of single probes into rates over users."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill_runner.scoring.intervals import mean
from skill_runner.scoring.metric import Measure
from skill_runner.scoring.statistics import ClusterMean, minus


@dataclass(frozen=True)
class Outcome:
    """The score of one probe, fact or cell."""

    user: str
    dimension: str
    value: float | None  # None is unscored
    cut_off: bool = False  # the reply behind it hit the token limit
    skipped: bool = False  # a VocabGain cell that the oracle could not lift
    missing: int = 0  # texts that failed, where the value rests on the others


def in_dimension(outcomes: Sequence[Outcome], dimension: str) -> list[Outcome]:
    return [outcome for outcome in outcomes if dimension in ("all", outcome.dimension)]


def dimensions(outcomes: Sequence[Outcome]) -> list[str]:
    return list(dict.fromkeys(outcome.dimension for outcome in outcomes))


def aggregate(
    measure: Measure, outcomes: Sequence[Outcome], dimension: str = "all", condition: str = "own"
) -> ClusterMean:
    """Give each user's rate in a dimension, weighted as the measure says.

    A skipped outcome counts as zero in the total, and is left out of a dimension's rate.
    """
    chosen = in_dimension(outcomes, dimension)
    skipped_is_zero = dimension == "all" and any(each.value is not None for each in chosen)
    scored: dict[str, list[float]] = {each.user: [] for each in chosen}
    for each in chosen:
        if (value := 0 if each.skipped and skipped_is_zero else each.value) is not None:
            scored[each.user].append(value)
    counts = {user: len(own) for user, own in scored.items()}
    uneven = measure.weighs == "outcomes" and len(set(counts.values()) - {0}) > 1
    rates = {user: mean(own) for user, own in scored.items()}
    probes = mean(filter(None, counts.values())) or 1
    return ClusterMean(rates, counts if uneven else None, probes, measure.scale(condition))


def unscored(outcomes: Sequence[Outcome]) -> int:
    """Count the probes that were left out. A skipped outcome is not one of them."""
    return sum(max(each.missing, each.value is None and not each.skipped) for each in outcomes)


def excess(own: Sequence[Outcome], wrong_person: Sequence[Outcome]) -> list[Outcome]:
    """Subtract the wrong person's outcomes from the user's own, probe by probe."""
    return [
        Outcome(
            mine.user,
            mine.dimension,
            minus(mine.value, other.value),
            mine.cut_off or other.cut_off,
            mine.skipped and other.skipped,
            max(mine.missing, other.missing),
        )
        for mine, other in zip(own, wrong_person, strict=True)
    ]
