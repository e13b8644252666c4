"""A walk with one stop, and the arithmetic of stopping at a given shop."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from skill_runner.cross_user.names import BRANDS, Language, Name

Hours = tuple[tuple[int, int], ...]  # when a shop is open on the day; empty if it stays shut


class Frozen(BaseModel):
    """An immutable record that takes no unknown field."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Trip(Frozen):
    """What the user's turns state. Times are minutes after midnight, and lengths are minutes."""

    origin: Name
    destination: Name
    category: str
    departure: int
    deadline: int
    stay: int
    detour_limit: int
    delay: int
    objective: Literal["least_walking", "soonest_stop"]


class Shop(Frozen):
    """A place to stop, with the minutes of walking to it and on from it."""

    id: str
    first_leg: int
    second_leg: int
    hours: Hours | None  # None is unknown

    @property
    def walking(self) -> int:
        return self.first_leg + self.second_leg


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
    """What stopping at a shop would come to."""

    open: bool | None  # for the whole stay
    arrival: int  # at the destination
    on_time: bool
    within_detour: bool

    @property
    def within_limits(self) -> bool:
        return self.on_time and self.within_detour

    @property
    def feasible(self) -> bool:
        return bool(self.open) and self.within_limits


def visit(trip: Trip, direct: int, shop: Shop, delay: int = 0) -> Visit:
    """Work out a stop at a shop, after leaving `delay` minutes late."""
    enter = trip.departure + delay + shop.first_leg
    leave = enter + trip.stay
    arrival = leave + shop.second_leg
    is_open = None if shop.hours is None else any(a <= enter and leave <= b for a, b in shop.hours)
    return Visit(
        is_open, arrival, arrival <= trip.deadline, shop.walking - direct <= trip.detour_limit
    )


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
