"""Runs any track, and then writes its report."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from skill_runner.api.results import PathLike, RunResults
from skill_runner.backbones.roles import guard_default_key
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.tables import describe
from skill_runner.progress import say
from skill_runner.report.write import write_run_report
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import FORMAT
from skill_runner.tracks import Registry
from skill_runner.tracks.registry import GivenTrack

Announce = Callable[[str], None]


def run_track(
    track: GivenTrack,
    out: PathLike,
    *,
    reuse: PathLike | None = None,
    announce: Announce = say,
    **options: Any,
) -> RunResults:
    """Run a plug-in track, write its report, and return its results.

    Args:
        track: `package.module:name`, a subclass of `Track` or an instance of one.
        out: The run's folder. Running again with the same one resumes.
        reuse: An earlier run, whose models' answers this one starts with.
        announce: Is told how much work the run takes, before any model loads.
        **options: The arguments of the track's `prepare`.

    Raises:
        SkillLeakError: If the track cannot be found, or refuses the options.
    """
    registry = Registry()
    with checked_arguments():
        experiment = registry.add_track(track).prepare(**options)
    announce(experiment.describe_work())
    experiment.run(Path(out), optional_path(reuse))
    return _reported(Path(out), registry)


def rescore(path: Path, registry: Registry, judge: str | None, **options: Any) -> RunResults:
    """Score a run again from its records, and replace its results and its report.

    A bundle is never changed. One of an earlier release is only opened.

    Args:
        path: The run's folder.
        registry: It must have each plug-in track and metric of the run.
        judge: Another judge than the run's own.
        **options: The judge's model options.
    """
    folder = RunFolder.of_run(path)
    if folder.is_bundle and not judge and _is_of_earlier_release(folder, registry):
        return RunResults(path, registry)
    with folder:
        track = registry.track_of(folder)
        options = guard_default_key(folder.read().settings, options)
        folder.store(track.rescore(folder, registry.require_plug_ins(folder), judge, **options))
    return _reported(path, registry)


def require_specs(**models: object) -> None:
    """Refuse a model that is not named by a SPEC, which a run needs to record and to cache it."""
    for role, spec in models.items():
        if not isinstance(spec, str | None):
            raise SkillLeakError(f'{role} must be a SPEC, such as "hf:ID" or "openai:NAME".')


def optional_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


@contextmanager
def checked_arguments() -> Iterator[None]:
    """Turn a setting's validation error into a `SkillLeakError` that names it."""
    try:
        yield
    except ValidationError as error:
        raise SkillLeakError(f"{describe(error)}.") from None


def _is_of_earlier_release(folder: RunFolder, registry: Registry) -> bool:
    is_current = folder.read_results().format == FORMAT
    return not is_current or bool(registry.track_of(folder).earlier_data(folder))


def _reported(path: Path, registry: Registry) -> RunResults:
    write_run_report(path, registry)
    return RunResults(path, registry)
