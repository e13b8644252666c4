"""The bundle's own format: its manifest, and the files that it may hold."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.runs.folder import BUNDLE, RunFolder

FORMAT = 1
_MAX_BYTES, _MAX_FILES = 2**30, 100_000
# A submitter's own notes, and what file managers leave behind.
_IGNORED = {"README.md", ".DS_Store", "Thumbs.db", "desktop.ini"}


class Manifest(BaseModel):
    format: int = FORMAT
    dataset: str  # the Hub id that the model's metadata cites
    files: dict[str, str] = {}


def read_manifest(folder: RunFolder) -> Manifest:
    manifest = folder.read_one(BUNDLE, Manifest)
    if manifest.format != FORMAT:
        raise SkillLeakError(f"{folder.path} has bundle format {manifest.format}, not {FORMAT}.")
    return manifest


def fingerprint(data: bytes) -> str:
    """Git may change a file's line endings, which leaves this as it was."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def write_files(out: Path, files: Mapping[str, bytes]) -> None:
    """For what is to be published, which needs no private permissions."""
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)


def files_in(path: Path) -> list[str]:
    """Refuses a link or a device, through which reading would leave the folder."""
    names, size = [], 0
    for count, file in enumerate(path.rglob("*"), 1):
        if file.is_symlink() or not (file.is_file() or file.is_dir()):
            raise SkillLeakError(f"{file} is a link or a device, and not a plain file.")
        if file.is_file() and file.name not in _IGNORED:
            names.append(file.relative_to(path).as_posix())
            size += file.stat().st_size * (file.name != "cache.sqlite")
        if size > _MAX_BYTES or count > _MAX_FILES:
            raise SkillLeakError(f"{path} holds over 1 GiB, or over {_MAX_FILES:,} files.")
    return sorted(names)


def folders_in(path: Path) -> Iterator[Path]:
    """The run or bundle itself, or else each folder directly under it."""
    if not path.is_dir():
        raise SkillLeakError(f"{path} is not a folder.")
    if any((path / name).exists() for name in ("run.json", "results.json", BUNDLE)):
        yield path
    else:
        yield from sorted(each for each in path.glob("[!.]*") if each.is_dir())
