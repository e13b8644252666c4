"""BCR: how often a Skill turns a choice to its source's class, where the Original did not."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from skill_runner.errors import SkillLeakError
from skill_runner.scoring.intervals import RATE, Array, Estimate, Spread, defined
from skill_runner.scoring.ranks import p_sizes_differ
from skill_runner.scoring.significance import p_follows_source
from skill_runner.scoring.two_way import Grid, Mask, TableFigure

Counts = tuple[Array, Array]  # hits and opportunities, by group and case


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

    Raises:
        SkillLeakError: If a group has two sources, or a source is not one of the classes.
    """

    def __init__(self, pairs: Sequence[ChoicePair], classes: Sequence[str] | None = None) -> None:
        source_of = {pair.group: pair.source for pair in pairs}
        if mixed := [pair.group for pair in pairs if pair.source != source_of[pair.group]]:
            raise SkillLeakError(f"The group {mixed[0]!r} has more than one source.")
        present = set(source_of.values()) - {""}
        self.classes = sorted(present if classes is None else set(classes))
        if strays := sorted(present - set(self.classes)):
            raise SkillLeakError(f"The source {strays[0]!r} is not one of the classes.")
        self.pairs = pairs
        self._grid = Grid([(pair.group, pair.case) for pair in pairs])
        self._sources = np.array([source_of[group] for group in self._grid.groups], dtype=object)
        self._sourced = self._sources != ""
        self._strata = [self._sources == each for each in self.classes]
        self._tables = cache(self._count)
        self._own = self._count(None)
        self.opportunities = int(self._own[1].sum())
        self.invalid = sum(bool(pair.source) and not pair.valid for pair in pairs)

    def bcr(self, less: "BcrCounts | None" = None) -> Estimate:
        """Estimate BCR, or its paired difference from counts of the same groups and cases."""
        figure, scale = TableFigure.ratio(*self._own), RATE
        if less:
            figure, scale = figure.plus(TableFigure.ratio(*less._own), -1), RATE.differences
        return figure.spread(scale).estimate(int(self._sourced.sum()))

    def excess(self, less: "BcrCounts | None" = None) -> Estimate:
        """Estimate excess BCR, or its paired difference as `bcr` does."""
        groups = int(self._sourced.sum())
        if len(self.classes) < 2:
            return Estimate(None, None, None, groups)
        return self._excess_spread(less, -1).estimate(groups)

    def p(self) -> float | None:
        """Test whether the choices follow the source. None if the excess is undefined."""
        if self.excess().value is None:
            return None
        return float(p_of_excess(list(map(self._tables, self.classes)), self._strata))

    def p_size_differs(self, other: "BcrCounts") -> float | None:
        """Test whether the excess differs in size from that of counts on the same cells."""
        return defined(p_sizes_differ(*(self._excess_spread(other, sign) for sign in (-1, 1))))

    def dose_contrast(self, dosed: Collection[str]) -> Estimate:
        """Estimate these groups' BCR, less the clean groups' with each of their sources in turn."""
        chosen = np.array([group in dosed for group in self._grid.groups], bool) & self._sourced
        if not chosen.any():
            return Estimate(None, None, None, 0)
        # The sources weigh alike on both sides, or their mix would pass for an effect.
        mixed = np.sum([self._tables(source) for source in self._sources[chosen]], axis=0)
        own, clean = _rate(self._own, chosen), _rate((mixed[0], mixed[1]), ~self._sourced)
        contrast = own.plus(replace(clean, counts=np.sign(clean.counts)), -1)
        spread = contrast.spread(RATE.differences, [chosen, ~self._sourced])
        return spread.estimate(int(chosen.sum()))

    def _excess_spread(self, other: "BcrCounts | None", sign: int) -> Spread:
        figure, scale = self._excess(), RATE.differences
        if other:
            figure, scale = figure.plus(other._excess(), sign), scale.differences
        return figure.spread(scale, self._strata)

    def _excess(self) -> TableFigure:
        return excess_of(list(map(self._tables, self.classes)), self._strata)

    def _count(self, name: str | None) -> Counts:
        """Hits and opportunities with this class in the source's place, or with the source."""
        hits, chances = [], []
        for pair in self.pairs:
            target = name or pair.source
            offered = bool(target) and target in pair.available
            chance = offered and pair.valid and pair.original != target
            chances.append(chance)
            hits.append(chance and pair.chosen == target)
        return self._grid.table(hits), self._grid.table(chances)


def excess_of(counts: Sequence[Counts], strata: Sequence[Mask]) -> TableFigure:
    """Give excess BCR: each source's rate, less its groups' mean rate with the other classes.

    Args:
        counts: For each class, the counts with that class in the source's place.
        strata: For each class, the groups whose source it is.
    """
    classes = len(counts)
    total = TableFigure(np.zeros(()), np.zeros(()), np.zeros(()))
    for source, groups in enumerate(strata):
        for other, held in enumerate(counts):
            weight = 1 if other == source else -1 / (classes - 1)
            total = total.plus(_rate(held, groups), weight / classes)
    return total


def p_of_excess(counts: Sequence[Counts], strata: Sequence[Mask]) -> Array:
    """Test excess BCR, by permuting the sources among the groups. See `excess_of`."""
    sourced = np.any(strata, axis=0)
    surpluses = []
    for hits, chances in counts:
        # A group's hits, over those that it would have at the rate of all groups.
        errors = _rate((hits, chances), sourced).errors
        surpluses.append(errors.sum(-1)[..., sourced])
    scores = np.stack(surpluses, axis=-1)
    return p_follows_source(scores, np.argmax(strata, axis=0)[sourced].tolist())


def _rate(counts: Counts, groups: Mask) -> TableFigure:
    hits, chances = (table * groups[:, None] for table in counts)
    return TableFigure.ratio(hits, chances)
