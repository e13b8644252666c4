"""Outlines source code, and HTML and XML."""

import re
from collections.abc import Iterator

from skill_runner.audit.outline.block import LINE, Block

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//+|/?\*+|--|<!--) +(?=\S)")
INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|mark|small|sub|sup|font|abbr)(?:\s[^<>]*)?>", re.IGNORECASE
)
_TAG = re.compile(
    rf"(?!{INLINE_TAG.pattern})(?:<!--|-->|<!\[CDATA\[|\]\]>|<[!?][^<>]*>|</?[a-z][^<>]*>)",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""=\s*(?:"([^"]*)"|'([^']*)')""")
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")


def source_code(text: str) -> Iterator[Block]:
    for line in LINE.finditer(text):
        comment = _COMMENT.search(line[0])
        split = line.start() + comment.start() if comment else line.end()
        yield Block(line.start(), split, "code", "code")
        if comment:
            stop = line.start() + len(line[0].removesuffix("-->").removesuffix("*/").rstrip())
            yield Block(line.start() + comment.end(), stop, "value", "text")


def markup(text: str) -> Iterator[Block]:
    """The text of elements, and the values of attributes."""
    start = 0
    for tag in (*_TAG.finditer(text), None):
        for line in _TRIMMED_LINE.finditer(text, start, tag.start() if tag else len(text)):
            yield Block(*line.span(), "value", "markup")
        if tag:
            start = tag.end()
            for value in _ATTRIBUTE.finditer(text, *tag.span()):
                yield Block(*value.span(value.lastindex or 0), "value", "markup")
