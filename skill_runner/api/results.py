"""A finished run as Python holds it: rows, a data frame, and tables for a notebook."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skill_runner.report.write import RUN_REPORT
from skill_runner.runs.pages import render_page
from skill_runner.runs.results import ResultRow, flat_rows
from skill_runner.runs.terminal import TextTable, print_lines, print_table
from skill_runner.scoring.metric import Measure
from skill_runner.tracks import Registry
from skill_runner.tracks.registry import GivenTrack

if TYPE_CHECKING:
    import pandas

PathLike = str | os.PathLike[str]


class RunResults:
    """The results of a run or a bundle. In a notebook it shows as its tables.

    Attributes:
        path: The run's folder.
        track: The name of its track.
        rows: Every figure, as in results.json. Rates are fractions, and undefined is None.
        notes: What failed, was cut off or was left out.
        settings: Whatever decided the results, as in run.json.
        measures: For each `metric` of a row, what it means and which way is better.
    """

    def __init__(self, path: Path, registry: Registry) -> None:
        self._run = registry.open(path)
        self._track = registry.track_of(self._run.folder)
        self.path, self.track = path, self._track.name
        self.rows: list[ResultRow] = self._run.results.rows
        self.notes: list[str] = self._run.results.notes
        self.settings = self._run.info.settings
        self.measures: Mapping[str, Measure] = {
            name: self._run.measure(name) for name in dict.fromkeys(r.metric for r in self.rows)
        }

    @property
    def report(self) -> Path | None:
        """The run's own page. A bundle has none."""
        return page if (page := self.path / RUN_REPORT).exists() else None

    def to_pandas(self) -> "pandas.DataFrame":
        """Give a row for each figure, with a column for each key of a slice. Undefined is NaN."""
        import pandas

        columns, rows = flat_rows(self.rows)
        frame = pandas.DataFrame(rows, columns=columns)
        return frame.astype(dict.fromkeys(("value", "low", "high", "p"), float))

    def tables(self) -> list[TextTable]:
        """Give the tables that the command line prints."""
        return list(self._track.tables(self._run))

    def show(self) -> None:
        """Print the tables, their legend and the notes."""
        for table in self.tables():
            print_table(table)
        print_lines(self._remarks())

    def _remarks(self) -> list[str]:
        directions = [
            f"{better.capitalize()} is better: {', '.join(names)}."
            for better in ("lower", "higher")
            if (names := [name for name, each in self.measures.items() if each.better == better])
        ]
        return [self._track.legend, " ".join(directions), *self.notes]

    def _repr_html_(self) -> str:
        title = f"{self.track.capitalize()} track: {self.path}"
        return render_page(
            "report/notebook.html.jinja", title=title, tables=self.tables(), notes=self._remarks()
        )

    def __repr__(self) -> str:
        return f"<RunResults of the {self.track} track: {len(self.rows)} figures in {self.path}>"


def load_run(path: PathLike, *, track: GivenTrack | None = None) -> RunResults:
    """Open the results of a finished run or a bundle. It loads no model, and writes nothing.

    Args:
        path: The folder.
        track: The run's track, if that is a plug-in: `package.module:name`, or the object.

    Raises:
        SkillLeakError: If the folder holds no finished run, or is damaged.
    """
    return RunResults(Path(path), Registry(listed(track)))


def listed(given: Any) -> list[Any]:
    """Give an argument as a list, whether it holds no value, one or several."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
