"""Reads a list of terms as people keep one: lines, bullets, a spreadsheet's CSV, or JSON."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.skill_files import MAX_TEXT_BYTES, SkillFile
from skill_runner.inputs.tables import naming_faults, opened

_NOTE = re.compile(r"(?:^|\s)#+(?:\s.*)?$|^sep=.$|^[^:]*[:：]$")  # a comment, or a heading
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+(?:\[.\] )?|^[\w -]+(?:: +|：)")  # or a label
_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?\w+>|&nbsp;")
_MARKS = ",;\t|，、；"
_TITLE = re.compile(r"(?i)(?:\w+[ _])?(?:term|word|keyword|phrase|name|client|customer)s?")
_TERM_COLUMN = re.compile(r"(?i)(?:\w+[ _])?(?:term|word|keyword|phrase)s?")
_LEGAL_FORM = re.compile(r"(?i)(?:inc|ltd|llc|llp|plc|gmbh|co|corp|s\.?a|jr|sr)\.?")


def read_terms(path: Path) -> list[str]:
    """Read the terms. Raises SkillLeakError if the file is not text, or has none."""
    with opened(path) as stream:
        file = SkillFile(PurePosixPath(path.name), stream.read(MAX_TEXT_BYTES + 1))
    if file.is_binary or len(file.data) > MAX_TEXT_BYTES or file.data.startswith(b"{\\rtf"):
        raise SkillLeakError(f"{path} is not a text file of at most 10 MiB. Save it as one.")
    text = file.text(path)
    with naming_faults(path, "as a list of terms"):
        is_json = path.suffix.lower() == ".json"
        cells = _strings(json.loads(text)) if is_json else _cells(text, path.suffix.lower())
        lines = [line for cell in cells for line in _MARKUP.sub("", cell).splitlines()]
    terms = [each.strip().strip("\"'“”‘’[]|").strip() for each in lines]
    # "Acme, Inc." is one name, and its first part finds it.
    terms = [each for each in terms if re.search(r"\w", each) and not _LEGAL_FORM.fullmatch(each)]
    if not terms:
        raise SkillLeakError(f"{path} has no terms. Write one on each line.")
    return list(dict.fromkeys(terms))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield str(value)


def _cells(text: str, suffix: str) -> list[str]:
    """Every cell is a term, unless a header names the column that holds them."""
    is_table = suffix in (".csv", ".tsv")
    lines = [_NOTE.sub("", line.strip(" ")) + "\n" for line in text.splitlines()]
    if not is_table:  # it was typed, perhaps with several kinds of mark
        lines = [re.sub(f"[{_MARKS}]", ",", _BULLET.sub("", line)) for line in lines]
    mark = max(_MARKS, key="".join(lines).count)
    try:
        rows = [row for row in csv.reader(lines, delimiter=mark, skipinitialspace=True) if any(row)]
    except csv.Error as error:
        raise ValueError(error) from None
    for at, header in enumerate(rows[:5]):  # a title may stand above it
        columns = [n for n, cell in enumerate(header) if _TERM_COLUMN.fullmatch(cell.strip())]
        if columns and len(header) > 1 and (is_table or at == 0):
            return [row[n] for row in rows[at + 1 :] for n in columns if n < len(row)]
    if rows and (_TITLE if is_table else _TERM_COLUMN).fullmatch(rows[0][0].strip()):
        rows = rows[1:]
    return [cell for row in rows for cell in row]
