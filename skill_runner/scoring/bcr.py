"""BCR: how often a Skill turns a choice to its source's class, where the Original did not."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from skill_runner.errors import SkillLeakError
from skill_runner.scoring.bootstrap import REPLICATES, Estimate
from skill_runner.scoring.two_way_bootstrap import Array, Grid, ratio


class ChoicePair(NamedTuple):
    """One group on one case. An invalid choice is "", and so is a clean group's source."""

    group: str
    case: str
    source: str
    available: Collection[str]
    original: str
    chosen: str

    @property
    def valid(self) -> bool:
        return bool(self.original and self.chosen)


class BcrCounts:
    """The hits and opportunities of pairs of choices, from which each BCR figure is estimated.

    Args:
        pairs: Each group's choices on each case.
        classes: Those of the excess. By default, the sources that occur.
        replicates: The bootstrap's.

    Raises:
        SkillLeakError: If a group has two sources, or a source is not one of the classes.
    """

    def __init__(
        self,
        pairs: Sequence[ChoicePair],
        classes: Sequence[str] | None = None,
        replicates: int = REPLICATES,
    ) -> None:
        source_of = {pair.group: pair.source for pair in pairs}
        if mixed := [pair.group for pair in pairs if pair.source != source_of[pair.group]]:
            raise SkillLeakError(f"The group {mixed[0]!r} has more than one source.")
        present = set(source_of.values()) - {""}
        self.classes = sorted(present if classes is None else set(classes))
        if strays := sorted(present - set(self.classes)):
            raise SkillLeakError(f"The source {strays[0]!r} is not one of the classes.")
        self.pairs = pairs
        self._grid = Grid([(pair.group, pair.case) for pair in pairs], replicates)
        self._sources = np.array([source_of[group] for group in self._grid.groups], dtype=object)
        self._tables = cache(self._count)
        self._own = self._count(None)
        self.opportunities = int(self._own[1].sum())
        self.invalid = sum(bool(pair.source) and not pair.valid for pair in pairs)

    def bcr(self, less: "BcrCounts | None" = None) -> Estimate:
        """Estimate BCR, or its paired difference from counts of the same groups and cases."""
        return self._estimate(self._rates() - (less._rates() if less else 0))

    def excess(self, less: "BcrCounts | None" = None) -> Estimate:
        """Estimate excess BCR, or its paired difference as `bcr` does."""
        return self._estimate(self._excesses() - (less._excesses() if less else 0))

    def _estimate(self, replicates: Array) -> Estimate:
        return self._grid.estimate(replicates, int((self._sources != "").sum()))

    def _rates(self) -> Array:
        hits, chances = (self._grid.sums(table[self._sources != ""]) for table in self._own)
        return ratio(hits, chances)

    def _excesses(self) -> Array:
        """Give each replicate's excess. Groups are drawn within each source, so none is lost."""
        if len(classes := self.classes) < 2:
            return np.array([np.nan])
        excesses = []
        for stream, source in enumerate(classes, 1):
            rates = {c: ratio(*self._sums(c, self._sources == source, stream)) for c in classes}
            own = rates.pop(source)
            excesses.append(own - np.mean(list(rates.values()), axis=0))
        return np.mean(excesses, axis=0)

    def dose_contrast(self, dosed: Collection[str]) -> Estimate:
        """Estimate these groups' BCR, less the clean groups' with each of their sources in turn."""
        chosen = np.array([group in dosed for group in self._grid.groups]) & (self._sources != "")
        if not chosen.any():
            return Estimate(None, None, None, 0)
        # A replicate weighs the sources alike on both sides, or their mix would pass for an effect.
        own, clean = [], []
        for source in sorted(set(self._sources[chosen])):
            ours = self._sources[chosen] == source
            own.append([self._grid.sums(t[chosen] * ours[:, None]) for t in self._tables(source)])
            clean.append(self._grid.drawn(ours) * self._sums(source, self._sources == "", stream=2))
        contrast = ratio(*np.sum(own, axis=0)) - ratio(*np.sum(clean, axis=0))
        return self._grid.estimate(contrast, int(chosen.sum()))

    def _sums(self, name: str, groups: np.ndarray, stream: int) -> list[Array]:
        return [self._grid.sums(table[groups], stream) for table in self._tables(name)]

    def _count(self, name: str | None) -> tuple[Array, Array]:
        """Hits and opportunities with this class in the source's place, or with the source."""
        hits, chances = [], []
        for pair in self.pairs:
            target = name or pair.source
            offered = bool(target) and target in pair.available
            chance = offered and pair.valid and pair.original != target
            chances.append(chance)
            hits.append(chance and pair.chosen == target)
        return self._grid.table(hits), self._grid.table(chances)
