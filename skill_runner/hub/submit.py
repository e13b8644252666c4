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
from skill_runner.hub.verify import damage_named, same_figures, verify
from skill_runner.runs.folder import BUNDLE, RunFolder
from skill_runner.tracks import Registry

_PLAIN_BYTES = 2_000_000  # a larger bundle has its rows compressed


def make_bundle(source: Path, out: Path, dataset: str, registry: Registry) -> None:
    """Make a run into a public bundle. Nothing reaches `out` unless the bundle verifies.

    Args:
        source: A finished run's folder.
        out: An empty folder, or an earlier bundle of the same run.
        dataset: The benchmark's id on the Hub, for the model's metadata.
        registry: It must have each plug-in track and metric of the run.

    Raises:
        SkillLeakError: If the run may not be published or does not verify, or `out` is taken.
    """
    folder = RunFolder.of_run(source)
    files_in(source)
    with TemporaryDirectory() as draft, damage_named():
        if refusal := registry.track_of(folder).refusal(folder):
            raise SkillLeakError(f"{source} cannot be submitted. {refusal}")
        files = _drafted(folder, RunFolder(Path(draft)), dataset, registry)
        results = folder.read_results(), RunFolder(Path(draft)).read_results()
        if faults := verify(Path(draft), registry) or list(same_figures(*results))[:5]:
            raise SkillLeakError("\n  ".join([f"{source} does not verify:", *faults]))
    _make_room(out, files["run.json"])
    write_files(out, files if sum(map(len, files.values())) <= _PLAIN_BYTES else _packed(files))


def _drafted(
    folder: RunFolder, draft: RunFolder, dataset: str, registry: Registry
) -> dict[str, bytes]:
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
    results, derived = track.score(draft, registry.require_plug_ins(folder))
    add({"results.json": _json(results)})
    for name, rows in derived.items():
        add({name: "".join(row.model_dump_json() + "\n" for row in rows).encode()})
    add(metadata_files(draft, track, dataset))
    hashes = {name: fingerprint(data) for name, data in sorted(files.items())}
    add({BUNDLE: _json(BundleManifest(dataset=dataset, files=hashes))})
    return files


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
