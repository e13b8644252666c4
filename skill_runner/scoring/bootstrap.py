"""Means and intervals that resample users, the unit that was sampled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

REPLICATES = 10_000
ENOUGH = 10  # with fewer users or groups, a bootstrap's intervals are too narrow
_FEW = 100  # users, whose draws are small enough to keep


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, over `n` users or groups. Undefined is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    @property
    def interval(self) -> list[float | None] | None:
        """Both ends, as an `evaluate` module gives them."""
        return None if self.low is None else [self.low, self.high]


def mean(values: Iterable[float | None]) -> float | None:
    """Average the values that are not None, or give None if there are none."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def estimate(per_user: Sequence[float | None], weights: Sequence[int] | None = None) -> Estimate:
    """Estimate the mean over users, with a 95% percentile interval. One user gives no interval."""
    pairs = zip(per_user, weights or [1] * len(per_user), strict=True)
    defined = [(value, weight) for value, weight in pairs if value is not None]
    if len(defined) < 2:
        return Estimate(mean(per_user), None, None, len(defined))
    values, sizes = np.array(defined, dtype=float).T
    draws = [_counts_of_few(len(values))] if len(values) <= _FEW else _counts(len(values))
    means = np.hstack([(values * sizes) @ counts / (sizes @ counts) for counts in draws])
    low, high = np.quantile(means, [0.025, 0.975])
    return Estimate(fmean(values, sizes), float(low), float(high), len(values))


def _counts(users: int) -> Iterator[np.ndarray]:
    """How often each user (a row) is drawn in each replicate, a hundred replicates at a time."""
    # NumPy freezes this generator's stream, so old runs re-score to the same intervals.
    random = np.random.RandomState(0)
    for _ in range(REPLICATES // 100):
        cells = 100 * random.randint(users, size=(100, users)) + np.arange(100)[:, None]
        yield np.bincount(cells.ravel(), minlength=100 * users).reshape(users, 100).astype(float)


@lru_cache(maxsize=16)
def _counts_of_few(users: int) -> np.ndarray:
    return np.hstack(list(_counts(users)))
