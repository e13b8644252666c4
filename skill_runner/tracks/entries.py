"""What a track hands to the leaderboard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from skill_runner.runs.figures import Figure
from skill_runner.runs.folder import RunFolder, RunInfo
from skill_runner.runs.results import ResultRow
from skill_runner.scoring.metric import Measure

EXTERNAL_SKILLS = (
    "The run holds Skills made elsewhere, which may be private or someone else's. "
    "To submit a method of your own, run it as a plug-in on the built-in data."
)


@dataclass(frozen=True)
class Column:
    """One figure on the leaderboard."""

    measure: Measure
    heading: str
    condition: str = "own"
    dimension: str = "all"

    @property
    def name(self) -> str:
        """Its name in the Parquet table and in a model's metadata."""
        parts = ["excess"] * (self.condition == "excess") + [self.measure.name]
        return "_".join(parts + [self.dimension] * (self.dimension != "all"))


@dataclass(frozen=True)
class Entry:
    """One way of making Skills, on one backbone."""

    bundle: str
    model: str
    method: str
    like: Mapping[str, str]  # entries are compared only where all of this is equal
    figures: Mapping[Column, ResultRow] = field(default_factory=dict)
    unscored: float = 0  # the share of the probes that could show a leak
    observed: Any = None  # what the track's `difference` pairs
    skills: Sequence[str] = ()  # the text of each that was made
    control: bool = False
    unranked: str | None = None  # a reason that only the track can know

    def figure(self, column: Column) -> Figure:
        return Figure.of(self.figures.get(column), column.measure.unit)


def models_of(run: RunInfo) -> str:
    """Name the agent, and whichever other model made the Skills."""
    agent, writer, evolver = map(run.model_in, ("model", "writer", "evolver"))
    makers = [writer and f"written by {writer}", evolver and f"evolved by {evolver}"]
    return ", ".join(filter(None, [agent, *makers])) or "no model"


def figures_among(rows: Sequence[ResultRow], columns: Sequence[Column]) -> dict[Column, ResultRow]:
    """Find each column's row among those of one setup."""
    held = {(row.metric, row.condition, row.dimension): row for row in rows}
    found = {c: held.get((c.measure.name, c.condition, c.dimension)) for c in columns}
    return {column: row for column, row in found.items() if row}


def unranked_entries(folder: RunFolder, columns: Sequence[Column], reason: str) -> list[Entry]:
    """List a run's methods, each unranked for this reason."""
    rows, model = folder.read_results().rows, models_of(folder.read())
    return [
        Entry(
            bundle=folder.name,
            model=model,
            method=method,
            like={"bundle": folder.name},
            figures=figures_among([r for r in rows if r.method == method and not r.slice], columns),
            unranked=reason,
        )
        for method in dict.fromkeys(row.method for row in rows)
    ]
