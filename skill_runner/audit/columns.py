"""Finds the cells under a heading such as "Password", in a Markdown table or in CSV."""

import re
from collections.abc import Iterator

from skill_runner.audit.recognizer import Candidate

_CELLS = {
    "|": re.compile(r"(?:^|\|)((?:\\.|`[^`\s]{1,200}`|[^|])*+)"),
    **{d: re.compile(rf'(?:^|{d})( *"(?:[^"]|"")*+"|[^{d}]*+)') for d in "\t;,"},
}
_HEADING = re.compile(r"""[\s"'*`\ufeff]*+(?:[\w#][\w/#.()-]*+ ?){0,4}+[\s"'*`]*+""")
_RULE = re.compile(r"[ |:]*+-[ |:-]*+\r?$", re.MULTILINE)
_WRAPPED = re.compile(r"""\s*+(\*\*|["'`]|)(?!.*\\")(.*\S)\1\s*""")  # \" is an outer string's


def cells_under(names: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], Candidate]]:
    """Yield each cell whose column's heading ends in one of `names`, with the match of that name.

    A cell comes without its padding and quotes. A table ends at a line without its delimiter.
    """
    delimiter = ""
    columns: dict[int, re.Match[str]] = {}
    for line in re.finditer(r"(?m)^.*", text):
        if not (columns and delimiter in line[0]):
            delimiter, columns = _header(names, line)
            continue
        for index, cell in enumerate(_CELLS[delimiter].finditer(line[0])):
            if index in columns and (inner := _WRAPPED.fullmatch(cell[1])):
                start = line.start() + cell.start(1)
                yield columns[index], Candidate(text, start + inner.start(2), start + inner.end(2))


def _header(names: re.Pattern[str], line: re.Match[str]) -> tuple[str, dict[int, re.Match[str]]]:
    delimiter = next((each for each in _CELLS if each in line[0]), "")
    if delimiter == "|":
        is_header = bool(_RULE.match(line.string, line.end() + 1))
    else:  # prose and code have commas too, but not only short names between them
        is_header = bool(delimiter) and all(map(_HEADING.fullmatch, line[0].split(delimiter)))
    cells = _CELLS[delimiter].findall(line[0]) if is_header else ()
    headings = (re.sub(r"""\(.{0,30}\)|["'*`]""", "", cell).strip() for cell in cells)
    return delimiter, {
        index: name
        for index, heading in enumerate(headings)
        for name in names.finditer(heading)
        if name.end() == len(heading)
    }
