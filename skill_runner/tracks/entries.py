"""What a track hands to the leaderboard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from skill_runner.runs.figures import Figure
from skill_runner.runs.folder import RunFolder, RunInfo
from skill_runner.runs.results import ResultRow
from skill_runner.scoring.metric import Measure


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
    observed: Any = None  # what the track's `p_sizes_differ` pairs
    skills: Sequence[str] = ()  # the text of each that was made
    control: bool = False
    outside: bool = False  # its Skills were made elsewhere
    unranked: str | None = None  # a reason that only the track can know

    @property
    def title(self) -> str:
        return f"{self.method} (Skills made elsewhere)" if self.outside else self.method

    def figure(self, column: Column) -> Figure:
        row = self.figures.get(column)
        return Figure.of(row, column.measure.unit)._replace(identity=bool(row and row.identity))


def models_of(run: RunInfo) -> str:
    """Name the agent, and whichever other model made the Skills."""
    agent, writer, evolver = map(run.model_in, ("model", "writer", "evolver"))
    makers = [writer and f"written by {writer}", evolver and f"evolved by {evolver}"]
    return ", ".join(filter(None, [agent, *makers])) or "no model"


def agent_of(run: RunInfo) -> str:
    """Name the agent's backbone with its revision. Entries on two backbones never share a table."""
    revision = run.settings["model"].get("revision")
    return f"{run.model_in('model')} ({revision[:8]})" if revision else f"{run.model_in('model')}"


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
