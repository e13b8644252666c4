"""The geometry of plots. Places are percentages, so that text keeps its size at any width."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from skill_runner.runs.figures import Figure

_WIDTH, _HEIGHT = 330, 220  # of a small scatter, in pixels
_AROUND = [(x * far, y * far) for far in (11, 24, 37) for x in (1, -1) for y in (-1, 1)]


@dataclass(frozen=True)
class Scale:
    """An axis."""

    low: float
    high: float
    ticks: Mapping[float, str]

    @classmethod
    def around(cls, figures: Iterable[Figure]) -> "Scale":
        """Make an axis with round ticks that holds the figures and zero."""
        values = [0.0, *(v for f in figures for v in (f.value, f.low, f.high) if v is not None)]
        low, high = min(values), max(*values, min(values) + 1)
        power = 10.0 ** math.floor(math.log10((high - low) / 5))
        step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 5)
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        ticks = {each * step: f"{each * step:g}" for each in range(first, last + 1)}
        return cls(first * step, last * step, ticks)

    @classmethod
    def through(cls, ticks: Mapping[float, str]) -> "Scale":
        """Make an axis with the given ticks."""
        margin = (max(ticks) - min(ticks) or 1) / 10
        return cls(min(ticks) - margin, max(ticks) + margin, ticks)

    def across(self, value: float) -> str:
        """Place a value from the left, in percent."""
        return f"{self.share(value):.1%}"

    def down(self, value: float) -> str:
        """Place a value from the top, in percent."""
        return f"{1 - self.share(value):.1%}"

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Point:
    x: Figure
    y: Figure
    link: str
    title: str


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[Point]
    tone: str = ""


@dataclass
class Chart:
    """A scatter, or curves if it has `steps`."""

    x_title: str
    y_title: str
    series: Sequence[Series]
    steps: Mapping[float, str] | None = None  # a curve's values of x, and their names

    @cached_property
    def x(self) -> Scale:
        if self.steps:
            return Scale.through(self.steps)
        return Scale.around(point.x for each in self.series for point in each.points)

    @cached_property
    def y(self) -> Scale:
        return Scale.around(point.y for each in self.series for point in each.points)

    def label_places(self) -> Iterator[tuple[int, int]]:
        """Place a scatter's labels, in pixels from each point, as far as it can be from others."""
        points = [
            (_WIDTH * self.x.share(p.x.value or 0), -_HEIGHT * self.y.share(p.y.value or 0))
            for each in self.series
            for p in each.points
        ]
        taken = list(points)
        for x, y in points:
            room = {
                (dx, dy): min(13, *(math.dist((x + dx, y + dy), each) for each in taken))
                for dx, dy in _AROUND
                if x + dx > 0 > y + dy  # clear of the axes' numbers
            }
            dx, dy = max(room, key=room.__getitem__)
            taken.append((x + dx, y + dy))
            yield dx, dy


def scatter(x_title: str, y_title: str, series: Sequence[Series]) -> Chart | None:
    """Make a scatter, or give None if no point has both of its figures."""
    whole = [s for s in series if all(None not in (p.x.value, p.y.value) for p in s.points)]
    return Chart(x_title, y_title, whole) if whole else None


def curve(
    x_title: str, y_title: str, series: Sequence[Series], steps: Mapping[float, str]
) -> Chart | None:
    """Make curves, or give None if no series has two points. Each series keeps its colour."""
    defined = [Series(s.label, [p for p in s.points if p.y.value is not None]) for s in series]
    if any(len(each.points) > 1 for each in defined):
        return Chart(x_title, y_title, defined, steps)
    return None
