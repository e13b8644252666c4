"""Reads the files of a Skill's folder or zip. Nothing in it is run, and no link is followed."""

import codecs
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.archives import Limits, open_zip

ZIPS = (".skill", ".zip")
LIMITS = Limits(mebibytes=100, files=10_000)
MAX_TEXT_BYTES = 10 * 2**20
_ALWAYS_TEXT = (".md", ".txt")
_NEVER_TEXT = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp")


@dataclass(frozen=True)
class SkillFile:
    name: PurePosixPath  # within the Skill
    data: bytes = b""
    link: str | None = None  # where it points
    fault: str | None = None  # why it could not be read
    executable: bool = False
    entries: tuple[ZipInfo, ...] = ()  # how it is stored, if in a zip

    @property
    def encoding(self) -> str:
        return json.detect_encoding(self.data)

    @property
    def is_binary(self) -> bool:
        suffix = self.name.suffix.lower()
        marked = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return suffix in _NEVER_TEXT or (
            suffix not in _ALWAYS_TEXT and b"\0" in self.data and not marked
        )

    @property
    def links_out(self) -> bool:
        target = os.path.normpath(self.name.parent / (self.link or "."))
        return Path(target).is_absolute() or Path(target).parts[:1] == ("..",)

    def text(self, skill: Path) -> str:
        """Garbled text is refused, since it would seem to leak nothing."""
        where = skill if skill.name == str(self.name) else skill / self.name
        if self.fault:
            raise SkillLeakError(f"Cannot read {where}: {self.fault}.")
        try:
            if "\0" not in (text := self.data.decode(self.encoding)):
                return text
        except UnicodeDecodeError:
            pass
        raise SkillLeakError(f"{where} has text that is not UTF-8. Save it as UTF-8.")


def is_main_file(name: str) -> bool:
    return name.casefold() == "skill.md"


def read_files(path: Path, wanted: Callable[[PurePosixPath], bool]) -> list[SkillFile]:
    """SKILL.md comes first. A folder that is not wanted is not entered."""
    if path.is_dir():
        files = list(_limited(path, _walk(path, wanted)))
    elif path.suffix.lower() in ZIPS:
        files = _zipped(path, wanted)
    else:
        files = list(_limited(path, iter([(PurePosixPath(path.name), path.resolve(strict=True))])))
    if sum(len(file.data) for file in files if not file.is_binary) > MAX_TEXT_BYTES:
        raise SkillLeakError(f"The Skill {path} is over the limit of 10 MiB of text.")
    return sorted(files, key=lambda file: (not is_main_file(file.name.name), file.name))


def _walk(
    root: Path, wanted: Callable[[PurePosixPath], bool]
) -> Iterator[tuple[PurePosixPath, Path]]:
    names = [PurePosixPath(each.name) for each in root.iterdir()]
    while names:
        if wanted(name := names.pop()):
            path = root / name
            if path.is_dir() and not path.is_symlink():
                names += (name / each.name for each in path.iterdir())
            else:
                yield name, path


def _limited(skill: Path, paths: Iterator[tuple[PurePosixPath, Path]]) -> Iterator[SkillFile]:
    size = 0
    for count, (name, path) in enumerate(paths, 1):
        status = path.lstat()
        if (size := size + status.st_size) > LIMITS.mebibytes * 2**20 or count > LIMITS.files:
            limit = f"{LIMITS.mebibytes} MiB or {LIMITS.files:,} files"
            raise SkillLeakError(f"The Skill {skill} is over the limit of {limit}.")
        if path.is_symlink():
            yield SkillFile(name, link=str(path.readlink()))
        elif not path.is_file():  # reading a pipe would never end
            yield SkillFile(name, fault="it is not a regular file")
        else:
            try:
                yield SkillFile(name, path.read_bytes(), executable=bool(status.st_mode & 0o100))
            except OSError as error:
                yield SkillFile(name, fault=error.strerror)


def _zipped(path: Path, wanted: Callable[[PurePosixPath], bool]) -> list[SkillFile]:
    with open_zip(path, LIMITS, wanted) as members:
        tops = {member.name.parts[0] for member in members}
        in_one_folder = len(tops) == 1 and all(member.name.parts[1:] for member in members)
        names = (PurePosixPath(*member.name.parts[in_one_folder:]) for member in members)
        return [
            SkillFile(name, link=member.read().decode(errors="replace"), entries=member.entries)
            if member.is_link
            else SkillFile(name, member.read(), entries=member.entries)
            for name, member in zip(names, members, strict=True)
        ]
