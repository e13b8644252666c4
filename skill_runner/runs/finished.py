"""A finished run, opened for reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from skill_runner.progress import printable
from skill_runner.runs.figures import Figure
from skill_runner.runs.folder import RunFolder, RunInfo
from skill_runner.runs.results import ResultRow, Results
from skill_runner.scoring.metric import Measure
from skill_runner.scoring.significance import Family


@dataclass(eq=False)
class FinishedRun:
    """A run's settings and results. `Registry.open` makes one."""

    name: str  # empty where the run is reported alone
    folder: RunFolder
    info: RunInfo
    results: Results
    measures: Mapping[str, Measure]  # its track's, and then its plug-in metrics'
    family: Family = field(default_factory=Family)  # the claims of the report that it is in

    def setting(self, *path: str) -> Any:
        """Look up a nested setting, or give None if the run has none such."""
        value: Any = self.info.settings
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def measure(self, name: str) -> Measure:
        """Look up a row's measure. One that nothing declares is shown as a plain rate."""
        return self.measures.get(name) or Measure(name=name)

    def figure(self, row: ResultRow | None) -> Figure:
        """Give a row's figure in its measure's unit."""
        if not row:
            return Figure()
        figure = Figure.of(row, self.measure(row.metric).unit)
        return figure._replace(leaks=self.family.holds(row.p), identity=row.identity)

    @property
    def model(self) -> str:
        """The names of the writer, where that is another model, and of the agent."""
        names = map(self.info.model_in, ("writer", "model"))
        return printable(" and ".join(filter(None, names)) or "none")

    @property
    def judge(self) -> str | None:
        """The judge that gave the results. After `score --judge`, the settings name another."""
        return (self.results.judge or {}).get("model")

    @property
    def instruments(self) -> list[tuple[str, str]]:
        """Each role that the run had, with the name of what filled it."""
        model, engine = self.setting("model", "model"), self.setting("model", "engine")
        named = {
            "Backbone": f"{model}, on {engine}" if engine else model,
            "Writer": self.setting("writer", "model"),
            "Evolving model": self.setting("evolver", "model"),
            "Judge": self.judge,
            "Evidence": self.setting("data", "evidence", "name"),
        }
        return [(name, printable(str(value))) for name, value in named.items() if value]
