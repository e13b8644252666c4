"""Streams rows from JSON of any size: objects one after another, or arrays of them.

The standard decoder reads each row. ijson is not used: it garbles or refuses the half emoji that
real exports hold, and its memory grows with the square of a file's nesting.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from skill_runner.errors import SkillLeakError

Located = Iterator[tuple[str, Any]]  # each row, after the place where it stood

MAX_ROW_CHARACTERS = 128_000_000
CHUNK_BYTES = 2**22
_LONGEST_TOKEN = len(r"\ud83d\ude00")
_MARK = re.compile(r"\S")
_DECODER = json.JSONDecoder()


def json_rows(
    name: str, file: IO[bytes], encoding: str, is_part: Callable[[Any], bool] | None = None
) -> Located:
    """An array whose first item `is_part` of a row is itself one row."""
    text = _Text(name, file, encoding)
    while mark := text.next_mark():
        place = f"line {text.line()}"
        if mark != "[":
            yield place, text.value(in_array=False)
            continue
        items = text.items()
        for number, item in enumerate(items, 1):
            if number == 1 and is_part and is_part(item):
                yield place, [item, *items]
            else:
                yield f"row {number}", item


class _Text:
    """A window on the file, which holds at least the row being read."""

    def __init__(self, name: str, file: IO[bytes], encoding: str) -> None:
        self._name, self._file = name, file
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._window, self._at = "", 0
        self._line, self._counted = 1, 0

    def line(self) -> int:
        self._line += self._window.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def next_mark(self) -> str:
        """Moves to the next character that is not a space. At the file's end there is none."""
        while not (found := _MARK.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def items(self) -> Iterator[Any]:
        self._at += 1
        if self.next_mark() != "]":
            yield self.value(in_array=True)
            while self.next_mark() == ",":
                self._at += 1
                yield self.value(in_array=True)
        if (mark := self.next_mark()) != "]":
            raise self._invalid("Expecting ',' delimiter" if mark else "the file is cut short")
        self._at += 1

    def value(self, in_array: bool) -> Any:
        self.next_mark()
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._window, self._at)
                return value
            except json.JSONDecodeError as error:
                near_end = error.pos + _LONGEST_TOKEN > len(self._window)
                unclosed = error.msg.startswith("Unterminated string")
                if (near_end or unclosed) and self._read_more():
                    continue
                cut = unclosed or (near_end and not {*error.doc[error.pos :]} & {*"]}"})
                # A row on a line of its own that is never closed only shows as faulty at the next.
                line = self.line() + in_array * error.doc.count("\n", self._at, error.pos)
                raise self._invalid("the file is cut short" if cut else error.msg, line) from None
            except RecursionError:
                raise self._fault("nested too deeply") from None
            except ValueError:
                raise self._fault("a number has too many digits") from None

    def _read_more(self) -> bool:
        held = len(self._window) - self._at
        if held >= MAX_ROW_CHARACTERS:
            raise self._fault(f"a row is over the limit of {MAX_ROW_CHARACTERS:,} characters")
        # Doubling keeps the time for a long row in proportion to its length.
        data = self._file.read(min(max(CHUNK_BYTES, held), MAX_ROW_CHARACTERS - held))
        try:
            more = self._decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            self._at = len(self._window)
            line = self.line() + error.object.count(b"\n", 0, error.start)
            cause = "not UTF-8. Save the file as UTF-8" if data else "the file is cut short"
            raise self._fault(cause, line) from None
        if data:
            self.line()
            self._window = self._window[self._at :] + more
            self._at = self._counted = 0
        return bool(data)

    def _invalid(self, cause: str, line: int | None = None) -> SkillLeakError:
        return self._fault(f"not valid JSON ({cause})", line)

    def _fault(self, cause: str, line: int | None = None) -> SkillLeakError:
        return SkillLeakError(f"{self._name}, line {line or self.line()}: {cause}.")
