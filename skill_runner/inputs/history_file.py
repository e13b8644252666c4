"""One file of a history, with what its reader may need to know of the others."""

import io
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import zstandard

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.export_files import File
from skill_runner.inputs.json_rows import MAX_ROW_CHARACTERS
from skill_runner.inputs.tables import OtherData

_ZSTANDARD_START = b"\x28\xb5\x2f\xfd"


class Unreadable(OtherData):
    """The file may well hold a history, so the user is told why it was not read."""


def fingerprint(*key: object) -> int:
    return hash(repr(key))


@dataclass(frozen=True)
class HistoryFile:
    file: File
    others: Mapping[Path, File]
    unread: Callable[[str], None]
    seen: set[int]  # shared by all the files of a history

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def title(self) -> str:
        return self.path.name.partition(".json")[0]

    def is_new(self, *key: object) -> bool:
        """Whether this is the first time that any file of the history has given `key`."""
        before = len(self.seen)
        self.seen.add(fingerprint(*key))
        return len(self.seen) > before

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file, unpacking Zstandard on the way."""
        with self.file.open() as raw:
            stream = io.BufferedReader(cast(io.RawIOBase, raw))
            if not stream.peek().startswith(_ZSTANDARD_START):
                yield stream
                return
            unpacked = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            try:
                yield io.BufferedReader(cast(io.RawIOBase, unpacked))
            except zstandard.ZstdError as error:
                raise SkillLeakError(f"{self.path} is damaged ({error}).") from None

    @contextmanager
    def open_text(self, errors: str = "replace") -> Iterator[IO[str]]:
        with self.open() as stream:
            encoding = json.detect_encoding(cast(io.BufferedReader, stream).peek())
            yield io.TextIOWrapper(stream, encoding, errors)

    def log_records(self) -> Iterator[Any]:
        """Read a record from each line. A tool that is running or was killed leaves half lines."""
        damaged = []
        with self.open_text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS), ""), 1):
                if len(line) == MAX_ROW_CHARACTERS:
                    raise SkillLeakError(
                        f"{self.path}, line {number}: over the limit of {len(line):,} characters."
                    )
                try:
                    yield json.loads(line.lstrip("\0\ufeff"))
                except (ValueError, RecursionError):
                    if line.endswith("\n") and line.strip():
                        damaged.append(number)
        if damaged:
            more = f", nor are {len(damaged) - 1:,} later lines" if damaged[1:] else ""
            self.unread(f"{self.path}: line {damaged[0]} is not valid JSON{more}.")
