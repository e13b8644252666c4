"""Reads the files of a Skill's folder or zip. Nothing in it is run, and no link is followed."""

import codecs
import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.archives import ZIP_STARTS, Limits, Member, OverLimit, open_zip

ZIPS = (".skill", ".zip")
LIMITS = Limits(mebibytes=100, files=10_000)
MAX_TEXT_BYTES = 10 * 2**20
_ALWAYS_TEXT = (".md", ".txt")
_PICTURES_AND_FONTS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".tif", ".tiff"),
    *(".ico", ".icns", ".emf", ".wmf", ".wdp", ".ttf", ".otf", ".ttc", ".woff", ".woff2", ".eot"),
    *(".odttf", ".fntdata"),
)
_COMMENTS = ".zip-comments"

Wanted = Callable[[PurePosixPath], bool]


@dataclass(frozen=True)
class SkillFile:
    name: PurePosixPath  # within the Skill
    data: bytes = b""
    link: str | None = None  # where it points
    fault: str | None = None  # why it could not be read
    executable: bool = False
    entries: tuple[ZipInfo, ...] = ()  # how it is stored, if in a zip
    zip_name: PurePosixPath | None = None  # the file that holds it, in a Skill's folder
    unopened: str | None = None  # why it stays a file, though it is a zip
    is_folder: bool = False  # an empty one, which has only its name to give away
    is_comment: bool = False  # a zip's comments, which are no file of it

    @property
    def encoding(self) -> str:
        return json.detect_encoding(self.data)

    @property
    def is_binary(self) -> bool:
        suffix = self.name.suffix.lower()
        marked = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if self.is_folder or self.is_pdf or self.is_picture_or_font:
            return True
        return suffix not in _ALWAYS_TEXT and b"\0" in self.data and not marked

    @property
    def is_pdf(self) -> bool:
        return self.name.suffix.lower() == ".pdf" or self.data.startswith(b"%PDF-")

    @property
    def is_picture_or_font(self) -> bool:
        """By its suffix, unless it is plainly text or a document under that name."""
        if self.name.suffix.lower() not in _PICTURES_AND_FONTS:
            return False
        start = self.data[:1024].decode(errors="replace")[:256]
        is_text = "\0" not in start and "\ufffd" not in start
        return not (is_text or self.is_pdf or self.data.startswith(ZIP_STARTS))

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


def read_files(path: Path, wanted: Wanted) -> list[SkillFile]:
    """Read a Skill's files, SKILL.md first. A zip within it counts as a folder.

    A folder that is not wanted is not entered.
    """
    stored: Iterable[SkillFile]
    if path.is_dir():
        stored = (_on_disk(path, name, each) for name, each in _walk(path, wanted))
    elif path.suffix.lower() in ZIPS:
        stored = _without_top_folder(_zipped(path, None, wanted))
    else:
        stored = [_on_disk(path, PurePosixPath(path.name), path.resolve(strict=True))]
    files: list[SkillFile] = []
    size = 0
    for file in (inner for each in stored for inner in _unpacked(path, each, wanted)):
        files.append(file)
        _refuse_over_limit(path, size := size + len(file.data), len(files))
    if sum(len(file.data) for file in files if not file.is_binary) > MAX_TEXT_BYTES:
        raise OverLimit(f"The Skill {path} is over the limit of 10 MiB of text.")
    return sorted(files, key=lambda file: (not is_main_file(file.name.name), file.name))


def _refuse_over_limit(skill: Path, size: int, count: int = 1) -> None:
    if size > LIMITS.mebibytes * 2**20 or count > LIMITS.files:
        limit = f"{LIMITS.mebibytes} MiB or {LIMITS.files:,} files"
        raise OverLimit(f"The Skill {skill} is over the limit of {limit}.")


def _walk(root: Path, wanted: Wanted) -> Iterator[tuple[PurePosixPath, Path]]:
    """Yield the files, and the folders that are empty."""
    names = [PurePosixPath(each.name) for each in root.iterdir()]
    while names:
        if wanted(name := names.pop()):
            path = root / name
            if path.is_dir() and not path.is_symlink() and (held := list(path.iterdir())):
                names += (name / each.name for each in held)
            else:
                yield name, path


def _on_disk(skill: Path, name: PurePosixPath, path: Path) -> SkillFile:
    status = path.lstat()
    _refuse_over_limit(skill, status.st_size)
    if path.is_symlink():
        return SkillFile(name, link=str(path.readlink()))
    if path.is_dir():
        return SkillFile(name, is_folder=True)
    if not path.is_file():  # reading a pipe would never end
        return SkillFile(name, fault="it is not a regular file")
    try:
        return SkillFile(name, path.read_bytes(), executable=bool(status.st_mode & 0o100))
    except OSError as error:
        return SkillFile(name, fault=error.strerror)


def _unpacked(skill: Path, file: SkillFile, wanted: Wanted) -> Iterator[SkillFile]:
    """Yield the file itself, or what it holds if it is a zip that opens."""
    if file.name.suffix.lower() not in ZIPS or not file.data.startswith(ZIP_STARTS):
        yield file
        return
    if len(file.entries) == LIMITS.depth:
        raise OverLimit(f"{skill} is over the limit of {LIMITS.depth} levels of zips within zips.")
    try:
        held = _zipped(skill / file.name, file.data, lambda name: wanted(file.name / name))
    except OverLimit:
        raise
    except SkillLeakError as error:
        yield replace(file, unopened=str(error))
        return
    if not held:
        yield replace(file, unopened=f"{skill / file.name} holds no file of a Skill.")
    for each in held:
        inner = replace(
            each,
            name=file.name / each.name,
            entries=file.entries + each.entries,
            zip_name=file.zip_name if file.entries else file.name,
        )
        yield from _unpacked(skill, inner, wanted)


def _zipped(path: Path, content: bytes | None, wanted: Wanted) -> list[SkillFile]:
    with open_zip(path, LIMITS, wanted, content=content, as_stored=True) as members:
        parents = {parent for member in members for parent in member.name.parents}
        files = [_stored(each) for each in members if not (each.is_folder and each.name in parents)]
        comments = dict.fromkeys(text for member in members for text in member.comments if text)
    if comments and wanted(name := PurePosixPath(_COMMENTS)):
        text = b"\n\n".join(comments).decode(errors="replace").replace("\0", " ")
        files.append(SkillFile(name, text.encode(), is_comment=True))
    return files


def _stored(member: Member) -> SkillFile:
    file = SkillFile(member.name, entries=member.entries, is_folder=member.is_folder)
    if member.is_link:
        return replace(file, link=member.read().decode(errors="replace"))
    return file if member.is_folder else replace(file, data=member.read())


def _without_top_folder(files: list[SkillFile]) -> list[SkillFile]:
    names = [file.name for file in files if not file.is_comment]
    if len({name.parts[0] for name in names}) > 1 or not all(name.parts[1:] for name in names):
        return files
    return [
        file if file.is_comment else replace(file, name=PurePosixPath(*file.name.parts[1:]))
        for file in files
    ]
