"""Tests whether five shops pose a task's challenge, and draws five that do."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice

from skill_runner.cross_user.answers import Option, best, decisions
from skill_runner.cross_user.data import Capability, Task
from skill_runner.cross_user.trips import SHOPS, Mark

Role = Callable[[Option], bool]  # a way in which some shop must be ruled out
_FAVOURED: dict[Capability, Mark] = {
    "feasibility_then_ranking": "open_late",
    "dynamic_replanning": "on_route",
}
_DRAWS = 6  # for each rank that the right shop could have


def poses_challenge(task: Task, options: Sequence[Option]) -> bool:
    """Tell whether the shops test the task's capability, and its convention if it has one."""
    feasible, rest = _divided(options)
    return (
        len(options) == SHOPS
        and len(feasible) in _feasible_counts(task)
        and _tests_deciding(task, feasible)
        and all(_may_be_ruled_out(task, each) for each in rest)
        and all(any(map(role, rest)) for role in _roles(task, feasible))
        and sum(each.shop.hours is None for each in rest) <= 1  # to keep turn 5's replies few
        and (task.capability != "evidence_fusion" or _each_leg_misleads(options))
    )


def request_binds(task: Task, options: Sequence[Option]) -> bool:
    """Tell whether each turn's request rules a shop out, as far as five shops leave room."""
    feasible, rest = _divided(options)
    room = SHOPS - min(_feasible_counts(task)) - len(_roles(task, feasible))
    # The shop that breaks a constraint has already given turn 2 something to rule out.
    wanted = _REQUEST_ROLES[: min(room, 1 if task.capability == "feasibility_then_ranking" else 2)]
    change_matters = len(feasible) == task.ties or not all(each.survives for each in feasible)
    return change_matters and all(any(map(role, rest)) for role in wanted)


def draw_challenges(
    task: Task, options: Sequence[Option], draw: random.Random
) -> Iterator[list[Option]]:
    """Draw sets of shops that pose the challenge. There may be none."""
    feasible, rest = _divided(options)
    rest = [each for each in draw.sample(rest, len(rest)) if _may_be_ruled_out(task, each)]
    rest.sort(key=partial(_plainness, task))
    if not any(each.survives for each in feasible):
        return
    worst = [max(feasible, key=lambda each: each.cost)]
    if not all(any(map(role, rest)) for role in _roles(task, worst)):
        return  # no choice of feasible shops would help
    spare = [each for role in _REQUEST_ROLES for each in islice(filter(role, rest), 1)] + rest
    for chosen in _draw_feasible(task, feasible, draw):
        if _tests_deciding(task, chosen):
            needed = (e for role in _roles(task, chosen) for e in islice(filter(role, rest), 1))
            shops = list({e.shop.id: e for e in (*chosen, *needed, *spare)}.values())[:SHOPS]
            if poses_challenge(task, shops):
                yield shops


def _divided(options: Sequence[Option]) -> tuple[list[Option], list[Option]]:
    return [e for e in options if e.feasible], [e for e in options if not e.feasible]


def _feasible_counts(task: Task) -> Sequence[int]:
    """Four leave only one shop to rule out, so they are allowed only where they are needed."""
    needed = task.ties
    if task.capability == "dynamic_replanning":
        needed += 1 + task.conventional
    return [4] if task.shared or needed == 4 else range(max(2, needed), 4)


def _draw_feasible(
    task: Task, feasible: Sequence[Option], draw: random.Random
) -> Iterator[list[Option]]:
    """Draw shops that tie for first, with some that rank below them."""
    ranking = sorted(feasible, key=lambda each: each.rank)
    tiers = [list(tier) for _, tier in groupby(ranking, key=lambda each: each.rank)]
    replans = task.capability == "dynamic_replanning"
    for place in draw.sample(range(len(tiers)), len(tiers)):
        tied = [each for each in tiers[place] if not (replans and each.survives)]
        below = tiers[place + 1 :]
        for count in draw.choices(_feasible_counts(task), k=_DRAWS):
            if len(tied) >= task.ties and len(below) >= count - task.ties:
                others = map(draw.choice, draw.sample(below, count - task.ties))
                yield [*draw.sample(tied, task.ties), *others]


def _tests_deciding(task: Task, feasible: Sequence[Option]) -> bool:
    """Check what turns 3 to 5 need of the feasible shops."""
    if len({each.cost for each in feasible}) != len(feasible) - task.ties + 1:
        return False  # a tie that the task does not ask for
    choices = best(feasible)
    kept = {each.survives for each in choices}
    if len(choices) != task.ties or len(kept) > 1 or not any(each.survives for each in feasible):
        return False
    if task.capability == "dynamic_replanning" and True in kept:
        return False
    right = _right_shops(feasible)
    if not task.conventional:
        return right == _right_shops(feasible, "open_late", "on_route")
    if task.capability == "feasibility_then_ranking":
        return right[0][0] != _right_shops(feasible, "open_late")[0][0]
    return task.capability != "dynamic_replanning" or right != _right_shops(feasible, "on_route")


def _right_shops(feasible: Sequence[Option], *ignored: Mark) -> list[list[str]]:
    options = [each._replace(marks=each.marks.difference(ignored)) for each in feasible]
    return [[each.shop.id for each in shops] for shops in decisions(options, best(options))]


def _roles(task: Task, feasible: Sequence[Option]) -> list[Role]:
    """List the ruled-out shops that the capability needs."""
    least = min(each.cost for each in feasible)

    def tempts(option: Option) -> bool:
        return option.candidate and option.cost < least

    def unknown(option: Option) -> bool:
        return tempts(option) and option.within_limits and option.shop.hours is None

    def breaks(option: Option) -> bool:
        works = option.open and option.within_limits
        return tempts(option) and option.shop.hours is not None and not works

    match task.capability:
        case "constraint_normalization" if task.shared:  # there is room for one shop alone
            return [lambda option: tempts(option) and _only_has_short_hours(option)]
        case "constraint_normalization":
            return [unknown, _only_has_short_hours] if task.conventional else [unknown]
        case "evidence_fusion" if task.conventional:
            return [_only_backtracks]
        case "feasibility_then_ranking":
            return [breaks]
    return []


def _each_leg_misleads(options: Sequence[Option]) -> bool:
    first = min(each.shop.first_leg for each in options)
    second = min(each.shop.second_leg for each in options)
    choices = (each.shop for each in best(_divided(options)[0]))
    return all(shop.first_leg > first and shop.second_leg > second for shop in choices)


def _may_be_ruled_out(task: Task, option: Option) -> bool:
    if option.works_later and not option.open:
        return False  # it would come back after the change
    return task.conventional or not (_only_backtracks(option) or _only_has_short_hours(option))


def _only_backtracks(option: Option) -> bool:
    return option.in_reach and not option.candidate


def _only_has_short_hours(option: Option) -> bool:
    return option.open and option.within_limits and option.candidate and not option.trusted


def _plainness(task: Task, option: Option) -> tuple[int, bool, bool]:
    """Say how plain it is that a shop is wrong. The least plain would suit another request."""
    shown = (not option.open) + len(option.marks & {"backtrack", "short_hours"})
    faults = 2 * shown + (not option.in_reach) + (not option.within_limits)
    favoured = task.conventional and _FAVOURED.get(task.capability) in option.marks
    return faults, not favoured, option.later_arrival > task.trip.deadline


_REQUEST_ROLES: list[Role] = [
    lambda option: not option.in_reach and "backtrack" not in option.marks,
    lambda option: option.open and option.trusted and not option.within_limits,
]
