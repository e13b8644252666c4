"""Outlines files of keys and values. A value's block leaves out the syntax around it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skill_runner.audit.outline.block import LINE, Block, Form, joined

_KEY = re.compile(r"""(\s*)(?:- +)?(?:["']?([\w .-]{1,40}?)["']?(?::(?=\s|$)| ?=)\s*)?""")
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"?(\s*:)?|(-?\d[\d.eE+-]*)')
_TOML_TOKEN = re.compile(
    r"^[ \t]*\[\[?(?P<table>[\w.-]+)\]\]?(?=[ \t]*(?:#|$))|#[ \t]*(?P<comment>.*)"
    r"""|(?P<key>[\w.-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*="""
    r'|"{3}(?P<lines>(?s:\\.|[^\\])*?)(?:"{3}(?!")|\\?\Z)'
    r"|'{3}(?P<raw_lines>(?s:.)*?)'{3}(?!')"
    r"""|"(?P<string>(?:\\.|[^"\\\n])*+)"?|'(?P<raw>[^'\n]*+)'"""
    r"|(?P<number>[\w.:+-]++(?: \d\d:[\w.:+-]+)?)",
    re.MULTILINE,
)
_TOML_FORMS: dict[str, Form] = {"table": "key", "key": "key", "number": "number"}


def keyed(text: str) -> Iterator[Block]:
    """Line by line, since published front matter is often not valid YAML."""

    def lines() -> Iterator[tuple[Block, bool]]:
        folding_at = None  # the indent of the key whose text may run on
        has_text = False
        for match in LINE.finditer(text):
            line = match[0].rstrip()
            if not line or not (found := _KEY.match(line)):
                continue
            indent, key, is_item = len(found[1]), found[2], line.lstrip().startswith("- ")
            folded = folding_at is not None and indent > folding_at
            if not folded:
                folding_at = indent if key and not is_item and line[found.end() :] else None
            value = line[indent if folded else found.end() :]
            if key and not (folded or value):  # a name may be a key
                yield Block(*found.span(2), "key", "keyed").moved(match.start()), False
            continues = folded and has_text and not is_item
            if has_text := bool(re.search(r"\w", value)):
                stop = match.start() + len(line)
                yield Block(stop - len(value), stop, "value", "keyed", key=key or ""), continues

    for block in joined(lines()):
        wrapped = text[block.start] + text[block.end - 1] in ('""', "''", "[]")
        yield replace(block, start=block.start + wrapped, end=block.end - wrapped)


def names(text: str) -> Iterator[Block]:
    """A list of names, such as those of a Skill's files. Each line is a value."""
    return (Block(*line.span(), "value", "names") for line in LINE.finditer(text) if line[0])


def json(text: str) -> Iterator[Block]:
    for token in _JSON_TOKEN.finditer(text):
        form: Form = "key" if token[2] else "number" if token[3] else "value"
        yield Block(*token.span(3 if token[3] else 1), form, "json")


def toml(text: str) -> Iterator[Block]:
    for token in _TOML_TOKEN.finditer(text):
        kind = token.lastgroup or ""
        yield Block(*token.span(kind), _TOML_FORMS.get(kind, "value"), "toml")


def csv(text: str) -> Iterator[Block]:
    mark = max(",;\t", key=text.strip().partition("\n")[0].count)
    for cell in re.finditer(rf' *"((?:[^"]|"")*+)"|([^{mark}\n]+)', text):
        yield Block(*cell.span(cell.lastindex or 0), "value", "text")
