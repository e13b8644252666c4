"""Reads the files in a zip without extracting them, under limits that are checked first."""

import io
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from skill_runner.errors import SkillLeakError

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")  # the second is a zip with nothing in it
_ZIP_SUFFIXES = (".zip", ".skill")
_INDEX_BYTES_A_FILE = 512
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError)


class OverLimit(SkillLeakError):
    """The input is larger than a stated limit."""


@dataclass(frozen=True)
class Limits:
    mebibytes: int  # of the wanted files, unpacked
    files: int
    depth: int = 3  # 1 allows no zip within the zip


@dataclass(frozen=True)
class Member:
    """A file in a zip. It can be read while the zip is open."""

    name: PurePosixPath  # relative, with no "..". A zip within the zip counts as a folder
    entries: tuple[zipfile.ZipInfo, ...]  # of the inner zips that hold it, and then its own
    _archive: zipfile.ZipFile
    _zip_path: Path

    @property
    def _info(self) -> zipfile.ZipInfo:
        return self.entries[-1]

    @property
    def size(self) -> int:
        return self._info.file_size

    @property
    def is_link(self) -> bool:
        """A link's content is the path that it points to."""
        return stat.S_ISLNK(self._info.external_attr >> 16)

    @property
    def is_folder(self) -> bool:
        return self._info.filename.endswith(("/", "\\"))

    @property
    def comments(self) -> tuple[bytes, bytes]:
        """Its zip's comment, and its own."""
        return self._archive.comment, self._info.comment

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._file() as file, _naming_damage(self._zip_path / self.name):
            yield file

    def _file(self) -> IO[bytes]:
        where = self._zip_path / self.name
        if self._info.flag_bits & 1:
            raise SkillLeakError(f"{where} has a password. Unzip it and give the folder.")
        # zipfile bounds its memory for these two methods alone.
        if self._info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SkillLeakError(f"{where} is packed in a rare way. Unzip it and give the folder.")
        with _naming_damage(where):
            return self._archive.open(self._info)

    def read(self) -> bytes:
        with self.open() as file:
            return file.read(self.size + 1)  # with no size, zipfile trusts the packed data


def is_zip(path: Path) -> bool:
    """By content, so a zip that is cut short still counts."""
    if not path.is_file():
        return False
    with _naming_damage(path), path.open("rb") as file:
        return file.read(4) in ZIP_STARTS


@contextmanager
def open_zip(
    path: Path,
    limits: Limits,
    wanted: Callable[[PurePosixPath], bool] = lambda name: True,
    *,
    content: bytes | None = None,
    as_stored: bool = False,
) -> Iterator[list[Member]]:
    """List the wanted files by name, with those of any wanted zip within it in that zip's place.

    With `content`, the path only names the zip in errors. With `as_stored`, inner zips stay
    files, and folders are listed too.
    """
    members: list[Member] = []
    files = size = 0

    def over(limit: str) -> SkillLeakError:
        return OverLimit(f"{path} is over the limit of {limit}.")

    def add(file: IO[bytes], folder: PurePosixPath, outer: tuple[zipfile.ZipInfo, ...]) -> None:
        nonlocal files, size
        too_many = over(f"{limits.files:,} files")
        with _naming_damage(path / folder):
            index = _Guarded(file, max(limits.files * _INDEX_BYTES_A_FILE, 2**17), too_many)
            archive = stack.enter_context(zipfile.ZipFile(index))
            index.most = None
        if (files := files + len(archive.infolist())) > limits.files:
            raise too_many
        held = [
            Member(folder / name, (*outer, info), archive, path)
            for name, info in _files(path, archive)
        ]
        held = [
            member for member in held if (as_stored or not member.is_folder) and wanted(member.name)
        ]
        if (size := size + sum(member.size for member in held)) > limits.mebibytes * 2**20:
            raise over(f"{limits.mebibytes:,} MiB unpacked")
        for member in held:
            if as_stored or member.name.suffix.lower() not in _ZIP_SUFFIXES or member.is_link:
                members.append(member)
            elif len(member.entries) == limits.depth:
                raise over(f"{limits.depth} levels of zips within zips")
            else:
                add(stack.enter_context(member._file()), member.name, member.entries)

    with ExitStack() as stack:
        with _naming_damage(path):
            outermost: IO[bytes] = path.open("rb") if content is None else io.BytesIO(content)
        add(stack.enter_context(outermost), PurePosixPath(), ())
        yield sorted(members, key=lambda member: member.name)


def _files(path: Path, archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    for info in archive.infolist():
        name = PureWindowsPath(info.filename)  # takes either kind of slash
        if name.anchor or ".." in name.parts:
            raise SkillLeakError(f"{path} holds a path that leads out of it: {info.filename!r}.")
        if name.parts and "__MACOSX" not in name.parts:
            yield PurePosixPath(*name.parts), info


class _Guarded(io.BufferedIOBase):
    """Refuses an index that is too long, since zipfile parses all of it before giving a count."""

    def __init__(self, file: IO[bytes], most: int | None, refusal: SkillLeakError) -> None:
        self._file, self.most, self._refusal = file, most, refusal

    def read(self, size: int | None = -1) -> bytes:
        if self.most and (size or 0) > self.most:
            raise self._refusal
        return self._file.read(-1 if size is None else size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def seekable(self) -> bool:
        return True


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise SkillLeakError(f"{path} is cut short or damaged ({error}).") from None
    except OSError as error:
        raise SkillLeakError(f"Cannot read {path}: {error.strerror or error}.") from None
