"""Ways to aggregate observations. Each gives an estimate, and a paired difference from another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from skill_runner.scoring import two_way_bootstrap
from skill_runner.scoring.bootstrap import Estimate, estimate, mean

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
    """A mean over users or groups, which are resampled. None is unscored."""

    values: Mapping[str, float | None]
    weights: Mapping[str, int] | None = None  # by default, all weigh the same

    @property
    def unscored(self) -> int:
        return list(self.values.values()).count(None)

    def estimate(self) -> Estimate:
        return estimate(list(self.values.values()), list(map(self._weight, self.values)))

    def paired_with(self, other: Self) -> Paired:
        pairs = _scored_in_both(self.values, other.values)
        weights = [min(self._weight(key), other._weight(key)) for key in pairs]
        first, second = ([pair[side] for pair in pairs.values()] for side in (0, 1))
        return Paired(
            estimate(first, weights).value,
            estimate(second, weights).value,
            estimate([a - b for a, b in pairs.values()], weights),
        )

    def _weight(self, key: str) -> int:
        return self.weights[key] if self.weights else 1


@dataclass(frozen=True)
class CellMean:
    """A mean over (group, case) cells. Groups and cases are both resampled. None is unscored."""

    keys: Sequence[tuple[str, str]]
    values: Sequence[float | None]

    @property
    def unscored(self) -> int:
        return self.values.count(None)

    def estimate(self) -> Estimate:
        return two_way_bootstrap.mean(self.keys, self.values)

    def paired_with(self, other: Self) -> Paired:
        sides = (dict(zip(side.keys, side.values, strict=True)) for side in (self, other))
        pairs = _scored_in_both(*sides)
        return Paired(
            mean(a for a, _ in pairs.values()),
            mean(b for _, b in pairs.values()),
            two_way_bootstrap.mean(list(pairs), [a - b for a, b in pairs.values()]),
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
