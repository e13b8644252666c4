"""What the resolver asks of a map."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from skill_runner.cross_user.data import Task
from skill_runner.cross_user.names import INDUCTION_CATEGORIES
from skill_runner.cross_user.trips import Shop
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import derive_seed

MOST_DETOUR = 8  # minutes: shops further out of the way are not surveyed
METRES_A_MINUTE = 75

Point = tuple[float, float]  # longitude and latitude


class Unresolvable(SkillLeakError):
    """This task cannot be resolved here, but others may be. Any other error stops the work."""


@dataclass(frozen=True)
class Survey:
    """One placing of a trip on a map: the direct walk, and the shops around it."""

    direct: int
    shops: list[Shop]
    unreadable: frozenset[str] = field(default_factory=frozenset)  # shops with garbled hours


class MapSource(Protocol):
    """A map on which tasks can be resolved."""

    @property
    def identity(self) -> Mapping[str, object]:
        """Whatever decides the evidence. It is stored, so it holds no key."""

    def surveys(self, task: Task) -> Iterator[Survey]:
        """Give the placings of a task to try, in order. It may raise `Unresolvable`."""


def metres_between(a: Point, b: Point) -> float:
    """Measure a distance on a flat earth, which is exact enough within a city."""
    east = (a[0] - b[0]) * math.cos(math.radians((a[1] + b[1]) / 2))
    return 111_195 * math.hypot(east, a[1] - b[1])


def may_use(task: Task, shop_id: str) -> bool:
    """Tell whether a task may use a shop. Of the kinds in induction, half are kept for the test."""
    if task.trip.category not in INDUCTION_CATEGORIES:
        return True
    return derive_seed(shop_id) % 2 == (task.phase == "test")
