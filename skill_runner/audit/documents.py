"""A Skill's text file, as sentences that know their place in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from skill_runner.audit.outline import Block, blocks, format_of
from skill_runner.audit.outline.code import INLINE_TAG
from skill_runner.audit.secrets import Secret, find_secrets, starred
from skill_runner.audit.words import pieces, sentence_spans

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")  # in a file's name that is not Unicode
_JSON_ESCAPE = re.compile(r"\\\\|\\u((?!00[0-7]|d[89a-f])[0-9a-f]{4})", re.IGNORECASE)
_SPACING = re.compile(r"(?i)&nbsp;|</?(?:p|br|li|td|div|h[1-6]) ?/?>")
_ESCAPED_SPACING = re.compile(r"(\\\\)|\\[nrt]")
_RUNNING_TEXT = ("prose", "step", "heading")


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence of prose, or else a whole line, such as a table's row or a key with its value."""

    document: "Document"
    block: Block  # its first
    start: int
    end: int

    @property
    def raw(self) -> str:
        """Character for character, with secrets starred and markup blanked."""
        return self.document.wording[self.start : self.end]

    @property
    def text(self) -> str:
        """On one line, without emphasis."""
        return " ".join(self.raw.replace("*", "").split())

    @property
    def place(self) -> str:
        return f"{self.document.name}:{self.document.line(self.start)}"


class Document:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.format = format_of(name, text)
        self.text = _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", text))
        if self.format == "json":  # many programs write Chinese as escapes
            self.text = _JSON_ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else m[0], self.text)

    @cached_property
    def secrets(self) -> list[Secret]:
        return find_secrets(self.text)

    @cached_property
    def shown(self) -> str:
        """The text at the same length, with its secrets starred. All output is cut from this."""
        return starred(self.text, self.secrets)

    @cached_property
    def wording(self) -> str:
        """What is shown, at the same length, with tags as emphasis and escapes as spaces."""
        text = INLINE_TAG.sub(
            lambda tag: tag[0] if "=" in tag[0] else "*" * len(tag[0]), self.shown
        )
        text = _SURROGATE.sub("\ufffd", text)
        text = _SPACING.sub(lambda tag: " " * len(tag[0]), text)
        if self.format in ("json", "toml"):  # elsewhere a backslash may be in a path
            return _ESCAPED_SPACING.sub(lambda escape: escape[1] or "  ", text)
        return text

    @property
    def has_escapes(self) -> bool:
        return self.format in ("json", "toml", "keyed")

    @cached_property
    def blocks(self) -> list[Block]:
        return blocks(self.format, self.text)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(self, block, start, end)
            for block, *whole in self._stretches()
            for start, end in pieces(self.text, *whole)
            if re.search(r"\w", self.text[start:end])
        ]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def sentence_at(self, offset: int) -> Sentence | None:
        return next(iter(self.sentences_within(offset, offset + 1)), None)

    def sentences_within(self, start: int, end: int) -> Sequence[Sentence]:
        return _overlapping(self.sentences, start, end)

    def blocks_within(self, start: int, end: int) -> Sequence[Block]:
        return _overlapping(self.blocks, start, end)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text) + 1]

    def _stretches(self) -> Iterator[tuple[Block, int, int]]:
        """A value means little without its key or its row, so it is read with its whole line."""
        done = 0
        for block in self.blocks:
            if block.form in _RUNNING_TEXT:
                start, end = block.start, block.end
            elif block.end > done:
                start = max(done, self._line_starts[self.line(block.start) - 1])
                end = self._line_starts[self.line(block.end - 1)] - 1
            else:
                continue
            is_prose = block.form in _RUNNING_TEXT or block.format == "front"
            spans = sentence_spans(self.text, start, end) if is_prose else [(start, end)]
            yield from ((block, *span) for span in spans)
            done = end


class _Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_Part = TypeVar("_Part", bound=_Placed)


def _overlapping(parts: Sequence[_Part], start: int, end: int) -> Sequence[_Part]:
    first = bisect_right(parts, start, key=lambda each: each.end)
    return parts[first : bisect_left(parts, end, key=lambda each: each.start)]
