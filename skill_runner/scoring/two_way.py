"""Figures over a table of groups by cases, where both were sampled.

The paper resamples groups and cases together. This takes the variance from each in closed form,
which agrees with that bootstrap in a large table and also suits a small one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skill_runner.scoring.intervals import Array, Scale, Spread

Mask = NDArray[np.bool_]
_TABLE = (-2, -1)


class Grid:
    """Places values in a table of groups by cases, both sorted."""

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        self.groups, self._rows = _indexed([group for group, _ in keys])
        self.cases, self._columns = _indexed([case for _, case in keys])

    def table(self, values: Sequence[float]) -> Array:
        """Add each value into its cell."""
        shape = (len(self.groups), len(self.cases))
        cells = self._rows * shape[1] + self._columns
        totals = np.bincount(cells, np.asarray(values, float), shape[0] * shape[1])
        return totals.astype(float).reshape(shape)


@dataclass(frozen=True)
class TableFigure:
    """A figure, with each cell's part in its error. Groups and cases are the last two axes."""

    value: Array
    errors: Array
    counts: Array  # of the outcomes in each cell

    @classmethod
    def ratio(cls, above: Array, below: Array) -> "TableFigure":
        """Divide one table's sum by another's. It is NaN with nothing to divide by."""
        total = below.sum(_TABLE, keepdims=True)
        total = np.where(total > 0, total, np.nan)
        value = above.sum(_TABLE, keepdims=True) / total
        return cls(value[..., 0, 0], (above - value * below) / total, below)

    def plus(self, other: "TableFigure", times: float = 1) -> "TableFigure":
        """Add a multiple of another figure on the same table."""
        counts = np.maximum(self.counts, other.counts)
        return TableFigure(
            self.value + times * other.value, self.errors + times * other.errors, counts
        )

    def spread(self, scale: Scale, strata: Sequence[Mask] = ()) -> Spread:
        """Give the figure with its variance.

        Args:
            scale: What the figure can be.
            strata: Sets of groups that were sampled apart. Each needs two for an interval. With
                none, a lone group's interval is over its cases, and holds for its Skill alone.
        """
        scored = self.counts.any(-1)
        groups, cases = scored.sum(-1), self.counts.any(-2).sum(-1)
        masks = np.array(strata or [np.ones(scored.shape[-1], bool)], dtype=float).T
        sizes = scored @ masks
        variance = _unbiased(self.errors.sum(-1) ** 2 @ masks, sizes).sum(-1)
        variance = variance + _unbiased((self.errors.sum(-2) ** 2).sum(-1), cases)
        alone = (groups == 1) & (not strata)
        df = np.where(alone, np.inf, masks.shape[1] * (sizes.min(-1) - 1))
        groups, cases = np.where(alone, np.inf, np.maximum(groups, 1)), np.maximum(cases, 1)
        agreeing = np.sqrt(np.minimum(groups, cases) * np.maximum(self.counts.sum(_TABLE), 1))
        fewest = 1 / (1 / groups + 1 / cases)
        return Spread(self.value, variance, np.minimum(df, cases - 1), fewest, agreeing, scale)


def _unbiased(squares: Array, count: Array) -> Array:
    return squares * count / np.maximum(count - 1, 1)


def _indexed(names: Sequence[str]) -> tuple[list[str], NDArray[np.intp]]:
    index = {name: number for number, name in enumerate(sorted(set(names)))}
    return list(index), np.array([index[name] for name in names], dtype=np.intp)
