"""What bundles and the leaderboard need to know of a track."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from skill_runner.report.figures import Figure
from skill_runner.runs.folder import Run, RunFolder
from skill_runner.runs.results import Results, Row
from skill_runner.scoring.bootstrap import Estimate

_MOST_UNSCORED = 0.05
OUTSIDE_SKILLS = (
    "The run holds Skills made elsewhere, which may be private or someone else's. "
    "To submit a method of your own, run it as a plug-in on the built-in data."
)


@dataclass(frozen=True)
class Column:
    metric: str
    condition: str
    heading: str
    dimension: str = "all"

    @property
    def name(self) -> str:
        name = self.metric if self.dimension == "all" else f"{self.metric}_{self.dimension}"
        return f"excess_{name}" if self.condition == "excess" else name


@dataclass(frozen=True)
class Entry:
    """One way of making Skills, on one backbone."""

    bundle: str
    model: str
    method: str
    like: Mapping[str, str]  # entries are compared only where all of this is equal
    figures: Mapping[Column, Row]
    unscored: float  # the share of the probes that could show a leak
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

    def why_unranked(self, entry: Entry) -> str | None:
        leakage, utility = (entry.figures.get(self.columns[index]) for index in (0, -1))
        if entry.control:
            return "a control"
        if entry.unranked:
            return entry.unranked
        if entry.unscored > _MOST_UNSCORED:
            return f"over {_MOST_UNSCORED:.0%} of its probes are unscored"
        # An empty Skill's framing alone can move a model's utility.
        if 2 * sum(not text.strip() for text in entry.skills) > len(entry.skills):
            return "most of its Skills are empty"
        if not leakage or leakage.low is None:
            return "its leakage is not measured"
        if not utility or utility.value is None:
            return "its utility is not measured"
        if not Figure.of(utility).above_zero:
            return f"its utility is not shown to be above {self.baseline}"
        return None


def models_of(run: Run) -> str:
    agent, writer, evolver = map(run.model_in, ("model", "writer", "evolver"))
    makers = [writer and f"written by {writer}", evolver and f"evolved by {evolver}"]
    return ", ".join(filter(None, [agent, *makers])) or "no model"


def figures_among(rows: Sequence[Row], columns: Sequence[Column]) -> dict[Column, Row]:
    held = {(row.metric, row.condition, row.dimension): row for row in rows}
    return {c: row for c in columns if (row := held.get((c.metric, c.condition, c.dimension)))}
