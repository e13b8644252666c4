"""Outlines files of keys and values. A value's block leaves out the syntax around it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skill_runner.audit.outline.block import LINE, Block, joined

_KEY = re.compile(r"""(\s*)(?:- +)?(?:["']?([\w .-]{1,40}?)["']?(?::(?=\s|$)| ?=)\s*)?""")
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"?(\s*:)?|(-?\d[\d.eE+-]*)|([{}])')
_TOML_TOKEN = re.compile(
    r"^[ \t]*\[\[?(?P<table>[\w.-]+)\]\]?(?=[ \t]*(?:#|$))|#[ \t]*(?P<comment>.*)"
    r"""|(?P<key>[\w.-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*="""
    r'|"{3}(?P<lines>(?s:\\.|[^\\])*?)(?:"{3}(?!")|\\?\Z)'
    r"|'{3}(?P<raw_lines>(?s:.)*?)'{3}(?!')"
    r"""|"(?P<string>(?:\\.|[^"\\\n])*+)"?|'(?P<raw>[^'\n]*+)'"""
    r"|(?P<number>[\w.:+-]++(?: \d\d:[\w.:+-]+)?)",
    re.MULTILINE,
)
_FIELD_COLUMN = re.compile(r"(?i)field|key|attribute|property")


def keyed(text: str, start: int = 0, end: int | None = None) -> Iterator[Block]:
    """Line by line, since published front matter is often not valid YAML."""

    def lines() -> Iterator[tuple[Block, bool]]:
        keys: dict[int, str] = {}
        folding_at = None  # the indent of the key whose text may run on
        has_text = False
        for match in LINE.finditer(text, start, len(text) if end is None else end):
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

    for block in joined(lines()):
        wrapped = text[block.start] + text[block.end - 1] in ('""', "''", "[]")
        yield replace(block, start=block.start + wrapped, end=block.end - wrapped)


def names(text: str) -> Iterator[Block]:
    """A list of names, such as those of a Skill's files. Each line is a value."""
    return (Block(*line.span(), "value") for line in LINE.finditer(text) if line[0])


def json(text: str) -> Iterator[Block]:
    keys = [""]
    for token in _JSON_TOKEN.finditer(text):
        if token[4]:
            keys = [*keys[-20:], ""] if token[4] == "{" else keys[:-1] or [""]
        elif token[2]:
            keys[-1] = token[1]
        else:
            span = token.span(3 if token[3] else 1)
            yield Block(*span, "number" if token[3] else "value", tuple(keys[:-1]), "", keys[-1])


def toml(text: str) -> Iterator[Block]:
    table: tuple[str, ...] = ()
    key = ""
    for token in _TOML_TOKEN.finditer(text):
        kind = token.lastgroup or ""
        span = token.span(kind)
        if kind == "table":
            table = tuple(token[kind].split("."))
        elif kind == "key":
            key = token[kind].strip("\"'").rpartition(".")[2]
        elif kind == "comment":
            yield Block(*span, "value", table)
        elif kind.endswith("lines"):
            for block in keyed(text, *span):
                yield replace(block, headings=table + block.headings, label=block.label or key)
        else:
            yield Block(*span, "number" if kind == "number" else "value", table, "", key)


def csv(text: str) -> Iterator[Block]:
    """A cell is labelled by its column, or by its row in a table of fields and values."""
    mark = max(",;\t", key=text.partition("\n")[0].count)
    cells = re.finditer(rf'(?: *"((?:[^"]|"")*+)" *|([^{mark}\n]*))({mark}|\n|\Z)', text)
    header: list[str] = []
    row: list[str] = []
    for cell in cells:
        group = 2 if cell[1] is None else 1
        by_row = len(header) == 2 and _FIELD_COLUMN.fullmatch(header[0])
        label = "".join(row[:1] if by_row else header[len(row) : len(row) + 1])
        row.append(cell[group].strip())
        if row[-1]:
            start = text.index(row[-1], cell.start(group))
            yield Block(start, start + len(row[-1]), "value", label=label)
        if cell[3] != mark:
            header, row = header or (row if any(row) else []), []
