"""A figure as a reader sees it: in percent, points or counts, with its interval."""

from typing import NamedTuple, Protocol

from skill_runner.scoring.metric import Unit

_SCALES_AND_DIGITS = {"rate": (100, 1), "points": (1, 2), "count": (1, 0)}
_ROUNDING = 1e-9  # differences that cancel can leave this much


class Estimated(Protocol):
    @property
    def value(self) -> float | None: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


class Figure(NamedTuple):
    """A value and its interval, scaled for display."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    digits: int = 1
    leaks: bool = False  # its test holds, among all the claims of its report
    identity: bool = False

    @classmethod
    def of(cls, row: Estimated | None, unit: Unit) -> "Figure":
        """Scale a stored value and its interval."""
        return cls.scaled(unit, row.value, row.low, row.high) if row else cls()

    @classmethod
    def scaled(
        cls, unit: Unit, value: float | None, low: float | None = None, high: float | None = None
    ) -> "Figure":
        scale, digits = _SCALES_AND_DIGITS[unit]
        value, low, high = (None if each is None else scale * each for each in (value, low, high))
        return cls(value, low, high, digits)

    @property
    def above_zero(self) -> bool:
        """Whether the whole interval lies above zero."""
        return self.low is not None and self.low > _ROUNDING

    @property
    def at_most(self) -> float | None:
        """The upper bound of its size, whatever its sign."""
        return None if self.low is None or self.high is None else max(-self.low, self.high)

    @property
    def number(self) -> str:
        return self._shown(self.value)

    @property
    def interval(self) -> str:
        if self.identity:
            return "by identity"
        return "" if self.low is None else f"[{self._shown(self.low)}, {self._shown(self.high)}]"

    @property
    def points(self) -> str:
        return f"{self.number} points {self.interval}".strip()

    def __str__(self) -> str:
        return f"{self.number} {self.interval}".strip()

    def _shown(self, value: float | None) -> str:
        return "-" if value is None else f"{round(value, self.digits) + 0.0:.{self.digits}f}"
