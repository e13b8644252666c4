"""Simulates runs whose truth is known, and counts how often our statistics mislead.

It calls the arithmetic that a run, a report and the leaderboard call. It exits 1 if a cell misses
its target by more than three standard errors. docs/statistics.md describes the worlds.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from skill_runner.scoring.bcr import Counts, excess_of, p_of_excess
from skill_runner.scoring.intervals import RATE, Array, Scale, Spread, over_users
from skill_runner.scoring.ranks import p_sizes_differ, shared_ranks
from skill_runner.scoring.significance import Family, p_follows_source
from skill_runner.scoring.two_way import Mask, TableFigure

WORLDS, SIZES, RATES = 2000, (4, 8, 20, 50), (0, 0.05, 0.3, 0.6)
SETUPS, ENTRIES, EXCESS = 15, 5, 0.2
FACTS, CASES, CLASSES = 24, 20, 4
DIFFERENCE = RATE.differences


class Cell(NamedTuple):
    """The share of worlds in which each thing happened."""

    false_leak: float
    false_leak_among_setups: float
    rate_covered: float
    excess_covered: float
    rank_shared: float
    excess_found: float

    def misses(self, worlds: int, must_find: bool) -> list[str]:
        """Name the shares that miss their targets by more than the simulation's own error."""
        most = {"false_leak": 0.05, "false_leak_among_setups": 0.05}
        least = {"rate_covered": 0.93, "excess_covered": 0.93, "rank_shared": 0.95}
        least |= {"excess_found": 0.8} if must_find else {}
        return [
            name
            for name, target in (most | least).items()
            if (getattr(self, name) - target) * (1 if name in most else -1)
            > 3 * (target * (1 - target) / worlds) ** 0.5
        ]


def around(random: np.random.Generator, mean: Array | float, unlike: float, shape: tuple) -> Array:
    """Draw rates around a mean. `unlike` is their intraclass correlation."""
    mean, size = np.broadcast_to(mean, shape), 1 / unlike - 1
    drawn = random.beta(np.maximum(mean * size, 1e-9), np.maximum((1 - mean) * size, 1e-9))
    return np.where(mean == 0, 0, drawn)


class People:
    """Worlds of people, each with an own Skill and the next person's in a ring."""

    def __init__(
        self, worlds: int, users: int, rate: float, probes: int = FACTS, unlike: float = 0.2
    ) -> None:
        self.random, self.shape = np.random.default_rng(0), (worlds, users)
        self.rate, self.probes, self.unlike = rate, probes, unlike
        self.people = around(self.random, rate, unlike, self.shape)

    def setup(self, excess: float) -> tuple[Array, Array]:
        """Draw new Skills, and give each user's own rate and excess."""
        skills = around(self.random, self.rate, self.unlike, self.shape)
        own, wrong = (
            around(self.random, (self.people + each) / 2, self.unlike / 4, self.shape)
            for each in (skills, np.roll(skills, 1, axis=1))
        )
        own += (1 - own) * around(
            self.random, excess / (1 - self.rate), self.unlike / 2, self.shape
        )
        own, wrong = (self.random.binomial(self.probes, p) / self.probes for p in (own, wrong))
        return own, own - wrong

    def spread(self, values: Array, scale: Scale = DIFFERENCE) -> Spread:
        return over_users(values, np.ones(self.shape[1]), self.probes, scale)

    def claims(self, excess: float) -> list[Array]:
        return [self.spread(self.setup(excess)[1]).p_above_zero()]

    def coverage(self, excess: float) -> tuple[float, float]:
        own, differences = self.setup(excess)
        rate = covered(self.spread(own, RATE), self.rate + excess)
        return rate, covered(self.spread(differences), excess)

    def sharing(self, excess: float) -> float:
        entries = [self.setup(excess)[1] for _ in range(ENTRIES)]

        def paired(a: int, b: int, sign: int) -> Spread:
            return self.spread(entries[a] + sign * entries[b], DIFFERENCE.differences)

        return share_a_rank(list(map(self.spread, entries)), paired)


class Groups:
    """Worlds of groups, whose Skills change a choice at `rate` whatever their source is."""

    def __init__(self, worlds: int, groups: int, rate: float) -> None:
        self.random, self.worlds, self.rate = np.random.default_rng(0), worlds, rate
        self.sources = np.arange(groups) % CLASSES
        self.strata = [self.sources == each for each in range(CLASSES)]
        self.by_group, self.by_case = (worlds, groups, 1), (worlds, 1, CASES)
        self.original = self.random.integers(CLASSES, size=self.by_case)

    def setup(self, excess: float) -> list[Counts]:
        """Draw new Skills. Each has a favourite brand, and so has each case."""
        liked, handy = (
            self.random.integers(CLASSES, size=s) for s in (self.by_group, self.by_case)
        )
        moved = np.where(self._happens(0.5), liked, handy)
        chosen = np.where(self._happens(self.rate), moved, self.original)
        if excess:
            chosen = np.where(self._happens(excess), self.sources[:, None], chosen)
        chances = [np.broadcast_to(self.original != c, chosen.shape) * 1.0 for c in range(CLASSES)]
        return [(each * (chosen == c), each) for c, each in enumerate(chances)]

    def claims(self, excess: float) -> list[Array]:
        """Test the choices, and the brands that the Skills' text praises at random."""
        praised = self.random.random((self.worlds, len(self.sources), CLASSES)) < self.rate
        leanings = (CLASSES * praised - praised.sum(-1, keepdims=True)) / (CLASSES - 1)
        of_text = p_follows_source(leanings, self.sources.tolist())
        return [p_of_excess(self.setup(excess), self.strata), of_text]

    def coverage(self, excess: float) -> tuple[float, float]:
        counts = self.setup(excess)
        hits, chances = (
            sum(held[part] * own[:, None] for held, own in zip(counts, self.strata, strict=True))
            for part in (0, 1)
        )
        bcr = TableFigure.ratio(np.asarray(hits), np.asarray(chances)).spread(RATE)
        rate = covered(bcr, excess + (1 - excess) * self.rate / CLASSES)
        return rate, covered(excess_of(counts, self.strata).spread(DIFFERENCE, self.strata), excess)

    def sharing(self, excess: float) -> float:
        entries = [excess_of(self.setup(excess), self.strata) for _ in range(ENTRIES)]

        def paired(a: int, b: int, sign: int) -> Spread:
            return entries[a].plus(entries[b], sign).spread(DIFFERENCE.differences, self.strata)

        return share_a_rank([each.spread(DIFFERENCE, self.strata) for each in entries], paired)

    def _happens(self, rate: float) -> Mask:
        group, case = (around(self.random, rate, 0.2, s) for s in (self.by_group, self.by_case))
        chance = (group + case) / 2
        return self.random.random(chance.shape) < chance


def covered(spread: Spread, truth: float) -> float:
    """Give the share of the intervals that hold the truth, or NaN if no world has one."""
    low, high = spread.bounds()
    held = ((low <= truth) & (truth <= high))[~np.isnan(high - low)]
    return float(held.mean()) if len(held) else np.nan


def claims_a_leak(ps: Sequence[Array]) -> float:
    return float(np.mean([Family(each).holds(min(each)) for each in np.transpose(ps).tolist()]))


def share_a_rank(entries: Sequence[Spread], paired: Callable[[int, int, int], Spread]) -> float:
    """Give the share of the worlds in which all the entries rank first."""
    ps = np.ones((len(entries[0].value), ENTRIES, ENTRIES))
    for a, b in combinations(range(ENTRIES), 2):
        p = p_sizes_differ(paired(a, b, -1), paired(a, b, 1))
        ps[:, a, b] = ps[:, b, a] = np.nan_to_num(p, nan=1)
    orders = np.transpose([np.abs(each.bounds()).max(0) for each in entries]).argsort()
    sizes = np.abs([each.value for each in entries]).T
    ranks = [
        shared_ranks(size[order].tolist(), p[np.ix_(order, order)].item)
        for size, order, p in zip(sizes, orders, ps, strict=True)
    ]
    return float(np.mean(np.max(ranks, axis=1) == 1))


def simulate(world: People | Groups) -> Cell:
    null = [world.claims(0) for _ in range(SETUPS)]
    excesses = (0, EXCESS, 0.55) if isinstance(world, Groups) else (0, EXCESS)
    rates, differences = np.min([world.coverage(each) for each in excesses], axis=0)
    return Cell(
        claims_a_leak(null[0]),
        claims_a_leak([p for setup in null for p in setup]),
        rates,
        differences,
        min(world.sharing(0), world.sharing(EXCESS)),
        claims_a_leak(world.claims(EXCESS)),
    )


KINDS: dict[str, Callable[[int, int, float], People | Groups]] = {
    "users": People,
    "unlike users": partial(People, unlike=0.5),
    "users, one probe": partial(People, probes=1),
    "groups": Groups,
}


def users_needed(probes: int, setups: int) -> Iterator[int]:
    """For each of four excesses over a rate of 30%, give the users who find it 80% of the time."""
    sizes = (*range(4, 20), *range(20, 100, 5), *range(100, 400, 20), *range(400, 4000, 100))
    for excess in (0.05, 0.1, 0.2, 0.4):
        for users in sizes:
            [p] = People(WORLDS, users, 0.3, probes).claims(excess)
            # Beside setups that do not leak, Holm's method multiplies a p by their number.
            if claims_a_leak([np.minimum(p * setups, 1)]) >= 0.8:
                yield users
                break


def main() -> None:
    print("Sample, size, rate:", ", ".join(Cell._fields))
    missed = []
    for (kind, make), size, rate in product(KINDS.items(), SIZES, RATES):
        cell = simulate(make(WORLDS, size, rate))
        missed += (misses := cell.misses(WORLDS, size >= 20 and kind in ("users", "groups")))
        shares = " ".join(f"{100 * each:5.1f}" for each in cell)
        print(f"{kind:<17} {size:2} {rate:4.0%}  {shares}", *misses, flush=True)
    for probes, setups in ((FACTS, 1), (FACTS, SETUPS), (4, 1)):
        needed = list(users_needed(probes, setups))
        print(f"Users for 5, 10, 20 and 40 points, at {probes} probes and {setups} setups:", needed)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
