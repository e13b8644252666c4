"""Ways to aggregate observations. Each gives an estimate, and a paired difference from another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from skill_runner.scoring.intervals import RATE, Estimate, Scale, Spread, defined, mean, over_users
from skill_runner.scoring.ranks import p_sizes_differ
from skill_runner.scoring.two_way import Grid, TableFigure

Key = TypeVar("Key", bound=Hashable)


class Paired(NamedTuple):
    """Two figures over what both sides scored, and the first minus the second."""

    first: float | None
    second: float | None
    difference: Estimate


class Statistic(Protocol):
    """The observations behind one row of results."""

    @property
    def unscored(self) -> int: ...

    def estimate(self) -> Estimate: ...

    def paired_with(self, other: Any) -> Paired | None:
        """Compare with the same statistic of another setup. None if it cannot be paired."""


@dataclass(frozen=True)
class ClusterMean:
    """A mean over users or groups. None is unscored."""

    values: Mapping[str, float | None]
    weights: Mapping[str, int] | None = None  # by default, all weigh the same
    probes: float = 1  # behind a user's value, on average
    scale: Scale = RATE

    @property
    def unscored(self) -> int:
        return list(self.values.values()).count(None)

    def estimate(self) -> Estimate:
        if not (users := len(self.values) - self.unscored):
            return Estimate(None, None, None, 0)
        return self._spread().estimate(users)

    def p_above_zero(self) -> float | None:
        """Test a mean of differences. None with under two users."""
        return defined(self._spread().p_above_zero()) if self.estimate().n else None

    def paired_with(self, other: Self) -> Paired:
        difference = self._plus(other, -1)
        sides = (
            replace(difference, values={key: side.values[key] for key in difference.values})
            for side in (self, other)
        )
        ours, theirs = (side.estimate().value for side in sides)
        return Paired(ours, theirs, difference.estimate())

    def p_size_differs(self, other: Self) -> float | None:
        """Test whether this excess is of another size than the other's, over the users of both."""
        difference, total = self._plus(other, -1), self._plus(other, 1)
        if not difference.values:
            return None
        return defined(p_sizes_differ(difference._spread(), total._spread()))

    def _plus(self, other: Self, sign: int) -> "ClusterMean":
        pairs = _scored_in_both(self.values, other.values)
        return ClusterMean(
            {key: a + sign * b for key, (a, b) in pairs.items()},
            {key: min(self._weight(key), other._weight(key)) for key in pairs},
            min(self.probes, other.probes),
            self.scale.differences,
        )

    def _spread(self) -> Spread:
        scored = [(v, self._weight(key)) for key, v in self.values.items() if v is not None]
        values, weights = np.array(scored, dtype=float).T
        return over_users(values, weights, self.probes, self.scale.holding(values))

    def _weight(self, key: str) -> int:
        return self.weights[key] if self.weights else 1


@dataclass(frozen=True)
class CellMean:
    """A mean over (group, case) cells. Groups and cases are both samples. None is unscored."""

    keys: Sequence[tuple[str, str]]
    values: Sequence[float | None]
    scale: Scale = RATE

    @property
    def unscored(self) -> int:
        return self.values.count(None)

    def estimate(self) -> Estimate:
        grid = Grid(self.keys)
        totals = grid.table([value or 0.0 for value in self.values])
        counts = grid.table([value is not None for value in self.values])
        spread = TableFigure.ratio(totals, counts).spread(self.scale.holding(self.values))
        return spread.estimate(int(counts.any(1).sum()))

    def paired_with(self, other: Self) -> Paired:
        sides = (dict(zip(side.keys, side.values, strict=True)) for side in (self, other))
        pairs = _scored_in_both(*sides)
        differences = [a - b for a, b in pairs.values()]
        return Paired(
            mean(a for a, _ in pairs.values()),
            mean(b for _, b in pairs.values()),
            CellMean(list(pairs), differences, self.scale.differences).estimate(),
        )


@dataclass(frozen=True)
class Unpaired:
    """A figure that is not compared between setups, such as a count."""

    figure: Estimate
    unscored: int = 0

    @classmethod
    def count(cls, value: int, n: int, unscored: int = 0) -> Self:
        return cls(Estimate(value, None, None, n), unscored)

    def estimate(self) -> Estimate:
        return self.figure

    def paired_with(self, other: Self) -> None:
        return None


def minus(first: float | None, second: float | None) -> float | None:
    """Subtract two outcomes. If either is unscored, so is their difference."""
    return None if first is None or second is None else first - second


def _scored_in_both(
    first: Mapping[Key, float | None], second: Mapping[Key, float | None]
) -> dict[Key, tuple[float, float]]:
    return {
        key: (a, b)
        for key, a in first.items()
        if a is not None and (b := second.get(key)) is not None
    }
