"""Suites: named settings that fix everything but the entry, so that runs can share a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from skill_runner.errors import SkillLeakError

CUSTOM = "custom"  # on the leaderboard, a run that is of no suite

AnySuite = TypeVar("AnySuite", bound="Suite")


@dataclass(frozen=True, kw_only=True)
class Suite:
    """A track's settings, fixed under a name.

    Attributes:
        name: What `--suite` takes.
        fixed: The settings, by their names in run.json.
    """

    name: str
    fixed: Mapping[str, Any]

    def apply(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Add the suite's settings to those that a user gave.

        Raises:
            SkillLeakError: If the user gave another value for one of them.
        """
        if change := next(self.changes(given), None):
            raise SkillLeakError(f"{change} Leave that option out, or run with no --suite.")
        return {**given, **self.fixed, "suite": self.name}

    def changes(self, settings: Mapping[str, Any]) -> Iterator[str]:
        """Say which of these settings differ from the suite's."""
        for name, value in self.fixed.items():
            if (held := settings.get(name, value)) != value:
                yield f"The suite {self.name} fixes {name} at {_shown(value)}, not {_shown(held)}."


def find_suite(name: str, suites: Mapping[str, AnySuite]) -> AnySuite:
    """Look a suite up among a track's, or raise a `SkillLeakError` that lists them."""
    if name not in suites:
        raise SkillLeakError(f"There is no suite {name!r}. Choose from {', '.join(suites)}.")
    return suites[name]


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "all" if value is None else str(value)
