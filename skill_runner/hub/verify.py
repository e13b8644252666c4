"""Checks a bundle or a run's folder with no model. The folder may be a stranger's.

It is only read: no name in it is imported, no address is called and nothing is written. Figures
from a plug-in track or metric are checked only if the user names that plug-in.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import BundleManifest, files_in, fingerprint, read_manifest
from skill_runner.hub.model_card import metadata_files, parse_metadata, values_in
from skill_runner.runs import plug_in_metrics
from skill_runner.runs.folder import BUNDLE, RunFolder
from skill_runner.runs.results import FORMAT, DerivedRow, Scored
from skill_runner.tracks import Registry, Track
from skill_runner.tracks.differences import damage_named, each_once, same_rows, same_values
from skill_runner.tracks.migration import MigratedFolder, as_in_format_1
from skill_runner.tracks.registry import UnknownTrack

_MOST = 20  # differences to name, of each kind
_LABEL = attrgetter("label")


class Unchecked(NamedTuple):
    """The figures of a folder that come from plug-ins which the user did not name."""

    figures: int
    kind: str  # "track" or "metric"
    names: Sequence[str]

    def __str__(self) -> str:
        return (
            f"{self.figures} figures are unchecked, from the plug-in {self.kind} "
            f"{', '.join(map(repr, self.names))}. If you trust its code, name it with "
            f"--{self.kind} package.module:name."
        )


def verify(path: Path, registry: Registry | None = None) -> list[str]:
    """List how a folder differs from what its settings and records call for.

    An empty list means that it is verified, apart from what `unchecked_in` and `limits_of` name.
    """
    differences = []
    try:
        with damage_named():
            for difference in _differences(RunFolder(path), registry or Registry()):
                differences.append(difference)  # those before a fatal one are kept
    except SkillLeakError as error:
        differences.append(str(error))
    return differences


def unchecked_in(folder: RunFolder, registry: Registry) -> Unchecked | None:
    """Tell which figures `verify` has to leave unchecked, if any."""
    rows = folder.read_results().rows
    try:
        registry.track_of(folder)
    except UnknownTrack as unknown:
        return Unchecked(len(rows), "track", [unknown.name])
    if not (names := registry.unnamed_metrics(folder)):
        return None
    measures = _unnamed_measures(folder, registry)
    return Unchecked(sum(row.metric in measures for row in rows), "metric", names)


def require_verified(path: Path, registry: Registry) -> None:
    """Raise a `SkillLeakError` that lists the differences, if `verify` finds any."""
    if differences := verify(path, registry):
        raise SkillLeakError("\n  ".join([f"{path} does not verify:", *differences]))


def limits_of(folder: RunFolder, registry: Registry) -> Iterator[str]:
    """Name what `verify` cannot check in a folder, as in one of an earlier release."""
    with suppress(UnknownTrack):
        yield from registry.track_of(folder).limits(folder)
        if release := registry.track_of(folder).earlier_data(folder):
            yield (
                f"It is on the data of release {release}, which has been replaced. Not checked: "
                "its labels and probes, and whatever else must match that data. It is not ranked."
            )
    if folder.read_results().format < FORMAT:
        yield (
            "It is of format 1. Not checked: its stored intervals and notes, which are computed "
            "again from the records wherever they are shown."
        )


def same_figures(
    held: Scored, recomputed: Scored, unchecked: Collection[str] = ()
) -> Iterator[str]:
    """Say how stored figures differ from recomputed ones, but for the `unchecked` measures."""
    if held.results.format < FORMAT:
        held, recomputed = map(as_in_format_1, (held, recomputed))
    rows = held.results.rows, recomputed.results.rows
    yield from _first(_same_derived_rows("results.json", *rows, unchecked))
    for name, stored in held.files.items():
        yield from _first(_same_derived_rows(name, stored, recomputed.files[name], unchecked))


def _differences(folder: RunFolder, registry: Registry) -> Iterator[str]:
    names = files_in(folder.path)
    manifest = read_manifest(folder) if folder.is_bundle else None
    try:
        track = registry.track_of(folder)
    except UnknownTrack:
        if manifest:
            yield from _first(_file_differences(folder, manifest, names, [*manifest.files], {}))
        return
    if refusal := track.refusal(folder):
        raise SkillLeakError(refusal)
    plug_ins, sound = registry.plug_ins_of(folder), True
    for fault in _first(_record_differences(folder, track, registry)):
        sound = False
        yield fault
    if not sound:
        return  # figures that rest on the wrong records would only bury the cause
    held, scored = folder.read_results(), track.score(folder, plug_ins)
    unchecked, is_current = _unnamed_measures(folder, registry), held.format == FORMAT
    stored = {
        name: folder.read_rows(name, type(rows[0]) if rows else DerivedRow)
        for name, rows in scored.files.items()
        if rows or not unchecked
    }
    yield from same_figures(Scored(held, stored), scored, unchecked)
    if is_current:
        yield from _first(same_values(held.notes, scored.results.notes, "results.json: notes"))
    if manifest:
        yield from same_values(held.format, manifest.format, "results.json: format")
        outside = track.has_outside_skills(folder)
        yield from same_values(manifest.outside_skills, outside, f"{BUNDLE}: outside_skills")
        current = folder if is_current else MigratedFolder(folder, scored)
        metadata = metadata_files(current, track, manifest.dataset)
        wanted = ["run.json", "results.json", *track.sources(folder), *scored.files, *metadata]
        yield from _first(_file_differences(folder, manifest, names, wanted, metadata))


def _record_differences(folder: RunFolder, track: Track, registry: Registry) -> Iterator[str]:
    declared = plug_in_metrics.declared_in(folder.read())
    # Or a bundle could put one of our own figures beyond checking.
    taken = {*track.metrics, *(measure.name for measure in track.measures)}
    for name, measures in declared.items():
        if clashes := taken & {name, *(measure.name for measure in measures)}:
            yield f"run.json declares {min(clashes)!r} as a plug-in's, and it is built in."
    plug_ins = registry.plug_ins_of(folder)
    for metric in plug_ins:
        if declared[metric.name] != metric.declared_measures():
            yield f"run.json declares other measures for {metric.name!r} than the plug-in has."
    yield from track.check(folder, plug_ins)


def _unnamed_measures(folder: RunFolder, registry: Registry) -> set[str]:
    declared = plug_in_metrics.declared_in(folder.read())
    return {each.name for name in registry.unnamed_metrics(folder) for each in declared[name]}


def _same_derived_rows(
    file: str,
    held: Sequence[DerivedRow],
    expected: Sequence[DerivedRow],
    unchecked: Collection[str],
) -> Iterator[str]:
    """Compare a file's rows, less those that the `unchecked` measures may have added."""
    if unchecked:
        labels = set(map(_LABEL, expected))
        held = [
            row
            for row in held
            if row.label in labels or (hasattr(row, "metric") and row.metric not in unchecked)
        ]
        held, expected = sorted(held, key=_LABEL), sorted(expected, key=_LABEL)
    return same_rows(file, held, expected, _LABEL)


def _file_differences(
    folder: RunFolder,
    manifest: BundleManifest,
    names: list[str],
    wanted: list[str],
    metadata: Mapping[str, bytes],
) -> Iterator[str]:
    held = [name.removesuffix(".gz") for name in names]
    yield from each_once("The bundle", held, [BUNDLE, *wanted])
    # The words beside a figure of format 1 give its old interval.
    read = parse_metadata if manifest.format == FORMAT else values_in
    for name in filter(set(held).__contains__, wanted):
        data = folder.read_bytes(name)
        if name in metadata and read(name, data) != read(name, metadata[name]):
            yield f"{name} does not give the figures of results.json."
        elif fingerprint(data) != manifest.files.get(name):
            yield f"{name} was changed after the bundle was made."


def _first(differences: Iterator[str]) -> Iterator[str]:
    yield from islice(differences, _MOST)
    if next(differences, None):
        yield "And more of that kind."
