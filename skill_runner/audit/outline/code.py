"""Outlines source code, and the text within HTML and XML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skill_runner.audit.outline.block import LINE, Block
from skill_runner.audit.outline.markdown import prose

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//+|/?\*+|--|<!--) +(?=\S)")
INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|mark|small|sub|sup|font|abbr)(?:\s[^<>]*)?>", re.IGNORECASE
)
_TAG = re.compile(
    rf"(?!{INLINE_TAG.pattern})(?:<!--|-->|<!\[CDATA\[|\]\]>|<[!?][^<>]*>"
    r"|<(?P<closes>/?)(?P<name>[a-z][\w:.-]*+)[^<>]*>)",
    re.IGNORECASE,
)
_CODE_TAGS = ("script", "style", "pre")
_DEEPEST = 20  # HTML need not close its elements


def source_code(text: str, start: int = 0, end: int | None = None) -> Iterator[Block]:
    """Its comments are read as text."""
    for match in LINE.finditer(text, start, len(text) if end is None else end):
        comment = _COMMENT.search(match[0])
        split = match.start() + comment.start() if comment else match.end()
        yield Block(match.start(), split, "code")
        if comment:
            stop = match.start() + len(match[0].removesuffix("-->").removesuffix("*/").rstrip())
            yield Block(match.start() + comment.end(), stop, "value")


def markup(text: str) -> Iterator[Block]:
    """An element's text is a value, under the names of the elements that hold it."""
    elements: list[str] = []
    heading, start = "", 0
    for tag in (*_TAG.finditer(text), None):
        end = tag.start() if tag else len(text)
        *outer, element = elements or [""]
        if element in _CODE_TAGS:
            yield from source_code(text, start, end)
        elif content := INLINE_TAG.sub("", text[start:end]).strip():
            is_heading = re.fullmatch(r"h[1-6]", element)
            heading = "" if is_heading else heading
            for block in prose(text, start, end):
                above = (*outer, heading, *block.headings)
                label = block.label or element
                yield replace(block, form="value", headings=above, label=label)
            heading = content if is_heading and element != "h1" else heading
        if not tag:
            return
        yield Block(*tag.span(), "code")
        name, start = (tag["name"] or "").lower(), tag.end()
        if tag["closes"]:
            while name in elements and elements.pop() != name:
                pass
        elif name and not tag[0].endswith("/>"):
            elements = [*elements[-_DEEPEST:], name]
