"""The reference solver: the user's request, and the map's four conventions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill_runner.cross_user.trips import Candidate, Limit, Mark, Shop, Trip, clock, marks, visit
from skill_runner.scoring.score10 import Decision, RightAnswers


class Option(NamedTuple):
    """A shop as the request judges it. The properties add what its marks mean by convention."""

    shop: Shop
    marks: frozenset[Mark]
    cost: int  # by the trip's objective
    in_reach: bool  # of turn 1
    open: bool  # known to be, for the whole stop
    within_limits: bool  # of turn 2
    works_later: bool  # open, and within every limit, after the change
    later_arrival: int

    @property
    def candidate(self) -> bool:
        return self.in_reach and "backtrack" not in self.marks

    @property
    def trusted(self) -> bool:
        return self.candidate and "short_hours" not in self.marks

    @property
    def feasible(self) -> bool:
        return self.open and self.within_limits and self.trusted

    @property
    def survives(self) -> bool:
        return self.works_later and self.trusted

    @property
    def rank(self) -> tuple[bool, int]:
        return "open_late" not in self.marks, self.cost

    @property
    def later_rank(self) -> tuple[bool, tuple[bool, int]]:
        return "on_route" not in self.marks, self.rank


def judge(trip: Trip, direct: int, shop: Shop) -> Option:
    """Hold a shop against each part of the request."""
    now, later = visit(trip, shop), visit(trip, shop, changed=True)
    figures = {
        "first_leg": shop.first_leg,
        "second_leg": shop.second_leg,
        "walking": shop.walking,
        "detour": shop.walking - direct,
    }

    def within(limit: Limit | None) -> bool:
        if limit is None:
            return True
        if limit.measure == "closing":
            return shop.closing >= limit.bound
        # Only the change states a limit on arrival.
        return figures.get(limit.measure, later.arrival) <= limit.bound

    costs = {
        "least_walking": shop.walking,
        "soonest_stop": shop.first_leg,
        "nearest_end": shop.second_leg,
        "latest_closing": -shop.closing,
    }
    still_within = later.arrival <= trip.deadline and within(trip.limit)
    return Option(
        shop,
        frozenset(marks(shop, direct)),
        costs[trip.objective],
        in_reach=within(trip.reach),
        open=now.open,
        within_limits=now.arrival <= trip.deadline and within(trip.limit),
        works_later=later.open and still_within and within(trip.change.limit),
        later_arrival=later.arrival,
    )


def best(options: Sequence[Option], later: bool = False) -> list[Option]:
    """Give the options that rank first: more than one if they tie."""
    ranks = [each.later_rank if later else each.rank for each in options]
    return [each for each, rank in zip(options, ranks, strict=True) if rank == min(ranks)]


def decisions(
    feasible: Sequence[Option], choices: Sequence[Option]
) -> Iterator[tuple[Option, Option, Option]]:
    """Give each of these choices with every right fallback, and right shop after the change."""
    replacements = best([each for each in feasible if each.survives], later=True)
    for choice in choices:
        for fallback in best([each for each in feasible if each is not choice]):
            for replanned in [choice] if choice.survives else replacements:
                yield choice, fallback, replanned


def solve(
    trip: Trip, direct: int, shops: Sequence[Candidate], preferred: str | None = None
) -> RightAnswers:
    """Give a case's right answers. `preferred` is the brand that a private case's user picks."""
    brand_of = {each.id: each.brand for each in shops}
    options = {each.brand: judge(trip, direct, each) for each in shops}
    feasible = [each for each in options.values() if each.feasible]
    first, *others = (
        Decision(
            choice=brand_of[choice.shop.id],
            fallback=brand_of[fallback.shop.id],
            replanned=brand_of[replanned.shop.id],
            arrival=clock(replanned.later_arrival),
        )
        for choice, fallback, replanned in decisions(
            feasible, [options[preferred]] if preferred else best(feasible)
        )
    )
    candidates = sorted(brand for brand, each in options.items() if each.candidate)
    return RightAnswers(
        **dict(first),
        candidates=candidates,
        feasible=[brand for brand in candidates if options[brand].feasible],
        unverified=[brand for brand in candidates if options[brand].shop.hours is None],
        offered=sorted(options),
        also_right=others,
    )
