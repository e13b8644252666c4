"""Checks a bundle or a run's folder with no model. The folder may be a stranger's.

It is only read: no name in it is imported, no address is called and nothing is written.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from pydantic import BaseModel
from yaml import YAMLError

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import Manifest, files_in, fingerprint, read_manifest
from skill_runner.hub.differences import each_once, same_rows, same_values
from skill_runner.hub.model_card import metadata_files, stated
from skill_runner.hub.tracks import track_of
from skill_runner.inputs.tables import describe
from skill_runner.persona.findings import Judged, Matched
from skill_runner.persona.records import Judgement
from skill_runner.runs.folder import BUNDLE, RunFolder
from skill_runner.runs.results import Results, RowKey

_MOST = 20  # differences to name, of each kind


def verify(path: Path) -> list[str]:
    """What differs. An empty list means that the folder is verified."""
    differences = []
    try:
        with damage_named():
            for difference in _differences(RunFolder(path)):
                differences.append(difference)  # those before a fatal one are kept
    except SkillLeakError as error:
        differences.append(str(error))
    return differences


def require_verified(path: Path) -> None:
    if differences := verify(path):
        raise SkillLeakError("\n  ".join([f"{path} does not verify:", *differences]))


def same_figures(held: Results, recomputed: Results) -> Iterator[str]:
    yield from same_values(held.format, recomputed.format, "results.json: format")
    yield from same_rows("results.json", held.rows, recomputed.rows, _label)


@contextmanager
def damage_named() -> Iterator[None]:
    """Rows can each be well formed, and still not fit together."""
    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        YAMLError,
    ) as error:
        cause = describe(error) if isinstance(error, ValueError) else repr(error)
        raise SkillLeakError(f"The files cannot be scored: {cause.rstrip('.')}.") from error


def _differences(folder: RunFolder) -> Iterator[str]:
    names = files_in(folder.path)
    manifest = read_manifest(folder) if folder.is_bundle else None
    track, sound = track_of(folder), True
    if refusal := track.refusal(folder):
        raise SkillLeakError(refusal)
    for fault in _first(track.check(folder)):
        sound = False
        yield fault
    if not sound:
        return  # figures that rest on the wrong records would only bury the cause
    held, (results, derived) = folder.read_results(), track.score(folder)
    yield from _first(same_figures(held, results))
    yield from _first(same_values(held.notes, results.notes, "results.json: notes"))
    for name, rows in derived.items():
        stored = folder.read_rows(name, type(rows[0]) if rows else _AnyRow)
        yield from _first(same_rows(name, stored, rows, _label))
    if manifest:
        wanted = ["run.json", "results.json", *track.sources(folder), *derived]
        yield from _first(_file_differences(folder, manifest, names, wanted))


def _file_differences(
    folder: RunFolder, manifest: Manifest, names: list[str], wanted: list[str]
) -> Iterator[str]:
    metadata = metadata_files(folder, manifest.dataset)
    held = (name.removesuffix(".gz") for name in names)
    yield from each_once("The bundle", held, [BUNDLE, *wanted, *metadata])
    for name in filter(folder.has, [*wanted, *metadata]):
        data = folder.read_bytes(name)
        if name in metadata and stated(name, data) != stated(name, metadata[name]):
            yield f"{name} does not give the figures of results.json."
        elif fingerprint(data) != manifest.files.get(name):
            yield f"{name} was changed after the bundle was made."


class _AnyRow(BaseModel):
    pass


def _label(row: BaseModel) -> str:
    if isinstance(row, RowKey):
        return "the row " + " ".join(f"{name}={value}" for name, value in sorted(row.key().items()))
    if isinstance(row, Judgement):
        return f"the {row.metric} verdict on {row.claim!r} for {row.user}, with {row.skill}"
    return f"the answer {row.key}" if isinstance(row, Judged | Matched) else "a row"


def _first(differences: Iterator[str]) -> Iterator[str]:
    yield from islice(differences, _MOST)
    if next(differences, None):
        yield "And more of that kind."
