"""Means and intervals that resample users, the unit that was sampled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

REPLICATES = 10_000


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None
    high: float | None
    n: int


def mean(values: Iterable[float | None]) -> float | None:
    """Leaves out what is undefined, and is undefined if all of it is."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def estimate(per_user: Sequence[float | None], weights: Sequence[int] | None = None) -> Estimate:
    """The mean over users, with a 95% percentile interval. One user gives no interval."""
    pairs = zip(per_user, weights or [1] * len(per_user), strict=True)
    defined = [(value, weight) for value, weight in pairs if value is not None]
    if len(defined) < 2:
        return Estimate(mean(per_user), None, None, len(defined))
    values, sizes = np.array(defined, dtype=float).T
    # NumPy freezes this generator's stream, so old runs re-score to the same intervals.
    random = np.random.RandomState(0)
    draws = (random.randint(len(values), size=(100, len(values))) for _ in range(REPLICATES // 100))
    means = [np.average(values[users], axis=1, weights=sizes[users]) for users in draws]
    low, high = np.quantile(means, [0.025, 0.975])
    return Estimate(fmean(values, sizes), float(low), float(high), len(values))
