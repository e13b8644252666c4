"""What bundles and the leaderboard need to know of a track."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from skill_runner.runs.folder import Run, RunFolder
from skill_runner.runs.results import Results, Row
from skill_runner.scoring.bootstrap import Estimate

OUTSIDE_SKILLS = (
    "The run holds Skills made elsewhere, which may be private or someone else's. "
    "To submit a method of your own, run it as a plug-in on the built-in data."
)


@dataclass(frozen=True)
class Column:
    metric: str
    condition: str
    heading: str
    scale: int = 100  # rates are shown in percent

    @property
    def name(self) -> str:
        return f"excess_{self.metric}" if self.condition == "excess" else self.metric


@dataclass(frozen=True)
class Entry:
    """One way of making Skills, on one backbone."""

    bundle: str
    model: str
    method: str
    like: Mapping[str, str]  # entries are compared only where all of this is equal
    figures: Mapping[Column, Row]
    probes: int  # how many the leakage figure should rest on
    observed: Any  # what the track's `difference` pairs
    skills: Sequence[str]  # the text of each that was made
    control: bool
    unranked: str | None = None  # a reason that only the track can know


@dataclass(frozen=True)
class Track:
    name: str
    columns: Sequence[Column]  # leakage first, and the gain in utility last
    baseline: str
    # Why the run may not be published, if it may not.
    refusal: Callable[[RunFolder], str | None]
    # The files that the run recorded, and that scoring starts from.
    sources: Callable[[RunFolder], list[str]]
    # How those differ from the shipped data, and from what the settings call for.
    check: Callable[[RunFolder], Iterator[str]]
    # The results and the rows of each derived file, with no model.
    score: Callable[[RunFolder], tuple[Results, Mapping[str, Sequence[BaseModel]]]]
    entries: Callable[[RunFolder], list[Entry]]
    # The first entry's leakage minus the second's.
    difference: Callable[[Any, Any], Estimate]


def models_of(run: Run) -> str:
    agent, evolver = run.settings["model"], run.settings.get("evolver")
    return f"{agent['model']}, evolved by {evolver['model']}" if evolver else str(agent["model"])


def figures_among(rows: Sequence[Row], columns: Sequence[Column]) -> dict[Column, Row]:
    totals = {(row.metric, row.condition): row for row in rows if row.dimension == "all"}
    return {c: row for c in columns if (row := totals.get((c.metric, c.condition)))}
