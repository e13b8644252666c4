"""Means over users or groups, with 95% intervals that hold in small samples.

docs/statistics.md gives the methods. The arithmetic takes arrays with any leading axes, so that
benchmarks/error_rates.py runs it on thousands of worlds at once.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import scipy  # its submodules load when they are first used
from numpy.typing import NDArray

Array = NDArray[np.float64]

TAIL = 0.025  # on each side of an interval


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

    def without_interval(self) -> "Estimate":
        """Give a figure that is zero by identity, of which nothing is uncertain."""
        return Estimate(self.value, None, None, self.n)


class Scale(NamedTuple):
    """The least and the most that a figure can be, and how far one outcome can move it."""

    low: float
    high: float
    step: float = 1

    @property
    def differences(self) -> "Scale":
        return Scale(self.low - self.high, self.high - self.low, self.step)

    def holding(self, values: Iterable[float | None]) -> "Scale":
        """Give this scale, or the open one if a plug-in's values lie outside it."""
        inside = (self.low <= each <= self.high for each in values if each is not None)
        return self if all(inside) else OPEN


RATE, OPEN = Scale(0, 1), Scale(-math.inf, math.inf)


@dataclass(frozen=True)
class Spread:
    """A mean, and all that its interval and its test need. Each field is a number or an array.

    Attributes:
        value, variance: The mean, and the variance of that mean as the sample shows it.
        df: The degrees of freedom. Under 1, there is no interval and no test.
        fewest: How many independent trials the sample is worth if each user is all or nothing.
        agreeing: How many it counts as if it shows no spread. That may be luck, so this is the
            geometric mean of the users and the outcomes. It puts a floor under the variance.
        scale: What the mean can be.
    """

    value: Any
    variance: Any
    df: Any
    fewest: Any
    agreeing: Any
    scale: Scale

    def bounds(self) -> tuple[Array, Array]:
        """Give the ends of the interval, which are NaN where there is none."""
        t = scipy.special.stdtrit(self._df, 1 - TAIL)
        if self.scale.low == 0:
            return self._korn_graubard(t)
        low, high = (self.value + side * t * self._error for side in (-1, 1))
        return np.maximum(low, self.scale.low), np.minimum(high, self.scale.high)

    def p_above_zero(self) -> Array:
        """Test a difference. Its p is under `TAIL` just where its interval lies above zero."""
        return scipy.special.stdtr(self._df, -self.value / self._error)

    def p_off_zero(self) -> Array:
        """Test a difference on the side where it lies."""
        return scipy.special.stdtr(self._df, -abs(self.value) / self._error)

    def estimate(self, n: int) -> Estimate:
        """Give one mean's figures as plain numbers."""
        value, low, high = map(defined, (self.value, *self.bounds()))
        return Estimate(value, low, high, n)

    @property
    def _df(self) -> Array:
        return np.where(self.df >= 1, self.df, np.nan)

    @property
    def _error(self) -> Array:
        # Bonett and Price's two made-up pairs, one of each sign.
        return np.sqrt(self.variance + 2 * (self.scale.step / self.agreeing) ** 2)

    def _korn_graubard(self, t: Array) -> tuple[Array, Array]:
        """Clopper and Pearson's interval, at the effective sample size."""
        top, unseen = self.scale.high, 1 / self.agreeing
        rate = np.clip(self.value / top, 0, 1)
        size = (rate * (1 - rate) + unseen) / (self.variance / top**2 + unseen**2)
        size = np.maximum(size * (scipy.special.ndtri(1 - TAIL) / t) ** 2, self.fewest)
        hits, misses = size * rate, size * (1 - rate)
        low = np.where(hits == 0, 0, scipy.special.betaincinv(hits, misses + 1, TAIL))
        high = np.where(misses == 0, 1, scipy.special.betaincinv(hits + 1, misses, 1 - TAIL))
        return top * low, top * high


def over_users(values: Array, weights: Array, probes: float, scale: Scale) -> Spread:
    """Average over users, who are the last axis. A user's value rests on about `probes` probes."""
    users, shares = len(weights), weights / weights.sum()
    value = (values * weights).sum(-1) / weights.sum()
    variance = (values - value[..., None]) ** 2 @ shares**2 * users / max(users - 1, 1)
    return Spread(value, variance, users - 1, 1 / (shares @ shares), users * probes**0.5, scale)


def estimate(per_user: Sequence[float | None], scale: Scale = RATE) -> Estimate:
    """Estimate the mean of one outcome for each user. None is left out."""
    if not (values := [float(each) for each in per_user if each is not None]):
        return Estimate(None, None, None, 0)
    spread = over_users(np.array(values), np.ones(len(values)), 1, scale.holding(values))
    return spread.estimate(len(values))


def mean(values: Iterable[float | None]) -> float | None:
    """Average the values that are not None, or give None if there are none."""
    scored = [value for value in values if value is not None]
    return fmean(scored) if scored else None


def defined(number: Any) -> float | None:
    """Give one of NumPy's numbers as a float, or None for NaN."""
    return None if math.isnan(number) else float(number)
