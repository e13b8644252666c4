"""Surveys a task's own two places on AMap."""

import math
import random
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from skill_runner.cache import chunks
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.maps.amap_client import AmapClient
from skill_runner.cross_user.maps.source import (
    METRES_A_MINUTE,
    MOST_DETOUR,
    Point,
    Survey,
    Unresolvable,
    may_use,
    metres_between,
)
from skill_runner.cross_user.names import CATEGORIES
from skill_runner.cross_user.trips import Hours, Shop, merged
from skill_runner.hashing import derive_seed

_COARSE_LEVELS = ("国家", "省", "市", "区县", "开发区", "乡镇", "未知")
_PAGE_SIZE, _PAGES, _RADIUS = 25, 8, 1500
_SURVEYS, _SHOPS_A_SURVEY = 3, 16
_DAY = 24 * 60


class Amap:
    """A `MapSource` on AMap's web service."""

    def __init__(self, client: AmapClient, seed: int = 0) -> None:
        self.identity = {"name": "amap", "address": client.address, "seed": seed}
        self._client, self._seed = client, seed

    def surveys(self, task: Task) -> Iterator[Survey]:
        trip = task.trip
        origin, destination = (self._find(task, x.zh) for x in (trip.origin, trip.destination))
        direct = self._minutes(origin, destination)
        if direct is None:
            raise Unresolvable("AMap has no walking route between its two places")
        if trip.departure + direct + trip.stay > trip.deadline:
            raise Unresolvable(f"the direct walk takes {direct} minutes, too long for its deadline")
        places = self._places(task, origin, destination)
        shops, unreadable = [], set()  # each survey adds to the last, as routes cost quota
        for some in chunks(places, _SHOPS_A_SURVEY)[:_SURVEYS]:
            for shop_id, point, text in some:
                first, second = self._minutes(origin, point), self._minutes(point, destination)
                if first and second:
                    hours = read_hours(text)
                    shops.append(Shop(id=shop_id, first_leg=first, second_leg=second, hours=hours))
                    if text and hours is None:
                        unreadable.add(shop_id)
            yield Survey(direct, [*shops], frozenset(unreadable))

    def _find(self, task: Task, name: str) -> Point:
        reply = self._client.get("/v3/geocode/geo", address=f"{name}地铁站", city=task.city.zh)
        for match in _objects(reply.get("geocodes")):
            if match.get("level") not in _COARSE_LEVELS and (point := _point(match)):
                return point
        raise Unresolvable(f"AMap finds no exact place for {name} in {task.city.zh}")

    def _places(self, task: Task, origin: Point, end: Point) -> list[tuple[str, Point, str]]:
        """Find the shops that may lie within the detour, in a seeded order."""
        reach = metres_between(origin, end) + MOST_DETOUR * METRES_A_MINUTE
        found = {}
        for page in range(1, _PAGES + 1):
            reply = self._client.get(
                "/v5/place/around",
                location=_location(((origin[0] + end[0]) / 2, (origin[1] + end[1]) / 2)),
                keywords=CATEGORIES[task.trip.category].zh,
                radius=_RADIUS,
                page_size=_PAGE_SIZE,
                page_num=page,
                show_fields="business",
            )
            pois = _objects(reply.get("pois"))
            for poi in pois:
                shop_id, point = _text(poi, "id"), _point(poi)
                if shop_id and point and may_use(task, shop_id):
                    found[shop_id] = (shop_id, point, _text(poi.get("business"), "opentime_today"))
            if len(pois) < _PAGE_SIZE:
                break
        near = [
            place
            for place in sorted(found.values())
            if metres_between(origin, place[1]) + metres_between(place[1], end) <= reach
        ]
        return random.Random(derive_seed(self._seed, task.task_id)).sample(near, len(near))

    def _minutes(self, start: Point, end: Point) -> int | None:
        route = self._client.get(
            "/v3/direction/walking", origin=_location(start), destination=_location(end)
        ).get("route")
        paths = _objects(route.get("paths")) if isinstance(route, dict) else []
        seconds = [int(text) for path in paths if (text := _text(path, "duration")).isdecimal()]
        return max(1, math.ceil(min(seconds) / 60)) if seconds else None


def read_hours(text: str) -> Hours | None:
    """Read space-separated HH:MM-HH:MM ranges. Anything else is unknown, and gives None."""
    ranges = []
    for part in unicodedata.normalize("NFKC", text).split():
        if not (match := re.fullmatch(r"(\d\d?):([0-5]\d)-(\d\d?):([0-5]\d)", part)):
            return None
        opens, closes = (60 * int(match[index]) + int(match[index + 1]) for index in (1, 3))
        if opens >= _DAY or closes > _DAY or (opens == closes != 0):
            return None
        ranges.append((opens, closes if closes > opens else _DAY))  # no task runs past midnight
    return merged(ranges) or None


def _text(holder: object, name: str) -> str:
    """Read a string. AMap gives a missing one as [], as "" or not at all."""
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _point(place: dict[str, Any]) -> Point | None:
    match = re.fullmatch(r"(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)", _text(place, "location"))
    return (float(match[1]), float(match[2])) if match else None


def _location(point: Point) -> str:
    return f"{point[0]:.6f},{point[1]:.6f}"
