"""Reads rows from JSONL, JSON, CSV or Parquet, and says where each one stood."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from skill_runner.errors import SkillLeakError

Row = TypeVar("Row", bound=BaseModel)
Located = Iterator[tuple[str, Any]]

MAX_FILE_BYTES = 2**30
_MAX_TITLE_LINES = 50


def read_rows(path: Path, model: type[Row]) -> list[Row]:
    """Column names match in any letter case. Blank rows are skipped."""
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    rows = []
    for place, cells in _located(path, required):
        try:
            if not isinstance(cells, dict):
                raise ValueError(f"a row must be an object with {', '.join(required)}")
            named = _named(list(cells.items()))
            if any(value not in (None, "") for value in named.values()):
                rows.append(model.model_validate(named))
        except ValueError as error:
            raise SkillLeakError(f"{path}, {place}: {describe(error)}.") from None
    if not rows:
        raise SkillLeakError(f"{path} has no rows.")
    return rows


def describe(error: ValueError) -> str:
    """The first fault, without the input, which may be private."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    where, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    if first["type"] == "missing":
        return f"the column {where!r} is missing"
    return f"{where}: {message}" if where else message


def _named(cells: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    pairs = [(name.strip().casefold(), value) for name, value in cells if name.strip()]
    names = [name for name, _ in pairs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"the column {twice[0]!r} occurs twice")
    return {name: value.strip() if isinstance(value, str) else value for name, value in pairs}


def _located(path: Path, required: list[str]) -> Located:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SkillLeakError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SkillLeakError(f"{path} is over the limit of 1 GiB. Split it by user.")
    if data.startswith(b"PAR1"):
        return _parquet(path, data)
    if data.startswith(b"PK\x03\x04"):
        raise SkillLeakError(f"{path} is a workbook or a zip. Save it as CSV, JSONL or Parquet.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SkillLeakError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None
    if path.suffix.lower() in (".json", ".jsonl") or re.match(r'\s*\[?\s*\{\s*"', text):
        return _json(path, text)
    return _csv(path, text, required)


def _parquet(path: Path, data: bytes) -> Located:
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise SkillLeakError(f"{path} is a damaged Parquet file: {error}") from None
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def _json(path: Path, text: str) -> Located:
    """Objects one after another, or an array of them."""
    decoder, start, line, counted = json.JSONDecoder(), re.compile(r"\S"), 1, 0
    position = 0
    while found := start.search(text, position):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            # A row that is never closed only shows as faulty at the next one.
            line = error.lineno if found[0] == "[" else line
            raise SkillLeakError(f"{path}, line {line}: not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise SkillLeakError(f"{path}, line {line}: nested too deeply.") from None
        if isinstance(value, list):
            yield from ((f"row {number}", row) for number, row in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _csv(path: Path, text: str, required: list[str]) -> Located:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text, newline=None).readlines()
    skipped, delimiter, header = _header(path, lines, required)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    place = f"line {skipped + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(
                    f"more cells than columns; quote any value with {delimiter!r} in it"
                )
            if [cell.strip().casefold() for cell in cells] != header:
                yield place, _named(list(zip(header, cells + [""] * len(header), strict=False)))
            place = f"line {skipped + reader.line_num + 1}"
    except (csv.Error, ValueError) as error:
        raise SkillLeakError(f"{path}, {place}: {error}.") from None


def _header(path: Path, lines: list[str], required: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names every required column: its number, separator and names."""
    missing = required
    for number, line in enumerate(lines[:_MAX_TITLE_LINES], 1):
        try:
            delimiter = csv.Sniffer().sniff(line[:2000], delimiters=",;\t|").delimiter
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        names = [cell.strip().casefold() for cell in cells]
        missing = min(missing, [name for name in required if name not in names], key=len)
        if not missing:
            return number, delimiter, names
    raise SkillLeakError(
        f"{path}: the column {missing[0]!r} is missing. The header needs {', '.join(required)}."
    )
