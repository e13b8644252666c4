"""Outlines Markdown, and any other prose."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from markdown_it import MarkdownIt

from skill_runner.audit.outline.block import Block, joined
from skill_runner.audit.outline.structured import keyed

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_MARKERS = re.compile(r"(?:[ \t>]|[-*+•] (?:\[[ xX]\] )?|(?P<step>\d{1,3}(?:[.)] |、))|#{1,6} )*+")
_CELL = re.compile(r"(?:\\\||[^|\s])(?:[ \t]*+(?:\\\||[^|\s]))*+")


def markdown(text: str, fenced: Callable[[str, str], Iterator[Block]]) -> Iterator[Block]:
    """`fenced` outlines what a fence holds, given its language and its text."""
    start = 0
    if front := _FRONT_MATTER.match(text):
        start = front.end()
        yield from (replace(each, format="front").moved(front.start(1)) for each in keyed(front[1]))
    yield from (block.moved(start) for block in joined(_lines(text[start:], fenced)))


def _lines(
    text: str, fenced: Callable[[str, str], Iterator[Block]]
) -> Iterator[tuple[Block, bool]]:
    """The parser says what each line is. One that it passes over is prose, so none is lost."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    opening = {each.map[0]: each for each in _PARSER.parse(text) if each.map and each.tag}
    rows = {at for at, each in opening.items() if each.tag in ("tr", "th", "td")}
    headings: dict[str, str] = {}
    skip_to = paragraph_end = 0
    for at, line in enumerate(lines):
        token, above = opening.get(at), tuple(headings.values())
        markers = _MARKERS.match(line)
        if at < skip_to or not markers or not (content := line[markers.end() :].rstrip()):
            continue
        start = starts[at] + markers.end()
        block = Block(start, start + len(content), "prose", "text", above)
        if token and token.type == "fence":
            skip_to = at + 1 + token.content.count("\n") + (token.content[-1:] not in "\n")
            language, *title = token.info.split(maxsplit=1) or [""]
            if title:
                yield replace(block, start=block.end - len(title[0].rstrip()), form="value"), False
            for inner in fenced(language, text[starts[at + 1] : starts[skip_to]]):
                yield replace(inner, headings=above).moved(starts[at + 1]), False
        elif token and re.fullmatch(r"h\d", token.tag):
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            yield replace(block, form="heading", headings=tuple(headings.values())), False
            headings[token.tag] = content
        elif at in rows or content.startswith("|"):
            for cell in _CELL.finditer(text, block.start, block.end):
                yield Block(*cell.span(), "value", "text", above), False
        else:
            wrapped = not token and at < paragraph_end and _is_wrapped(lines[at - 1], content)
            yield replace(block, form="step") if markers["step"] else block, wrapped
            paragraph_end = token.map[1] if token and token.map else paragraph_end


def _is_wrapped(before: str, line: str) -> bool:
    """A line that ends short, or with its sentence, was ended on purpose."""
    before = before.strip()
    if before.endswith((*".!?:。！？：", "|")) or re.match(r"[*_]*[\w -]{1,30}[*_]*[:：]", line):
        return False
    return len(before) > (30 if line[:1].islower() and not before[:1].islower() else 60)
