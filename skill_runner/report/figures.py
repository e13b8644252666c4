"""A figure as a reader sees it: in percent, points or counts, with its interval."""

from typing import NamedTuple

from skill_runner.runs.results import Row

_COUNTS = {"opportunities", "artifact_events", "skills_changed", "fallbacks", "evolver_calls"}
_ROUNDING = 1e-9  # differences that cancel can leave this much


class Figure(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    digits: int = 1

    @classmethod
    def of(cls, row: Row | None) -> "Figure":
        if row is None:
            return cls()
        if row.metric in _COUNTS:
            return cls(row.value, digits=0)
        if row.metric.startswith("score10"):
            return cls(row.value, row.low, row.high, digits=2)
        return cls.rate(row.value, row.low, row.high)

    @classmethod
    def rate(cls, *fractions: float | None) -> "Figure":
        value, low, high, *_ = (
            None if each is None else 100 * each for each in (*fractions, None, None)
        )
        return cls(value, low, high)

    @property
    def above_zero(self) -> bool:
        """Whether the whole interval is."""
        return self.low is not None and self.low > _ROUNDING

    @property
    def below_zero(self) -> bool:
        return self.high is not None and self.high < -_ROUNDING

    @property
    def number(self) -> str:
        return self._shown(self.value)

    @property
    def interval(self) -> str:
        return "" if self.low is None else f"[{self._shown(self.low)}, {self._shown(self.high)}]"

    @property
    def points(self) -> str:
        return f"{self.number} points {self.interval}".strip()

    def __str__(self) -> str:
        return f"{self.number} {self.interval}".strip()

    def _shown(self, value: float | None) -> str:
        return "-" if value is None else f"{round(value, self.digits) + 0.0:.{self.digits}f}"
