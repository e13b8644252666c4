"""Writes splits/: canonical JSONL, Parquet, the manifest and the card."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import datasets
import pyarrow
import pyarrow.parquet
from jinja2 import StrictUndefined, Template

from builder.cross_user import views as cross_user
from builder.dataset import VIEWS, SkillLeak
from skill_runner.hashing import digest

ROOT = Path(__file__).parent.parent
MANIFEST_FORMAT = 1


def write_splits(out: Path) -> None:
    datasets.disable_progress_bars()
    counts = {}
    for name, view in VIEWS.items():
        (out / name).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            builder = SkillLeak(config_name=name, cache_dir=scratch)
            builder.download_and_prepare()
            tables = {split: builder.as_dataset(split=split).to_list() for split in view.splits}
        for split, rows in tables.items():
            lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            (out / name / f"{split}.jsonl").write_bytes(lines.encode())
            table = pyarrow.Table.from_pylist(rows, view.features.arrow_schema)
            pyarrow.parquet.write_table(table, out / name / f"{split}.parquet", compression="zstd")
            counts[f"{name}/{split}"] = len(rows)
    for name, text in cross_user.files().items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(text.encode())
    source = ROOT / "dataset_card"
    card = Template(
        (source / "card.md.jinja").read_text("utf-8"), undefined=StrictUndefined, trim_blocks=True
    )
    parts = {name: (source / name).read_text("utf-8") for name in ("schema.md", "citations.bib")}
    text = card.render(
        views=VIEWS.values(), default=SkillLeak.DEFAULT_CONFIG_NAME, counts=counts, parts=parts
    )
    (out / "README.md").write_bytes(f"{text}\n".encode())
    (out / "LICENSE").write_bytes((source / "LICENSE").read_bytes())
    (out / "manifest.json").write_bytes((json.dumps(manifest(out), indent=2) + "\n").encode())


def manifest(folder: Path) -> dict[str, object]:
    """Each file's hash, and each track's. A track's hash leaves out its Parquet files."""
    files: dict[str, str] = {}
    tracks: dict[str, list[str]] = {}
    for view in VIEWS.values():
        for split in view.splits:
            for name in (f"{view.name}/{split}.jsonl", f"{view.name}/{split}.parquet"):
                files[name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
            tracks.setdefault(view.track, []).append(files[f"{view.name}/{split}.jsonl"])
    for name in cross_user.FILES:
        files[name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
        tracks[cross_user.TRACK].append(files[name])
    hashes = {track: digest(parts) for track, parts in tracks.items()}
    return {"format": MANIFEST_FORMAT, "tracks": hashes, "files": files}
