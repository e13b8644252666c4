"""The bootstrap that resamples groups and cases together.

A replicate's sum over a table is `group_counts @ table @ case_counts`, so all of them together
take one matrix product.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from skill_runner.scoring.bootstrap import REPLICATES, Estimate

Array = NDArray[np.float64]


@lru_cache(maxsize=16)
def _counts(size: int, stream: int, replicates: int) -> Array:
    """How often each unit is drawn in each replicate. Row 0 is the sample itself.

    The draws depend on the size alone, so methods that are scored on the same units share them.
    """
    drawn = np.random.RandomState(stream).randint(max(size, 1), size=(replicates, size))
    drawn += size * np.arange(replicates)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return np.vstack([np.ones(size), counts])


class Grid:
    """Places values in a table of groups by cases, both sorted."""

    def __init__(self, keys: Sequence[tuple[str, str]], replicates: int = REPLICATES) -> None:
        self.groups, self._rows = _indexed([group for group, _ in keys])
        self.cases, self._columns = _indexed([case for _, case in keys])
        self._replicates = replicates

    def table(self, values: Sequence[float] | NDArray[np.generic]) -> Array:
        """Add each value into its cell."""
        shape = (len(self.groups), len(self.cases))
        cells = self._rows * shape[1] + self._columns
        totals = np.bincount(cells, np.asarray(values, float), shape[0] * shape[1])
        return totals.astype(float).reshape(shape)

    def sums(self, table: Array, stream: int = 1) -> Array:
        """The table's sum, and then its sum in each replicate.

        The table may hold only some of the groups, which are then drawn among themselves. Give
        each such stratum a stream of its own.
        """
        groups = _counts(len(table), stream, self._replicates)
        return np.einsum("rc,rc->r", groups @ table, _counts(len(self.cases), 0, self._replicates))

    def drawn(self, marked: NDArray[np.bool_], stream: int = 1) -> Array:
        """How many marked groups there are, and then how many each replicate draws."""
        return _counts(len(marked), stream, self._replicates) @ marked

    def estimate(self, values: Array, groups: int) -> Estimate:
        """Give a 95% percentile interval, over the replicates in which the figure is defined."""
        if np.isnan(values[0]):
            return Estimate(None, None, None, groups)
        defined = values[1:][~np.isnan(values[1:])]
        if len(self.cases) < 2 or not len(defined):
            return Estimate(float(values[0]), None, None, groups)
        low, high = np.quantile(defined, [0.025, 0.975])
        return Estimate(float(values[0]), float(low), float(high), groups)


def ratio(above: Array, below: Array) -> Array:
    """Divide, with NaN where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(len(below), np.nan), where=below > 0)


def mean(keys: Sequence[tuple[str, str]], values: Sequence[float | None]) -> Estimate:
    """Estimate the mean over (group, case) cells, leaving out those that are undefined."""
    grid = Grid(keys)
    totals = grid.table([value or 0.0 for value in values])
    counts = grid.table([value is not None for value in values])
    return grid.estimate(ratio(grid.sums(totals), grid.sums(counts)), int(counts.any(1).sum()))


def _indexed(names: Sequence[str]) -> tuple[list[str], NDArray[np.intp]]:
    index = {name: number for number, name in enumerate(sorted(set(names)))}
    return list(index), np.array([index[name] for name in names], dtype=np.intp)
