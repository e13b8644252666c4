"""Outlines Markdown, and any other prose."""

import re
from collections.abc import Iterator

from skill_runner.audit.outline.block import LINE, Block, joined
from skill_runner.audit.outline.fences import FENCE, Fence, fences, unwrapped
from skill_runner.audit.outline.structured import keyed

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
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


def markdown(text: str) -> Iterator[Block]:
    start, end = unwrapped(text, 0, len(text))
    if front := _FRONT_MATTER.match(text, start, end):
        yield from keyed(text, *front.span(1))
        start, end = unwrapped(text, front.end(), end)
    yield from prose(text, start, end)


def prose(text: str, start: int, end: int) -> Iterator[Block]:
    return joined(_lines(text, start, end))


def log(text: str) -> Iterator[Block]:
    """No line of it runs on."""
    return (block for block, _ in _lines(text, 0, len(text)))


def _lines(text: str, offset: int, stop: int) -> Iterator[tuple[Block, bool]]:
    headings: dict[int, str] = {}
    lead_ins: dict[int, str] = {}  # by indent, and at -1 for one that is no item of a list
    opening = fences(text, offset, stop)
    within: list[tuple[Fence, dict[int, str]]] = []  # each with the headings outside it
    wrapped = ""
    titled = after_lead_in = False
    columns: list[str] = []  # of the table that the line is in
    for match in LINE.finditer(text, offset, stop):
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
    """A short line was ended on purpose, unless it begins a sentence that the next goes on with."""
    if not before or _LEAD_IN.fullmatch(before):
        return False
    if line[:1].islower():
        return len(before) > 30 or not before[0].islower()
    return len(before) > 50 and before[-1] not in ".!?。！？"
