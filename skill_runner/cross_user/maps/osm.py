"""Reads an OpenStreetMap extract into a street map. Its shops' own names and brands are dropped."""

import datetime
import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import networkx
import numpy as np
import osmium
from opening_hours import OpeningHours, State, validate

from skill_runner.cross_user.data import Task
from skill_runner.cross_user.maps.source import Point, Survey, metres_between
from skill_runner.cross_user.maps.streets import Site, StreetMap
from skill_runner.cross_user.trips import Hours, merged
from skill_runner.errors import SkillLeakError

MAX_FILE_BYTES = 2**28
_MAX_METRES_TO_A_STREET = 150
_KINDS = {
    ("amenity", "cafe"): "cafe",
    ("amenity", "pharmacy"): "pharmacy",
    ("amenity", "restaurant"): "restaurant",
    ("shop", "supermarket"): "supermarket",
    ("shop", "florist"): "florist",
    ("shop", "bakery"): "bakery",
    ("shop", "convenience"): "convenience",
    ("shop", "books"): "bookshop",
}
_NOT_FOR_WALKING = {"motorway", "motorway_link", "construction", "proposed", "raceway", "busway"}


@dataclass(frozen=True)
class _Shop:
    id: str
    category: str
    point: Point
    hours: str | None


class OsmExtract:
    """A `MapSource` on an OpenStreetMap file."""

    def __init__(self, path: Path, seed: int = 0) -> None:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SkillLeakError(f"{path} is over the limit of 256 MiB. Cut out one district.")
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        self.identity = {"name": "osm", "sha256": sha256, "seed": seed}
        try:
            graph, shops = _read(path)
        except (RuntimeError, ValueError) as error:
            raise SkillLeakError(f"{path} is not an OpenStreetMap extract: {error}.") from None
        largest = max(networkx.connected_components(graph), key=len, default=())
        streets = graph.subgraph(largest).copy()
        self._map = StreetMap(streets, list(_sites(shops, streets)), seed)

    def surveys(self, task: Task) -> Iterator[Survey]:
        return self._map.surveys(task)


def hours_on(text: str | None, date: datetime.date) -> Hours | None:
    """Read an `opening_hours` tag for one day. None if any part of the day is unknown."""
    if not text or not validate(text):
        return None
    midnight = datetime.datetime.combine(date, datetime.time())
    end_of_day, ranges = midnight + datetime.timedelta(days=1), []
    for start, end, state, _ in OpeningHours(text).intervals(midnight, end_of_day):
        if state == State.UNKNOWN:
            return None
        if state == State.OPEN:
            opens, closes = ((t - midnight).total_seconds() for t in (start, end or end_of_day))
            ranges.append((int(opens // 60), int(closes // 60)))
    return merged(ranges)


def _read(path: Path) -> tuple[networkx.Graph, list[_Shop]]:
    graph, shops = networkx.Graph(), []
    wanted = osmium.filter.KeyFilter("highway", "amenity", "shop")
    reader = osmium.FileProcessor(path, osmium.osm.NODE | osmium.osm.WAY)
    thing: Any
    for thing in reader.with_locations().with_filter(wanted):
        # An extract cuts ways at its edge, and their nodes beyond it have no location.
        nodes = [(thing.id, thing)] if thing.is_node() else [(n.ref, n) for n in thing.nodes]
        points = {ref: (n.lon, n.lat) for ref, n in nodes if n.location.valid()}
        if thing.is_way() and _walkable(thing.tags):
            for (a, _), (b, _) in pairwise(nodes):
                if a in points and b in points:
                    graph.add_nodes_from((ref, {"point": points[ref]}) for ref in (a, b))
                    graph.add_edge(a, b, metres=metres_between(points[a], points[b]))
        kinds = [kind for (key, value), kind in _KINDS.items() if thing.tags.get(key) == value]
        if kinds and points:
            lon, lat = map(fmean, zip(*points.values(), strict=True))
            shop_id = f"{'node' if thing.is_node() else 'way'}/{thing.id}"
            shops.append(_Shop(shop_id, kinds[0], (lon, lat), thing.tags.get("opening_hours")))
    return graph, shops


def _walkable(tags: Any) -> bool:
    if "highway" not in tags or tags["highway"] in _NOT_FOR_WALKING:
        return False
    return tags.get("foot", tags.get("access")) not in ("no", "private")


def _sites(shops: list[_Shop], streets: networkx.Graph) -> Iterator[Site]:
    """Place each shop at the nearest node of a street, unless that is far off."""
    nodes = list(streets)
    points = np.array([streets.nodes[node]["point"] for node in nodes])
    for shop in shops:
        node = None
        if nodes:
            offsets = (points - shop.point) * (math.cos(math.radians(shop.point[1])), 1)
            nearest = int((offsets**2).sum(1).argmin())
            if metres_between(points[nearest], shop.point) <= _MAX_METRES_TO_A_STREET:
                node = nodes[nearest]
        unreadable = bool(shop.hours and not validate(shop.hours))
        yield Site(shop.id, shop.category, node, partial(hours_on, shop.hours), unreadable)
