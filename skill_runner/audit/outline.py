"""Splits a file into blocks of text, each with its place and the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from skill_runner.audit.fences import FENCE, Fence, fences, unwrapped

# A value is a table's cell or a key's value: unlike prose, it cannot be left out.
Form = Literal["prose", "heading", "code", "value", "number"]

_PROSE_FILES = ("", ".md", ".markdown", ".mdx", ".mdc", ".txt", ".rst", ".csv", ".tsv", ".html")
_KEYED_FILES = (".yaml", ".yml", ".toml", ".ini", ".cfg")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_MARKER = re.compile(r"\s*(?P<quote>>[> ]*)?(?P<item>(?:[-*+•]|\d{1,3}[.)])\s+|\d{1,3}、)?")
_TABLE_RULE = re.compile(r"\n *\| *:?-+:? *\|")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+")
# A title names a subject, as in "Template engine", unless it is worded as a section.
_SECTION = re.compile(r"(?i)^\w+$|^(?:about|user|my|personal)\b|(?:examples|profile|personas)$")
_LEAD_IN = re.compile(r".{1,100}[:：][*_]*|\*\*[^*]{1,60}\*\*")
_LABEL = re.compile(
    r"(?![*_]*(?:The user|User) (?:is|has) \w)"  # a statement is no label
    r"[*_]{0,3}([\w'’/()-]{1,30}(?: [\w'’/()-]{1,30}){0,3}) ?\*{0,3}"
    r"(?::[*_]{0,3}\s+|：[*_]{0,3}\s*)(?=\S)"
)
_KEY = re.compile(r"""(\s*)(?:- +)?(?:["']?([\w .-]{1,40}?)["']?(?::(?=\s|$)| ?=)\s*)?""")
_COMMENT = re.compile(r"(?:^|\s)(?:#+|//+|/?\*+|--|<!--) +(?=\S)")
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"(\s*:)?|(-?\d[\d.eE+-]*)|([{}])')


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    form: Form
    headings: tuple[str, ...] = ()  # the outermost first, without the title, with a column's
    lead_in: str = ""  # the line that introduces its list, such as "Dislikes:"
    label: str = ""  # its key, its row's first cell, or what stands before its colon
    label_length: int = 0  # how much of the block the label takes up
    quoted: bool = False  # or fenced
    step: bool = False  # in a numbered list


def is_prose(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix.lower() in _PROSE_FILES and path.name != ".env"


def blocks(name: str, text: str) -> Iterator[Block]:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".json", ".jsonl"):
        yield from _json(text)
    elif suffix in _KEYED_FILES:
        yield from _keyed(text, 0, len(text))
    elif not is_prose(name):
        yield from _source_code(text)
    else:
        start, end = unwrapped(text, 0, len(text))
        if front := _FRONT_MATTER.match(text, start, end):
            yield from _keyed(text, *front.span(1))
            start, end = unwrapped(text, front.end(), end)
        yield from _joined(_markdown(text, start, end))


def _joined(lines: Iterator[tuple[Block, bool]]) -> Iterator[Block]:
    """Each line comes with whether it continues the one before, as wrapped text does."""
    held = None
    for block, continues in lines:
        if held and continues:
            held = replace(held, end=block.end)
        else:
            yield from [held] if held else []
            held = block
    yield from [held] if held else []


def _markdown(text: str, offset: int, stop: int) -> Iterator[tuple[Block, bool]]:
    headings: dict[int, str] = {}
    lead_ins: dict[int, str] = {}  # by indent, and at -1 for one that is no item of a list
    opening = fences(text, offset, stop)
    within: list[tuple[Fence, dict[int, str]]] = []  # each with the headings outside it
    wrapped = ""
    titled = after_lead_in = False
    columns: list[str] = []  # of the table that the line is in
    for match in _LINE.finditer(text, offset, stop):
        line, before, wrapped = match[0].rstrip(), wrapped, ""
        start, end = match.start(), match.start() + len(line)
        above, indent = tuple(headings.values()), len(line) - len(line.lstrip())
        quoted = bool(within)
        columns = columns if line.lstrip().startswith("|") else []
        if start in opening:
            within.append((opening[start], headings))
            after_lead_in = False
        elif within and start == within[-1][0].end:
            headings, after_lead_in = within.pop()[1], False
        elif not line:
            continue
        elif within and not within[-1][0].holds_text:
            yield Block(start + indent, end, "code", above, quoted=True), False
        elif FENCE.match(line):
            continue
        elif heading := _HEADING.match(line):
            depth, lead_ins = len(heading[1]), {}
            headings = {level: title for level, title in headings.items() if level < depth}
            above = tuple(headings.values())
            yield Block(start + heading.end(), end, "heading", above, quoted=quoted), False
            title = line[heading.end() :].strip("*_#:： ")
            headings[depth] = title if titled or depth > 1 or _SECTION.search(title) else ""
            titled = True
        elif line[indent] == "|":
            cells = list(re.finditer(r"[^|\s](?:[^|]*[^|\s])?", line))
            for cell in cells:
                column = line.count("|", 0, cell.start())
                under = (*above, *columns[column : column + 1])
                label = cells[0][0].strip("*_:：") if cell is not cells[0] else ""
                span = start + cell.start(), start + cell.end()
                yield (
                    Block(*span, "value", under, lead_ins.get(-1, ""), label, quoted=quoted),
                    False,
                )
            if _TABLE_RULE.match(text, match.end()):
                columns = [each.strip("*_ ") for each in line.split("|")]
        elif marker := _MARKER.match(line):
            content, item = line[marker.end() :], marker["item"] or ""
            labelled, introduces = _LABEL.match(content), bool(_LEAD_IN.fullmatch(content))
            if item:
                lead_ins = {at: each for at, each in lead_ins.items() if at < indent}
            elif introduces or not (marker["quote"] or before or after_lead_in):
                lead_ins = {}
            block = Block(
                start + marker.end(),
                end,
                "prose",
                above,
                lead_ins[max(lead_ins)] if lead_ins else "",
                labelled[1] if labelled else "",
                labelled.end() if labelled else 0,
                quoted=quoted or bool(marker["quote"]),
                step=item[:1].isdigit(),
            )
            yield block, _is_wrapped(before, content) and not item and not labelled
            if introduces:  # "1. The user:" heads the bullets that follow it at any indent
                lead_ins[indent if item and not block.step else -1] = content.strip("*_:： ")
            wrapped, after_lead_in = content, introduces


def _is_wrapped(before: str, line: str) -> bool:
    """A short line before a capital, or before Chinese, was ended on purpose."""
    if not before or _LEAD_IN.fullmatch(before):
        return False
    return line[:1].islower() or (len(before) > 50 and before[-1] not in ".!?。！？")


def _keyed(text: str, start: int, end: int) -> Iterator[Block]:
    """Line by line, since published front matter is often not valid YAML."""

    def lines() -> Iterator[tuple[Block, bool]]:
        keys: dict[int, str] = {}
        folding_at = None  # the indent of the key whose text may run on
        has_text = False
        for match in _LINE.finditer(text, start, end):
            line = match[0].rstrip()
            if not line or not (found := _KEY.match(line)):
                continue
            indent, key, is_item = len(found[1]), found[2], line.lstrip().startswith("- ")
            folded = folding_at is not None and indent > folding_at
            if not folded:
                if key:
                    keys = {at: name for at, name in keys.items() if at < indent} | {indent: key}
                folding_at = indent if key and not is_item and line[found.end() :] else None
            value = line[indent if folded else found.end() :]
            continues = folded and has_text and not is_item
            if has_text := bool(re.search(r"\w", value)):
                *above, label = keys.values() or [""]
                stop = match.start() + len(line)
                yield Block(stop - len(value), stop, "value", tuple(above), "", label), continues

    for block in _joined(lines()):
        wrapped = text[block.start] + text[block.end - 1] in ('""', "''", "[]")
        yield replace(block, start=block.start + wrapped, end=block.end - wrapped)


def _json(text: str) -> Iterator[Block]:
    keys = [""]
    for token in _JSON_TOKEN.finditer(text):
        if token[4]:
            keys = [*keys[-20:], ""] if token[4] == "{" else keys[:-1] or [""]
        elif token[2]:
            keys[-1] = token[1]
        else:
            span = token.span(3 if token[3] else 1)
            yield Block(*span, "number" if token[3] else "value", tuple(keys[:-1]), "", keys[-1])


def _source_code(text: str) -> Iterator[Block]:
    """Its comments are read as text."""
    for match in _LINE.finditer(text):
        comment = _COMMENT.search(match[0])
        split = match.start() + comment.start() if comment else match.end()
        yield Block(match.start(), split, "code")
        if comment:
            stop = match.start() + len(match[0].removesuffix("-->").removesuffix("*/").rstrip())
            yield Block(match.start() + comment.end(), stop, "value")
