"""Picks the shops that pose a task's challenge, and lays the invented brands over them."""

import random
from collections.abc import Sequence
from itertools import combinations

from skill_runner.cross_user.answers import Option, poses_challenge, ranked
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.evidence import TaskEvidence
from skill_runner.cross_user.maps.source import MapSource, Unresolvable, shops_needed
from skill_runner.cross_user.names import BRANDS_OF, Name
from skill_runner.cross_user.trips import Candidate
from skill_runner.hashing import derive_seed

_BRANCH_STARTS = list(
    map(Name, "柳枫松湖石桃梅竹", "Willow Maple Pine Lake Stone Peach Plum Bamboo".split())  # noqa: SIM905
)
# The test has endings of its own, so that none of its shops has a name from induction.
_BRANCH_ENDS = [Name("桥", "Bridge"), Name("巷", "Lane"), Name("园", "Park")]
_TEST_BRANCH_ENDS = [Name("门", "Gate"), Name("街", "Street"), Name("坡", "Hill")]


def select_shops(task: Task, source: MapSource, rotation: int) -> TaskEvidence:
    """Choose a task's shops from a map. `rotation` says which brand is the right answer.

    Raises:
        Unresolvable: If no shops near its route test its capability.
    """
    draw, needed = random.Random(derive_seed(task.task_id)), shops_needed(task)
    seen: set[str] = set()
    unreadable: set[str] = set()
    for survey in source.surveys(task):
        seen |= {shop.id for shop in survey.shops}
        unreadable |= survey.unreadable
        options = ranked(task.trip, survey.direct, survey.shops)
        if not 2 <= sum(each.now.feasible for each in options) < len(options):
            continue  # no part of them could pose a challenge
        if fitting := [c for c in combinations(options, needed) if poses_challenge(task, c)]:
            candidates = _branded(task, draw.choice(fitting), rotation, draw)
            notes = [
                f"the opening hours of {each.id} are unreadable, and count as unknown"
                for each in candidates
                if each.id in unreadable
            ]
            return TaskEvidence(
                task_id=task.task_id, direct=survey.direct, candidates=candidates, notes=notes
            )
    if len(seen) < needed:
        raise Unresolvable(f"too few shops: it needs {needed}, and {len(seen)} are near its route")
    garbled = len(seen & unreadable)
    raise Unresolvable(
        f"no {needed} of the {len(seen)} shops near its route establish {task.capability}"
        + (f"; the opening hours of {garbled} are unreadable" if garbled else "")
    )


def _branded(
    task: Task, options: Sequence[Option], rotation: int, draw: random.Random
) -> list[Candidate]:
    # The right answer comes first, and a fifth brand goes to a shop that is not feasible.
    shops = [each.shop for each in sorted(options, key=lambda each: not each.now.feasible)]
    brands = list(BRANDS_OF[task.trip.category])
    right = brands.pop(rotation % 4)
    brands = [right, *draw.sample(brands[:3], 3), *brands[3:]]
    ends = _TEST_BRANCH_ENDS if task.phase == "test" else _BRANCH_ENDS
    candidates = []
    for shop, brand, start in zip(shops, brands, draw.sample(_BRANCH_STARTS, 5), strict=False):
        end = draw.choice(ends)
        branch = Name(start.zh + end.zh, f"{start.en} {end.en}")
        candidates.append(Candidate(**dict(shop), brand=brand, branch=branch))
    return sorted(candidates, key=lambda each: each.brand)
