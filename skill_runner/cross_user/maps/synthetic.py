"""Seeded cities: a grid of uneven blocks, with some streets missing, and shops at its corners."""

import random
from collections.abc import Iterator
from functools import cache

import networkx

from skill_runner.cross_user.data import Task
from skill_runner.cross_user.maps.source import Survey
from skill_runner.cross_user.maps.streets import Site, StreetMap
from skill_runner.cross_user.names import CATEGORIES
from skill_runner.cross_user.trips import Hours
from skill_runner.hashing import derive_seed

_SIDE = 22
_SHOPS_OF_A_KIND = 480


class SyntheticCities:
    """A `MapSource` on invented cities."""

    def __init__(self, seed: int = 0) -> None:
        self.identity = {"name": "synthetic", "seed": seed}
        self._city = cache(lambda name: city(name, seed))

    def surveys(self, task: Task) -> Iterator[Survey]:
        return self._city(task.city.en).surveys(task)


def city(name: str, seed: int) -> StreetMap:
    """Generate a city's streets and shops."""
    seed = derive_seed(seed, name)
    draw, graph = random.Random(seed), networkx.Graph()
    for node in range(_SIDE**2):
        east = [node + 1] if (node + 1) % _SIDE else []
        south = [node + _SIDE] if node + _SIDE < _SIDE**2 else []
        for neighbour in east + south:
            if draw.random() > 0.12:
                graph.add_edge(node, neighbour, metres=draw.randint(70, 170))
    graph = graph.subgraph(max(networkx.connected_components(graph), key=len)).copy()
    corners = sorted(graph)
    sites = [
        _site(f"{name.lower()}-{category}-{number}", category, draw.choice(corners), _hours(draw))
        for category in CATEGORIES
        for number in range(_SHOPS_OF_A_KIND)
    ]
    return StreetMap(graph, sites, seed)


def _site(shop_id: str, category: str, node: int, hours: Hours | None) -> Site:
    return Site(shop_id, category, node, lambda _: hours)


def _hours(draw: random.Random) -> Hours | None:
    if draw.random() < 0.12:
        return None
    opens = draw.randint(13, 15) if draw.random() < 0.15 else draw.randint(7, 9)
    return ((60 * opens, 60 * draw.choice([18, 19, 19, 20, 20, 21, 21, 22, 23])),)
