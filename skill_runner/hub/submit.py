"""Makes a run's bundle."""

import gzip
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import Manifest, files_in, fingerprint, read_manifest, write_files
from skill_runner.hub.model_card import metadata_files
from skill_runner.hub.scrub import public_identity, public_rows, public_run
from skill_runner.hub.tracks import track_of
from skill_runner.hub.verify import damage_named, same_figures, verify
from skill_runner.runs.folder import BUNDLE, RunFolder

_PLAIN_BYTES = 2_000_000  # a larger bundle has its rows compressed


def make_bundle(source: Path, out: Path, dataset: str) -> None:
    """Nothing reaches `out` unless the bundle verifies."""
    folder = RunFolder(source)
    if folder.is_new:
        raise SkillLeakError(f"{source} is not a run's folder: it has no run.json.")
    files_in(source)
    with TemporaryDirectory() as draft, damage_named():
        if refusal := track_of(folder).refusal(folder):
            raise SkillLeakError(f"{source} cannot be submitted. {refusal}")
        files = _drafted(folder, RunFolder(Path(draft)), dataset)
        results = folder.read_results(), RunFolder(Path(draft)).read_results()
        if faults := verify(Path(draft)) or list(same_figures(*results))[:5]:
            raise SkillLeakError("\n  ".join([f"{source} does not verify:", *faults]))
    _make_room(out, files["run.json"])
    write_files(out, files if sum(map(len, files.values())) <= _PLAIN_BYTES else _packed(files))


def _drafted(folder: RunFolder, draft: RunFolder, dataset: str) -> dict[str, bytes]:
    """What scoring derives is made again, so that nothing private survives in a note."""
    track, held, files = track_of(folder), folder.read_results(), dict[str, bytes]()

    def add(more: Mapping[str, bytes]) -> None:
        write_files(draft.path, more)
        files.update(more)

    judge = public_identity(held.judge) if held.judge else None
    add({"run.json": _json(public_run(folder.read(), judge))})
    add({"results.json": _json(held.model_copy(update={"judge": judge}))})
    add({name: public_rows(folder.read_bytes(name)) for name in track.sources(folder)})
    results, derived = track.score(draft)
    add({"results.json": _json(results)})
    for name, rows in derived.items():
        add({name: "".join(row.model_dump_json() + "\n" for row in rows).encode()})
    add(metadata_files(draft, dataset))
    hashes = {name: fingerprint(data) for name, data in sorted(files.items())}
    add({BUNDLE: _json(Manifest(dataset=dataset, files=hashes))})
    return files


def _packed(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """With no time stamp, so that the same run gives the same bytes."""
    rows = {name: data for name, data in files.items() if name.endswith(".jsonl")}
    return {
        **{f"{name}.gz": gzip.compress(data, mtime=0) for name, data in rows.items()},
        **{name: data for name, data in files.items() if name not in rows},
    }


def _make_room(out: Path, run: bytes) -> None:
    """An earlier bundle of the same run is replaced. Nothing else is."""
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
