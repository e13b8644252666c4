"""Reads rows from JSONL, JSON, CSV, Parquet or a workbook, and says where each one stood."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from pydantic import BaseModel, ValidationError

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.archives import ZIP_STARTS
from skill_runner.inputs.json_rows import Located, json_rows
from skill_runner.inputs.workbooks import CellError, read_sheets

Row = TypeVar("Row", bound=BaseModel)

MAX_FILE_BYTES = 2**30
_MAX_TITLE_LINES = 50
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r'[\s\[]*\{\s*"')
TABLE_SUFFIXES = (*_JSON_SUFFIXES, ".csv", ".tsv", ".parquet")


class OtherData(SkillLeakError):
    """The file is sound, as far as can be told, but is not of the kind that was asked for."""


def read_rows(path: Path, model: type[Row]) -> list[Row]:
    """Column names match in any letter case. Blank rows are skipped."""
    rows = []
    with opened(path) as file:
        _limit(path, path.stat().st_size)
        is_zip = file.read(4).startswith(ZIP_STARTS)
        file.seek(0)
        located = (
            _workbook(path, file, model) if is_zip else located_rows(path, file, _required(model))
        )
        for place, cells in located:
            with naming_faults(path, place):
                if not isinstance(cells, dict):
                    raise ValueError(f"a row must be an object with {', '.join(_required(model))}")
                if not is_blank(cells):
                    rows.append(model.model_validate(named(cells.items())))
    if not rows:
        raise SkillLeakError(f"{path} has no rows.")
    return rows


def _required(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.is_required()]


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise SkillLeakError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def naming_faults(path: Path, place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SkillLeakError(f"{path}, {place}: {describe(error)}.") from None


def describe(error: ValueError) -> str:
    """The first fault, without the input, which may be private."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    where, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    if first["type"] == "missing":
        return f"the column {where!r} is missing"
    return f"{where}: {message}" if where else message


def named(cells: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    pairs = [(name.strip().casefold(), value) for name, value in cells if name.strip()]
    if twice := [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]:
        raise ValueError(f"the column {twice[0]!r} occurs twice")
    return {name: value.strip() if isinstance(value, str) else value for name, value in pairs}


def is_blank(row: Any) -> bool:
    return isinstance(row, dict) and all(
        value is None or (isinstance(value, str) and not value.strip())
        for name, value in row.items()
        if name.strip()
    )


def located_rows(
    path: Path,
    file: IO[bytes],
    required: list[str],
    is_part: Callable[[Any], bool] | None = None,
) -> Located:
    """JSON is streamed. The other formats are read whole. `required` finds a CSV file's header."""
    file = io.BufferedReader(cast(io.RawIOBase, file))
    head = file.peek()
    encoding, suffix = json.detect_encoding(head), path.suffix.lower()
    start = head.decode(encoding, errors="replace")
    fault = SkillLeakError if suffix in TABLE_SUFFIXES else OtherData
    if not head:  # as a failed download leaves it
        raise fault(f"{path} is empty.")
    if head.startswith(b"PAR1"):
        return _parquet(path, _whole(path, file))
    if head.startswith(ZIP_STARTS):
        raise OtherData(f"{path} is a workbook or a zip. Save it as CSV, JSONL or Parquet.")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise OtherData(f"{path} is an old Office file, or has a password. Save it as CSV.")
    if head.startswith(b"\x1f\x8b"):
        raise SkillLeakError(f"{path} is packed with gzip. Unpack it first.")
    if suffix in _JSON_SUFFIXES or JSON_START.match(start):
        return json_rows(str(path), file, encoding, is_part)
    if "\0" in start and suffix not in TABLE_SUFFIXES:
        raise OtherData(f"{path} is not CSV, JSON or Parquet.")
    data = _whole(path, file)
    try:
        return _csv(path, data.decode(encoding), required)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise fault(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None


def _whole(path: Path, file: IO[bytes]) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    _limit(path, len(data))
    return data


def _limit(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SkillLeakError(f"{path} is over the limit of 1 GiB. Split it by user.")


def _parquet(path: Path, data: bytes) -> Located:
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise SkillLeakError(f"{path} is a damaged Parquet file: {error}") from None
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def _workbook(path: Path, file: IO[bytes], model: type[BaseModel]) -> Located:
    """Give the rows of every sheet that has the header. Any other sheet is taken for notes."""
    missing = required = _required(model)
    for title, rows in read_sheets(path, file).items():
        header = None
        for number, cells in enumerate(rows, 1):
            names = ["" if cell is None else str(cell).strip().casefold() for cell in cells]
            lacking = [name for name in required if name not in names]
            place = f"sheet {title!r}, row {number}"
            if not lacking:
                header, missing = names, []
            elif header:
                with naming_faults(path, place):
                    row = named(_read_cells(zip(header, cells, strict=True), model))
                yield place, row
            else:
                missing = min(missing, lacking, key=len)
    if missing:
        raise _no_header(path, missing, required)


def _read_cells(
    cells: Iterable[tuple[str, Any]], model: type[BaseModel]
) -> Iterator[tuple[str, Any]]:
    for name, value in cells:
        if name in model.model_fields:
            if isinstance(value, CellError):
                raise ValueError(f"{name} holds the error {value}")
            yield name, "" if value is None else value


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
                yield place, named(zip(header, cells + [""] * len(header), strict=False))
            place = f"line {skipped + reader.line_num + 1}"
    except (csv.Error, ValueError) as error:
        raise SkillLeakError(f"{path}, {place}: {error}.") from None


def has_header(start: str, required: list[str]) -> bool:
    """Whether text opens as a CSV file with these columns."""
    lines = start.casefold().splitlines()[:_MAX_TITLE_LINES]
    try:
        _header(Path(), [line for line in lines if required[-1] in line], required)
    except OtherData:
        return False
    return True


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
    raise _no_header(path, missing, required)


def _no_header(path: Path, missing: list[str], required: list[str]) -> OtherData:
    return OtherData(
        f"{path}: the column {missing[0]!r} is missing. The header needs {', '.join(required)}."
    )
