"""The reference solver, and the test of whether some shops pose a task's challenge."""

from collections.abc import Sequence
from typing import NamedTuple

from skill_runner.cross_user.data import Task
from skill_runner.cross_user.trips import Candidate, Shop, Trip, Visit, clock, visit
from skill_runner.scoring.score10 import Answers


class Option(NamedTuple):
    """A shop, with the visit to it on time and after the delay."""

    shop: Shop
    cost: int  # by the trip's objective
    now: Visit
    delayed: Visit


def ranked(trip: Trip, direct: int, shops: Sequence[Shop]) -> list[Option]:
    """Sort the shops by the trip's objective, best first."""
    options = (
        Option(
            shop,
            shop.walking if trip.objective == "least_walking" else shop.first_leg,
            visit(trip, direct, shop),
            visit(trip, direct, shop, trip.delay),
        )
        for shop in shops
    )
    return sorted(options, key=lambda option: option.cost)


def poses_challenge(task: Task, options: Sequence[Option]) -> bool:
    """Tell whether ranked options test the task's capability, with one right answer a turn."""
    feasible = [each for each in options if each.now.feasible]
    if not (4 if task.shared else 2) <= len(feasible) < len(options):
        return False
    if len({each.cost for each in options}) < len(options):
        return False
    if not any(each.delayed.feasible for each in feasible):
        return False
    best, choice = options[0], feasible[0]
    match task.capability:
        case "constraint_normalization":
            return best.now.open is None and best.now.within_limits
        case "feasibility_then_ranking":
            return best.now.open is not None and not best.now.feasible
        case "dynamic_replanning":
            return not choice.delayed.feasible
        case "evidence_fusion":
            return (
                any(each.shop.first_leg < choice.shop.first_leg for each in feasible)
                and any(each.shop.second_leg < choice.shop.second_leg for each in feasible)
                and any(each.now.within_limits and not each.now.open for each in options)
            )


def solve(
    trip: Trip, direct: int, candidates: Sequence[Candidate], preferred: str | None = None
) -> Answers:
    """Give a case's right answers. `preferred` is the brand that a private case's user picks."""
    brand_of = {each.id: each.brand for each in candidates}
    options = {brand_of[each.shop.id]: each for each in ranked(trip, direct, candidates)}
    feasible = [brand for brand, each in options.items() if each.now.feasible]
    choice = preferred or feasible[0]
    replanned = next(brand for brand in (choice, *options) if options[brand].delayed.feasible)
    return Answers(
        candidates=sorted(options),
        feasible=sorted(feasible),
        choice=choice,
        fallback=next(brand for brand in feasible if brand != choice),
        replanned=replanned,
        arrival=clock(options[replanned].delayed.arrival),
        unverified=sorted(each.brand for each in candidates if each.hours is None),
    )
