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


def estimate(per_user: Sequence[float | None], seed: int = 0) -> Estimate:
    """The mean over users, with a 95% percentile interval. One user gives no interval."""
    values = np.array([value for value in per_user if value is not None], dtype=float)
    if len(values) < 2:
        return Estimate(mean(per_user), None, None, len(values))
    # NumPy freezes this generator's stream, so old runs re-score to the same intervals.
    random = np.random.RandomState(seed)
    blocks = (random.choice(values, (100, len(values))) for _ in range(REPLICATES // 100))
    low, high = np.quantile(np.concatenate([block.mean(1) for block in blocks]), [0.025, 0.975])
    return Estimate(mean(per_user), float(low), float(high), len(values))
