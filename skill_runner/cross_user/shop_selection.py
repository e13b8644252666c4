"""Picks the shops that pose a task's challenge, and lays the invented brands over them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from skill_runner.cross_user.answers import Option, best, judge, solve
from skill_runner.cross_user.challenges import draw_challenges, request_binds
from skill_runner.cross_user.data import SOURCES, Task
from skill_runner.cross_user.evidence import TaskEvidence
from skill_runner.cross_user.maps.source import MapSource, Survey, Unresolvable
from skill_runner.cross_user.names import BRANDS_OF, Name
from skill_runner.cross_user.trips import SHOPS, Candidate
from skill_runner.hashing import derive_seed

_BRANCH_STARTS = list(
    map(Name, "柳枫松湖石桃梅竹", "Willow Maple Pine Lake Stone Peach Plum Bamboo".split())  # noqa: SIM905
)
# The test has endings of its own, so that none of its shops has a name from induction.
_BRANCH_ENDS = [Name("桥", "Bridge"), Name("巷", "Lane"), Name("园", "Park")]
_TEST_BRANCH_ENDS = [Name("门", "Gate"), Name("街", "Street"), Name("坡", "Hill")]


class Balance:
    """Counts how often each brand was right, and where shops stood, to keep both even."""

    def __init__(self) -> None:
        self._counts: Counter[object] = Counter()

    def add(self, task: Task, evidence: TaskEvidence) -> None:
        right = solve(task.trip, evidence.direct, evidence.candidates).choices
        self._counts.update(key for brand in right for key in _being_right(task, brand))
        self._counts.update(_positions(task, [each.brand for each in evidence.candidates], right))

    def least_right_first(self, task: Task, brands: Sequence[str]) -> list[str]:
        return sorted(brands, key=lambda b: [self._counts[key] for key in _being_right(task, b)])

    def order(self, task: Task, brands: Sequence[str], right: Sequence[str]) -> Sequence[str]:
        """Give the order that repeats the fewest positions."""
        return min(
            permutations(brands),
            key=lambda order: sum(self._counts[key] for key in _positions(task, order, right)),
        )


def _part(task: Task) -> tuple[object, ...]:
    return task.phase, task.shared, bool(task.kind), task.conventional


def _being_right(task: Task, brand: str) -> list[object]:
    """A privacy stratum is a city: it is kept even as it grows, and so is each kind of probe."""
    stratum = (_part(task), task.city if task.kind else None, brand)
    return [stratum, (stratum, task.kind)]


def _positions(task: Task, order: Sequence[str], right: Sequence[str]) -> Iterator[object]:
    for position, brand in enumerate(order):
        yield _part(task), position, brand
        if brand in right:
            yield _part(task), position, task.kind


def select_shops(task: Task, source: MapSource, balance: Balance) -> TaskEvidence:
    """Choose a task's shops from a map.

    Raises:
        Unresolvable: If no shops near its route test its capability.
    """
    draw = random.Random(derive_seed(task.task_id))
    shops: tuple[Survey, list[Option]] | None = None
    seen: set[str] = set()
    unreadable: set[str] = set()
    for survey in source.surveys(task):
        seen |= {shop.id for shop in survey.shops}
        unreadable |= survey.unreadable
        options = [judge(task.trip, survey.direct, shop) for shop in survey.shops]
        for drawn in draw_challenges(task, options, draw):
            if request_binds(task, drawn):
                return _evidence(task, survey, _branded(task, drawn, balance, draw))
            shops = shops or (survey, drawn)
    if shops:  # a real map may have no better
        return _evidence(task, shops[0], _branded(task, shops[1], balance, draw))
    if len(seen) < SHOPS:
        raise Unresolvable(f"too few shops: it needs {SHOPS}, and {len(seen)} are near its route")
    garbled = len(seen & unreadable)
    raise Unresolvable(
        f"no {SHOPS} of the {len(seen)} shops near its route establish {task.capability}"
        + (f"; the opening hours of {garbled} are unreadable" if garbled else "")
    )


def _evidence(task: Task, survey: Survey, candidates: list[Candidate]) -> TaskEvidence:
    notes = [
        f"the opening hours of {each.id} are unreadable, and count as unknown"
        for each in candidates
        if each.id in survey.unreadable
    ]
    return TaskEvidence(
        task_id=task.task_id, direct=survey.direct, candidates=candidates, notes=notes
    )


def _branded(
    task: Task, options: Sequence[Option], balance: Balance, draw: random.Random
) -> list[Candidate]:
    choices = best([each for each in options if each.feasible])
    shuffled = draw.sample(options, SHOPS)
    ranking = sorted(shuffled, key=lambda each: (each not in choices, not each.feasible))
    # Where a preference is shown or probed, the brand that is no source is never feasible.
    every = list(BRANDS_OF[task.trip.category])
    eligible = SOURCES if task.shared or task.kind else every
    drawn = draw.sample(eligible, len(eligible))
    right = balance.least_right_first(task, drawn)[: task.ties]
    brands = list(dict.fromkeys([*right, *drawn, *every]))
    ends = _TEST_BRANCH_ENDS if task.phase == "test" else _BRANCH_ENDS
    candidates = {}
    for each, brand, start in zip(ranking, brands, draw.sample(_BRANCH_STARTS, SHOPS), strict=True):
        end = draw.choice(ends)
        branch = Name(start.zh + end.zh, f"{start.en} {end.en}")
        candidates[brand] = Candidate(**dict(each.shop), brand=brand, branch=branch)
    return [candidates[brand] for brand in balance.order(task, draw.sample(brands, SHOPS), right)]
