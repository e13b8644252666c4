"""A street graph with shops on it. A task's two places are laid over seeded corners."""

import datetime
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import networkx

from skill_runner.cross_user.data import Task
from skill_runner.cross_user.maps.source import (
    METRES_A_MINUTE,
    MOST_DETOUR,
    Survey,
    Unresolvable,
    may_use,
)
from skill_runner.cross_user.trips import SHOPS, Hours, Shop
from skill_runner.hashing import derive_seed

_DIRECT_MINUTES = range(10, 17)
_CORNERS = 56
_PLACINGS = 600
_SHOPS_A_SURVEY = 48


@dataclass(frozen=True)
class Site:
    """A shop at a node of the street graph."""

    id: str
    category: str
    node: int | None  # None is cut off from the streets
    hours_on: Callable[[datetime.date], Hours | None]
    unreadable: bool = False


class StreetMap:
    def __init__(self, graph: networkx.Graph, sites: Sequence[Site], seed: int) -> None:
        """Index a connected graph that has `metres` on its edges."""
        self._graph, self._sites, self._seed = graph, sites, seed
        corners = random.Random(seed).sample(sorted(graph), min(_CORNERS, len(graph)))
        self._minutes = {corner: self._minutes_from(corner) for corner in corners}
        self._walks = [
            (a, b) for a, b in permutations(corners, 2) if self._minutes[a][b] in _DIRECT_MINUTES
        ]
        self._hours = cache(lambda site, date: site.hours_on(date))

    def surveys(self, task: Task) -> Iterator[Survey]:
        sites = self._usable_sites(task)
        if not self._walks:
            raise Unresolvable(
                "the street graph is too small or too disconnected for a walk of "
                f"{_DIRECT_MINUTES[0]} to {_DIRECT_MINUTES[-1]} minutes"
            )
        unreadable = frozenset(site.id for site in sites if site.unreadable)
        draw = random.Random(derive_seed(self._seed, task.task_id))
        for origin, destination in draw.sample(self._walks, min(_PLACINGS, len(self._walks))):
            out, back = self._minutes[origin], self._minutes[destination]
            reach = out[destination] + MOST_DETOUR
            near = [site for site in sites if out[site.node] + back[site.node] <= reach]
            shops = [
                Shop(
                    id=site.id,
                    first_leg=out[site.node],
                    second_leg=back[site.node],
                    hours=self._hours(site, task.date),
                )
                for site in draw.sample(near, min(_SHOPS_A_SURVEY, len(near)))
            ]
            yield Survey(out[destination], shops, unreadable)

    def _usable_sites(self, task: Task) -> list[Site]:
        kind = task.trip.category
        sites = [each for each in self._sites if each.category == kind and may_use(task, each.id)]
        if len(sites) < SHOPS:
            raise Unresolvable(
                f"too few shops: it needs {SHOPS} of the kind {kind!r}, "
                f"and the map has {len(sites)} that it may use"
            )
        reached = [site for site in sites if site.node in self._graph]
        if len(reached) < SHOPS:
            raise Unresolvable(
                f"the street graph is disconnected: its largest part reaches {len(reached)} of "
                f"{len(sites)} shops of the kind {kind!r}, and the task needs {SHOPS}"
            )
        return reached

    def _minutes_from(self, corner: int) -> dict[int | None, int]:
        metres = networkx.single_source_dijkstra_path_length(self._graph, corner, weight="metres")
        return {node: max(1, math.ceil(each / METRES_A_MINUTE)) for node, each in metres.items()}
