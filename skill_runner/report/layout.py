"""What a report is made of. The page and the Markdown are both drawn from this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from skill_runner.report.charts import Chart, Point, Scale, Series, scatter
from skill_runner.report.exhibits import Case, Exhibit
from skill_runner.report.figures import Figure
from skill_runner.report.findings import Finding
from skill_runner.report.setups import FinishedRun, Setup

Cell = Figure | str | int


@dataclass
class Line:
    label: str
    link: str  # the id of what stands behind its figures
    cells: Sequence[Cell]
    part: str = ""  # the dimension, stratum or dose that it is confined to
    instead: str = ""  # said in place of figures that would mislead


@dataclass
class Table:
    title: str
    about: str
    headings: Sequence[str]
    lines: Sequence[Line]
    drawn: Sequence[int] = ()  # the columns that are also plotted
    alarm: int | None = None  # the column in which an interval above zero is a leak

    def without_blank_columns(self) -> "Table":
        """The table's main figures stay, even as dashes."""
        kept = [
            column
            for column in range(len(self.headings))
            if column in (self.alarm, *self.drawn[:1])
            or any(str(line.cells[column]) != "-" for line in self.lines)
        ]
        return replace(
            self,
            headings=[self.headings[column] for column in kept],
            lines=[replace(each, cells=[each.cells[c] for c in kept]) for each in self.lines],
            drawn=[kept.index(column) for column in self.drawn if column in kept],
            alarm=None if self.alarm is None else kept.index(self.alarm),
        )

    @property
    def scale(self) -> Scale:
        return Scale.around(figure for line in self.lines for figure in self.plotted(line))

    def plotted(self, line: Line) -> list[Figure]:
        cells = (line.cells[column] for column in self.drawn)
        return [cell for cell in cells if isinstance(cell, Figure)]


@dataclass
class Standing:
    """A setup's place in the overview, and the way to its Skills."""

    setup: Setup
    finding: Finding
    leakage: Figure
    utility: Figure
    skills: Table
    is_control: bool = False


@dataclass
class Comparison:
    """Runs whose figures may stand in one table."""

    id: str
    title: str
    runs: Sequence[FinishedRun]
    finding: Finding
    notices: Sequence[str]
    leakage: str  # the names of the two figures of a standing
    utility: str
    standings: Sequence[Standing]
    trade_off: Chart | None
    legend: str
    tables: Sequence[Table]
    curves: Mapping[str, Sequence[Chart]]
    failures: Table
    exhibits: Sequence[Exhibit]
    cases: Sequence[Case] = ()
    language: str = ""  # of its Skills and transcripts, where that is known


def trade_off(x_title: str, y_title: str, standings: Sequence[Standing]) -> Chart | None:
    """Each point has its setup's number in the overview."""
    series = [
        Series(
            str(number),
            [Point(each.utility, each.leakage, each.setup.id, each.setup.label)],
            each.finding.outcome.tone,
        )
        for number, each in enumerate(standings, 1)
    ]
    return scatter(x_title, y_title, series)


def unlike(runs: Sequence[FinishedRun], track: str, settings: Sequence[str]) -> Iterator[str]:
    if differing := [s for s in settings if len({repr(r.setting(track, s)) for r in runs}) > 1]:
        yield (
            f"These runs differ in {', '.join(differing)}, so a difference between two of them "
            "may come from that."
        )
