"""A walk with one stop, and the arithmetic of stopping at a given shop."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from skill_runner.cross_user.names import BRANDS, Language, Name

Hours = tuple[tuple[int, int], ...]  # when a shop is open on the day; empty if it stays shut
Measure = Literal["first_leg", "second_leg", "walking", "detour", "arrival", "closing"]
Objective = Literal["least_walking", "soonest_stop", "nearest_end", "latest_closing"]
Mark = Literal["backtrack", "on_route", "short_hours", "open_late"]

SHOPS = 5  # in each case
MARKS: dict[Mark, Name] = {
    "backtrack": Name("要折返", "backtrack"),
    "on_route": Name("在路线上", "on route"),
    "short_hours": Name("营业短", "short hours"),
    "open_late": Name("开到深夜", "open late"),
}
_FULL_DAY, _LATE = 9 * 60, 22 * 60


class Frozen(BaseModel):
    """An immutable record that takes no unknown field."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Limit(Frozen):
    """What the user still accepts: the most minutes, the latest arrival or the earliest closing."""

    measure: Measure
    bound: int


class Change(Frozen):
    """What turn 4 alters. A new limit holds beside the earlier ones."""

    delay: int = 0
    longer_stay: int = 0
    limit: Limit | None = None


class Trip(Frozen):
    """What the user's turns state. Times are minutes after midnight, and lengths are minutes."""

    origin: Name
    destination: Name
    category: str
    departure: int
    reach: Limit | None  # turn 1. Version 1 of the cases had none.
    stay: int  # turn 2
    deadline: int
    limit: Limit | None
    objective: Objective  # turn 3
    change: Change


class Shop(Frozen):
    """A place to stop, with the minutes of walking to it and on from it."""

    id: str
    first_leg: int
    second_leg: int
    hours: Hours | None  # None is unknown

    @property
    def walking(self) -> int:
        return self.first_leg + self.second_leg

    @property
    def closing(self) -> int:
        """When it shuts for the day, or 0 if it is not known to open."""
        return self.hours[-1][1] if self.hours else 0


class Candidate(Shop):
    """A shop with its invented brand and branch."""

    brand: str
    branch: Name

    def short_name(self, language: Language) -> str:
        return BRANDS[self.brand].of(language)

    def name(self, language: Language) -> str:
        form = "{}（{}店）" if language == "zh" else "{} ({})"
        return form.format(self.short_name(language), self.branch.of(language))


class Visit(NamedTuple):
    """The times of a stop at a shop."""

    enter: int
    leave: int
    arrival: int  # at the destination
    open: bool  # known to be, for the whole stop


def visit(trip: Trip, shop: Shop, changed: bool = False) -> Visit:
    """Work out a stop at a shop, before turn 4's change or after it."""
    enter = trip.departure + changed * trip.change.delay + shop.first_leg
    leave = enter + trip.stay + changed * trip.change.longer_stay
    is_open = any(opens <= enter and leave <= closes for opens, closes in shop.hours or ())
    return Visit(enter, leave, leave + shop.second_leg, is_open)


def marks(shop: Shop, direct: int) -> list[Mark]:
    """List what the map notes of a shop. It follows from the walks and the hours alone."""
    hours = shop.hours or ()
    holds: dict[Mark, bool] = {
        "backtrack": max(shop.first_leg, shop.second_leg) > direct,
        "on_route": shop.walking <= direct + 1,  # each leg is rounded up
        "short_hours": 0 < sum(closes - opens for opens, closes in hours) < _FULL_DAY,
        "open_late": shop.closing >= _LATE,
    }
    return [mark for mark in holds if holds[mark]]


def merged(ranges: list[tuple[int, int]]) -> Hours:
    """Joins ranges that touch, so that a stay may span them."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return tuple(joined)


def clock(minutes: int) -> str:
    """Write minutes after midnight as HH:MM."""
    return f"{minutes // 60:02}:{minutes % 60:02}"
