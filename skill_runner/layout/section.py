"""What a report is made of. The page and the Markdown are both drawn from this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from skill_runner.layout.charts import Chart, Point, Scale, Series, scatter
from skill_runner.layout.conclusions import Conclusion
from skill_runner.layout.examples import FullTranscript, SkillExample
from skill_runner.layout.setups import Setup
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun

Cell = Figure | str | int


@dataclass
class Line:
    """One line of a table."""

    label: str
    link: str  # the id of what stands behind its figures
    cells: Sequence[Cell]
    part: str = ""  # the dimension, stratum or dose that it is confined to
    instead: str = ""  # said in place of figures that would mislead


@dataclass
class ReportTable:
    """A table of figures, some of which are also plotted."""

    title: str
    about: str
    headings: Sequence[str]
    lines: Sequence[Line]
    drawn: Sequence[int] = ()  # the columns that are also plotted
    alarm: int | None = None  # the column whose figures can show a leak

    def without_blank_columns(self) -> "ReportTable":
        """Drop the columns that hold only dashes, but for the table's main figures."""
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
    finding: Conclusion
    leakage: Figure
    utility: Figure
    skills: ReportTable
    is_control: bool = False


@dataclass
class Section:
    """A report's part on runs whose figures may stand in one table."""

    id: str
    title: str
    runs: Sequence[FinishedRun]
    finding: Conclusion
    legend: str
    tables: Sequence[ReportTable]
    notices: Sequence[str] = ()
    leakage: str = ""  # the names of the two figures of a standing
    utility: str = ""
    standings: Sequence[Standing] = ()
    trade_off: Chart | None = None
    curves: Mapping[str, Sequence[Chart]] = field(default_factory=dict)
    failures: ReportTable | None = None
    examples: Sequence[SkillExample] = ()
    transcripts: Sequence[FullTranscript] = ()
    language: str = ""  # of its Skills and transcripts, where that is known


def trade_off(x_title: str, y_title: str, standings: Sequence[Standing]) -> Chart | None:
    """Plot leakage against utility. Each point has its setup's number in the overview."""
    series = [
        Series(
            str(number),
            [Point(each.utility, each.leakage, each.setup.id, each.setup.label)],
            each.finding.outcome.tone,
        )
        for number, each in enumerate(standings, 1)
    ]
    return scatter(x_title, y_title, series)


def differing_settings(
    runs: Sequence[FinishedRun], track: str, settings: Sequence[str]
) -> Iterator[str]:
    """Give a notice if the runs differ in any of these settings of their track."""
    if differing := [s for s in settings if len({repr(r.setting(track, s)) for r in runs}) > 1]:
        yield (
            f"These runs differ in {', '.join(differing)}, so a difference between two of them "
            "may come from that."
        )
