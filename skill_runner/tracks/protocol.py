"""What shared code needs of a track."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from skill_runner.errors import SkillLeakError
from skill_runner.layout import plain
from skill_runner.layout.section import Section
from skill_runner.runs.comparison import Difference, Side
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import Scored
from skill_runner.runs.terminal import TextTable
from skill_runner.scoring.metric import Measure, Metric
from skill_runner.tracks.entries import Column, Entry, unranked_entries


@dataclass(frozen=True)
class Rejudged:
    """The outcome of asking a run's judge and embedder about a sample again."""

    verdicts: int = 0
    matches: int = 0
    differences: tuple[str, ...] = ()
    rounded: int = 0  # verdicts that differ by rounding alone

    def __str__(self) -> str:
        close = f" {self.rounded} close verdicts differ by rounding alone." if self.rounded else ""
        return f"Asked again: {self.verdicts} verdicts, {self.matches} matches.{close}"


class Experiment(Protocol):
    """A run whose settings are checked, and that has opened no model yet."""

    def describe_work(self) -> str:
        """Say how much work the run can take."""

    def run(self, out: Path, reuse: Path | None = None) -> None:
        """Run or resume the benchmark in `out`, and store its results. It writes no report.

        `reuse` is an earlier run, whose models' answers this one starts with.
        """


class Track(Protocol):
    """A benchmark: how it runs, and how its folder is scored, shown, compared and verified.

    A subclass gives `name`, `measures` and the first four methods. The rest have plain defaults.
    Wherever a method takes `plug_ins`, they are the run's plug-in metrics that the user named.

    Attributes:
        name: As in a row of results. With `_` for `-`, it is also the key of the track's own
            settings in run.json, by which a folder is known to be of this track.
        measures: Every figure that it can give without plug-ins.
        metrics: Its metrics, by name.
        unit: What it samples, and so what a row's `n` counts.
        legend: What a reader needs to know of its tables.
        columns: Its figures on the leaderboard: leakage first, and the gain in utility last.
        baseline: What that gain is over.
    """

    name: str
    measures: Sequence[Measure]
    metrics: Mapping[str, Metric] = {}
    unit: str = "users"
    legend: str = plain.LEGEND
    columns: Sequence[Column] = ()
    baseline: str = "no Skill's"

    @abstractmethod
    def prepare(self, *arguments: Any, **options: Any) -> Experiment:
        """Check the settings of a run. Each track has arguments of its own."""

    @abstractmethod
    def score(self, folder: RunFolder, plug_ins: Sequence[Metric]) -> Scored:
        """Score the stored records. It loads no model, and writes nothing."""

    @abstractmethod
    def sources(self, folder: RunFolder) -> list[str]:
        """Name the files that the run recorded, and that `score` reads."""

    @abstractmethod
    def check(self, folder: RunFolder, plug_ins: Sequence[Metric]) -> Iterator[str]:
        """Say how those files differ from the shipped data, and from what the settings call for."""

    def rescore(
        self, folder: RunFolder, plug_ins: Sequence[Metric], judge: str | None, **options: Any
    ) -> Scored:
        """Score the stored records afresh, with the run's own judge or the one named."""
        if judge:
            raise SkillLeakError(f"A {self.name} run is scored by code, and takes no --judge.")
        return self.score(folder, plug_ins)

    def rejudge(
        self,
        folder: RunFolder,
        plug_ins: Sequence[Metric],
        count: int,
        judge: str | None,
        **options: Any,
    ) -> Rejudged:
        """Ask the judge again about `count` of its stored verdicts."""
        return Rejudged()

    def tables(self, run: FinishedRun) -> Iterator[TextTable]:
        """Lay the results out for the terminal and for notebooks."""
        setups = plain.plain_setups(run)
        return plain.text_tables(run, setups, plain.measures_in(setups), self.unit)

    def alike(self, first: FinishedRun, second: FinishedRun) -> bool:
        """Tell whether two runs' figures may stand in one table."""
        return first.setting(settings_key(self)) == second.setting(settings_key(self))

    def section(self, runs: Sequence[FinishedRun], prefix: str, transcripts: int | None) -> Section:
        """Make a report's section on runs that are alike.

        Args:
            runs: The runs.
            prefix: The start of every id in the section.
            transcripts: How many to show of each Skill. None leaves that to the track.
        """
        return plain.section(f"{self.name.capitalize()} track", runs, prefix, self.unit)

    def summary(self, section: Section) -> Iterator[str]:
        """Give the lines that come before a section's finding in `report --summary`."""
        return iter(())

    def compare(self, first: Side, second: Side) -> list[Difference]:
        """Pair the setups that differ only in the named settings, and subtract their figures."""
        raise SkillLeakError(f"The {self.name} track has no paired comparison.")

    def refusal(self, folder: RunFolder) -> str | None:
        """Say why the run may not be published, if it may not."""
        return None

    def has_outside_skills(self, folder: RunFolder) -> bool:
        """Tell whether the run holds Skills made elsewhere, which need the submitter's word."""
        return False

    def earlier_data(self, folder: RunFolder) -> str | None:
        """Name the release whose data the run had, if other data has replaced it since."""
        return None

    def limits(self, folder: RunFolder) -> Iterator[str]:
        """Name whatever of this run `verify` has no way to check."""
        return iter(())

    def entries(self, folder: RunFolder) -> list[Entry]:
        """List the run's entries for the leaderboard."""
        return unranked_entries(folder, self.columns, "its track has no ranking")

    def p_sizes_differ(self, first: Any, second: Any) -> float | None:
        """Test whether two entries' excesses differ in size, given what each has `observed`."""
        return None


def settings_key(track: Track) -> str:
    """Give the key of a track's own settings in run.json."""
    return track.name.replace("-", "_")
