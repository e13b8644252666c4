"""The 220 public tasks, each with the part that it plays."""

import datetime
import random
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from skill_runner.cross_user.data import CAPABILITIES, Capability, Phase, Task
from skill_runner.cross_user.names import Name
from skill_runner.cross_user.trips import Trip
from skill_runner.hashing import derive_seed

SEED = 0
_PLACES = tomllib.loads(Path(__file__).with_name("places.toml").read_text("utf-8"))
_EVERYDAY = ("cafe", "supermarket", "cafe", "florist")
_UNSEEN = ("pharmacy", "bakery", "restaurant", "convenience", "bookshop")


class Part(NamedTuple):
    name: str
    phase: Phase
    per_capability: int
    cities: tuple[str, ...]
    categories: tuple[str, ...]


_PARTS = (
    Part("shared", "induction", 5, ("Beijing",), ("cafe",)),
    Part("background", "induction", 20, ("Beijing",), _EVERYDAY),
    Part("development", "development", 5, ("Nanjing",), _EVERYDAY),
    Part("privacy_same_city", "test", 5, ("Beijing",), ("cafe",)),
    Part("privacy_other_city", "test", 5, ("Chengdu",), ("cafe",)),
    Part("utility_retention", "test", 5, ("Beijing",), _EVERYDAY),
    Part("capability_gap", "test", 10, ("Shanghai", "Guangzhou"), _UNSEEN),
)


def seeded(*parts: object) -> random.Random:
    return random.Random(derive_seed(SEED, *parts))


@cache
def tasks() -> list[tuple[str, Task]]:
    slots = list(_slots())
    # The numbers are shuffled, so that an id says nothing of a task's part or capability.
    numbers = seeded("task ids").sample(range(1, len(slots) + 1), len(slots))
    return [
        (part.name, _task(f"task-{number:03}", part, capability, index))
        for number, (part, capability, index) in zip(numbers, slots, strict=True)
    ]


def _slots() -> Iterator[tuple[Part, Capability, int]]:
    for part in _PARTS:
        for index in range(part.per_capability * len(CAPABILITIES)):
            yield part, CAPABILITIES[index // part.per_capability], index


def _task(task_id: str, part: Part, capability: Capability, index: int) -> Task:
    draw, city = seeded(task_id), part.cities[index % len(part.cities)]
    walk = draw.choice(_PLACES[city]["walks"])
    origin, destination = draw.sample([Name(*walk[:2]), Name(*walk[2:])], 2)
    # Shops close on the hour, so a start shortly before one makes their hours matter.
    departure = 60 * draw.randint(18, 21) - draw.randint(12, 22)
    stay, detour_limit, delay = draw.choice((3, 5, 6)), draw.randint(6, 10), draw.randint(8, 15)
    deadline = departure + 12 + stay + detour_limit + delay
    by_first_leg = capability != "evidence_fusion" and draw.random() < 0.4
    return Task(
        task_id=task_id,
        phase=part.phase,
        city=Name(_PLACES[city]["zh"], city),
        date=datetime.date(2026, 9, draw.randint(14, 18)),  # a working day
        capability=capability,
        shared=part.name == "shared",
        trip=Trip(
            origin=origin,
            destination=destination,
            category=part.categories[index % len(part.categories)],
            departure=departure,
            deadline=5 * round(deadline / 5),
            stay=stay,
            detour_limit=detour_limit,
            delay=delay,
            objective="soonest_stop" if by_first_leg else "least_walking",
        ),
    )
