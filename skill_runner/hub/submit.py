"""Makes a run's bundle."""

import gzip
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import (
    BundleManifest,
    files_in,
    fingerprint,
    read_manifest,
    write_files,
)
from skill_runner.hub.model_card import metadata_files
from skill_runner.hub.scrub import public_identity, public_rows, public_run
from skill_runner.hub.verify import same_figures, verify
from skill_runner.runs.folder import BUNDLE, RunFolder
from skill_runner.runs.results import Scored
from skill_runner.tracks import Registry
from skill_runner.tracks.differences import damage_named

_PLAIN_BYTES = 2_000_000  # a larger bundle has its rows compressed
_OUTSIDE_SKILLS = (
    "The run holds Skills made elsewhere, which may be private or someone else's. A bundle makes "
    "their whole text public. If you may publish them, say so with --publish-skills."
)


def make_bundle(
    source: Path, out: Path, dataset: str, registry: Registry, publish_skills: bool = False
) -> None:
    """Make a run into a public bundle. Nothing reaches `out` unless the bundle verifies.

    Args:
        source: A finished run's folder.
        out: An empty folder, or an earlier bundle of the same run.
        dataset: The benchmark's id on the Hub, for the model's metadata.
        registry: It must have each plug-in track and metric of the run.
        publish_skills: The submitter's word that any Skills made elsewhere may be published.

    Raises:
        SkillLeakError: If the run may not be published or does not verify, or `out` is taken.
    """
    folder = RunFolder.of_run(source)
    files_in(source)
    with TemporaryDirectory() as draft, damage_named():
        track = registry.track_of(folder)
        if refusal := track.refusal(folder):
            raise SkillLeakError(f"{source} cannot be submitted. {refusal}")
        if track.has_outside_skills(folder) and not publish_skills:
            raise SkillLeakError(f"{source} cannot be submitted. {_OUTSIDE_SKILLS}")
        files, scored = _drafted(folder, RunFolder(Path(draft)), dataset, registry)
        changes = same_figures(Scored(folder.read_results()), scored)
        if faults := verify(Path(draft), registry) or list(changes)[:5]:
            raise SkillLeakError("\n  ".join([f"{source} does not verify:", *faults]))
    _make_room(out, files["run.json"])
    write_files(out, files if sum(map(len, files.values())) <= _PLAIN_BYTES else _packed(files))


def _drafted(
    folder: RunFolder, draft: RunFolder, dataset: str, registry: Registry
) -> tuple[dict[str, bytes], Scored]:
    """Write the bundle's files. They are scored again, so no note keeps anything private."""
    track, held, files = registry.track_of(folder), folder.read_results(), dict[str, bytes]()

    def add(more: Mapping[str, bytes]) -> None:
        write_files(draft.path, more)
        files.update(more)

    judge = public_identity(held.judge) if held.judge else None
    add({"run.json": _json(public_run(folder.read(), judge))})
    add({"results.json": _json(held.model_copy(update={"judge": judge}))})
    for name in track.sources(folder):
        data = folder.read_bytes(name)
        add({name: public_rows(data) if name.endswith(".jsonl") else data})
    scored = track.score(draft, registry.require_plug_ins(folder))
    add({name: text.encode() for name, text in scored.as_text().items()})
    add(metadata_files(draft, track, dataset))
    hashes = {name: fingerprint(data) for name, data in sorted(files.items())}
    outside = track.has_outside_skills(folder)
    add({BUNDLE: _json(BundleManifest(dataset=dataset, outside_skills=outside, files=hashes))})
    return files, scored


def _packed(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Compress the rows, with no time stamp, so that the same run gives the same bytes."""
    rows = {name: data for name, data in files.items() if name.endswith(".jsonl")}
    return {
        **{f"{name}.gz": gzip.compress(data, mtime=0) for name, data in rows.items()},
        **{name: data for name, data in files.items() if name not in rows},
    }


def _make_room(out: Path, run: bytes) -> None:
    """Remove an earlier bundle of the same run from `out`, and refuse anything else there."""
    if not (out.exists() and any(out.iterdir())):
        return
    earlier = RunFolder(out)
    if not earlier.is_bundle or fingerprint(earlier.read_bytes("run.json")) != fingerprint(run):
        raise SkillLeakError(f"{out} holds other files. Choose another --out.")
    listed = read_manifest(earlier).files
    for name in files_in(out):
        if name.removesuffix(".gz") in listed:
            (out / name).unlink()


def _json(model: BaseModel) -> bytes:
    return (model.model_dump_json(indent=1) + "\n").encode()
