"""The bundle's own format: its manifest, and the files that it may hold."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.runs.folder import BUNDLE, RunFolder
from skill_runner.runs.results import FORMAT

_MAX_BYTES, _MAX_FILES = 2**30, 100_000
# A submitter's own notes, and what file managers leave behind.
_IGNORED = {"README.md", ".DS_Store", "Thumbs.db", "desktop.ini"}


class BundleManifest(BaseModel):
    """What bundle.json holds."""

    format: int = FORMAT  # that of its results
    dataset: str  # the Hub id that the model's metadata cites
    outside_skills: bool = False  # it has Skills made elsewhere, on the submitter's word
    files: dict[str, str] = {}


def read_manifest(folder: RunFolder) -> BundleManifest:
    """Read bundle.json, or raise a `SkillLeakError` if it is damaged or of a later format."""
    manifest = folder.read_one(BUNDLE, BundleManifest)
    folder.require_format(manifest.format, FORMAT)
    return manifest


def fingerprint(data: bytes) -> str:
    """Hash a file, whatever git has made of its line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def write_files(out: Path, files: Mapping[str, bytes]) -> None:
    """Write files that are to be published, and so need no private permissions."""
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)


def files_in(path: Path) -> list[str]:
    """List the files under a folder.

    Raises:
        SkillLeakError: If it is too large, or holds a link or a device, which could lead out of it.
    """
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
    """Give the run or bundle at a path, or else each folder directly under it."""
    if not path.is_dir():
        raise SkillLeakError(f"{path} is not a folder.")
    if any((path / name).exists() for name in ("run.json", "results.json", BUNDLE)):
        yield path
    else:
        yield from sorted(each for each in path.glob("[!.]*") if each.is_dir())
