"""Reads the cells of an Excel workbook."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from skill_runner.errors import SkillLeakError

_MOST_BYTES = 64 * 2**20  # unpacked
_MOST_CELLS = 5_000_000
_ADVICE = "Save it as CSV, JSONL or Parquet."


def read_sheets(path: Path, file: IO[bytes]) -> dict[str, list[list[Any]]]:
    """Give each visible sheet's rows, with a formula's value, and a merged cell's in all of it.

    Raises:
        SkillLeakError: If it is no workbook, or is damaged or too large.
    """
    import openpyxl

    try:
        if sum(each.file_size for each in zipfile.ZipFile(file).infolist()) > _MOST_BYTES:
            raise SkillLeakError(f"{path} unpacks to over 64 MiB. {_ADVICE}")
        with warnings.catch_warnings(action="ignore"):  # of styles and features that it drops
            book = openpyxl.load_workbook(file, data_only=True, keep_links=False)
    except SkillLeakError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise SkillLeakError(f"{path} is not an .xlsx workbook, or is damaged. {_ADVICE}") from None
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if sum(sheet.max_row * sheet.max_column for sheet in sheets) > _MOST_CELLS:
        raise SkillLeakError(f"{path} spans over {_MOST_CELLS:,} cells. {_ADVICE}")
    return {sheet.title: list(_rows(sheet)) for sheet in sheets}


class CellError(str):
    """A formula's error, such as #N/A."""


def _rows(sheet: Any) -> Iterator[list[Any]]:
    merged = {place: span.start_cell for span in sheet.merged_cells.ranges for place in span.cells}
    for row in sheet.iter_rows():
        yield [_shown(merged.get((cell.row, cell.column), cell)) for cell in row]


def _shown(cell: Any) -> Any:
    """Give a cell's value, as it is shown where its format changes what it says."""
    value, form = cell.value, cell.number_format
    if cell.data_type == "e":
        return CellError(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, datetime.timedelta):
        return str(value)
    if type(value) in (int, float) and form.endswith("%"):
        return f"{100 * value:g}%"
    if type(value) is int and set(form) == {"0"}:
        return str(value).zfill(len(form))
    return value
