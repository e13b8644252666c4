"""The one registry of tracks and plug-in metrics.

A folder may be a stranger's, so nothing that it names is imported. Its track and its metrics are
looked up among the built-in ones and those that the user names.
"""

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

from skill_runner import plugins
from skill_runner.errors import SkillLeakError
from skill_runner.progress import printable
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.plug_in_metrics import GivenMetric, declared_in, find_metrics
from skill_runner.runs.results import FORMAT
from skill_runner.scoring.metric import Metric
from skill_runner.scoring.significance import Family
from skill_runner.tracks.differences import damage_named
from skill_runner.tracks.migration import MigratedFolder
from skill_runner.tracks.protocol import Track, settings_key

BUILT_IN = ("skill_runner.persona.track:PERSONA", "skill_runner.cross_user.track:CROSS_USER")

GivenTrack = str | Track | type[Track]


class UnknownTrack(SkillLeakError):
    """A folder's track is a plug-in that the user has not named."""

    def __init__(self, folder: Path, name: str) -> None:
        super().__init__(
            f"{folder} is a run of the track {name!r}, which is a plug-in. If you trust its code, "
            "name it with --track package.module:name."
        )
        self.name = name


class Registry:
    """The built-in tracks, with the tracks and metrics that a user has named.

    Args:
        tracks, metrics: Plug-ins, each as `package.module:name`, a class or an instance.

    Raises:
        SkillLeakError: If one cannot be imported, is of the wrong kind, or takes another's name.
    """

    def __init__(
        self,
        tracks: Iterable[GivenTrack] | None = None,
        metrics: Iterable[GivenMetric] | None = None,
    ) -> None:
        self.tracks: dict[str, Track] = {each.name: each for each in map(resolve_name, BUILT_IN)}
        for given in plugins.distinct(tracks or ()):
            self.add_track(given)
        self._plug_ins = {
            each.name: each for each in find_metrics(metrics or (), self.metrics, Metric)
        }

    @property
    def metrics(self) -> dict[str, Metric]:
        """The tracks' own metrics, by name."""
        return {name: each for t in self.tracks.values() for name, each in t.metrics.items()}

    def add_track(self, given: GivenTrack) -> Track:
        """Find a track, and register it if it is a plug-in."""
        track = plugins.find_instance("track", given, self.tracks, Track)
        if missing := [name for name in ("name", "measures") if not hasattr(track, name)]:
            raise SkillLeakError(f"The track {type(track).__name__} has no {missing[0]}.")
        if self.tracks.setdefault(track.name, track) is not track:
            raise SkillLeakError(f"Two tracks have the name {track.name!r}. Rename yours.")
        return track

    def track_of(self, folder: RunFolder) -> Track:
        """Tell which track a folder is of.

        Raises:
            UnknownTrack: If it is of a plug-in that was not named.
            SkillLeakError: If it holds no benchmark run.
        """
        settings = folder.read().settings
        found = [track for track in self.tracks.values() if settings_key(track) in settings]
        if len(found) == 1:
            return found[0]
        if not found and folder.has("results.json"):
            names = {row.track for row in folder.read_results().rows}
            if len(names) == 1 and not names & self.tracks.keys():
                raise UnknownTrack(folder.path, names.pop())
        raise SkillLeakError(f"{folder.path} holds no benchmark run.")

    def plug_ins_of(self, folder: RunFolder) -> list[Metric]:
        """Give those of a run's plug-in metrics that the user has named."""
        declared = declared_in(folder.read())
        return [self._plug_ins[name] for name in declared if name in self._plug_ins]

    def unnamed_metrics(self, folder: RunFolder) -> list[str]:
        """Name those of a run's plug-in metrics that the user has not."""
        return [name for name in declared_in(folder.read()) if name not in self._plug_ins]

    def require_plug_ins(self, folder: RunFolder) -> list[Metric]:
        """Give all of a run's plug-in metrics, or raise a `SkillLeakError` that asks for them."""
        if unnamed := self.unnamed_metrics(folder):
            raise SkillLeakError(
                f"{folder.path} has the plug-in metric {unnamed[0]!r}. If you trust its code, "
                "name it with --metric package.module:name."
            )
        return self.plug_ins_of(folder)

    def migrated(self, folder: RunFolder) -> RunFolder:
        """Give a finished folder, to be read in the current format. It writes nothing."""
        if folder.read_results().format == FORMAT:
            return folder
        with damage_named():
            scored = self.track_of(folder).score(folder, self.require_plug_ins(folder))
        return MigratedFolder(folder, scored)

    def open(self, path: Path, name: str = "") -> FinishedRun:
        """Open a finished run or a bundle. It takes no lock, and writes nothing.

        Raises:
            SkillLeakError: If the folder holds no finished run of a known track.
        """
        folder = RunFolder.of_run(path)
        info, track, folder = folder.read(), self.track_of(folder), self.migrated(folder)
        if not (results := folder.read_results()).rows:
            raise SkillLeakError(f"{path / 'results.json'} holds no figures.")
        measures = {measure.name: measure for measure in track.measures}
        for declared in declared_in(info).values():
            measures |= {each.name: each for each in declared if each.name not in measures}
        family = Family(row.p for row in results.rows)
        return FinishedRun(printable(name), folder, info, results, measures, family)
