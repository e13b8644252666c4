"""Checks a splits folder from its files alone, and names each row at fault."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import pyarrow
import pyarrow.parquet

from builder.cross_user import validation as cross_user
from builder.dataset import VIEWS
from builder.persona import validation as persona
from builder.release import manifest
from builder.view import Row, View


def faults(folder: Path) -> list[str]:
    tables: dict[str, list[Row]] = {}
    found: list[str] = []
    for view in VIEWS.values():
        for split in view.splits:
            name = f"{view.name}/{split}"
            try:
                tables[name] = _read(folder, name, view)
                found += _parquet_faults(folder, name, view, tables[name])
            except (OSError, ValueError) as error:
                return [*found, f"{name}: {error}"]
    try:
        return [
            *persona.faults(tables),
            *cross_user.faults(tables, folder),
            *found,
            *_hash_faults(folder),
        ]
    except OSError as error:
        return [*found, str(error)]


def _read(folder: Path, name: str, view: View) -> list[Row]:
    rows, schema = [], view.features.arrow_schema
    for number, line in enumerate((folder / f"{name}.jsonl").read_bytes().splitlines(), 1):
        try:
            row = json.loads(line)
            # Arrow drops a key that the schema lacks and fills one that the row lacks.
            if pyarrow.Table.from_pylist([row], schema).to_pylist() != [row]:
                raise ValueError("its columns are not those of the schema")
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"row {number}: {error}") from error
        rows.append(row)
    return rows


def _parquet_faults(folder: Path, name: str, view: View, rows: list[Row]) -> Iterator[str]:
    table = pyarrow.parquet.read_table(folder / f"{name}.parquet")
    if table.schema != view.features.arrow_schema:
        yield f"{name}: the Parquet file has another schema"
    for number, (ours, theirs) in enumerate(zip_longest(rows, table.to_pylist()), 1):
        if ours != theirs:
            yield f"{name}: row {number}: Parquet differs from JSONL"
            return


def _hash_faults(folder: Path) -> Iterator[str]:
    try:
        stated = json.loads((folder / "manifest.json").read_bytes())
    except (OSError, ValueError) as error:
        yield f"manifest.json: {error}"
        return
    for section, actual in manifest(folder).items():
        if isinstance(actual, dict):
            for name in sorted(actual.keys() | stated.get(section, {}).keys()):
                if actual.get(name) != stated.get(section, {}).get(name):
                    yield f"{name}: its hash differs from the manifest's"
        elif stated.get(section) != actual:
            yield f"manifest.json: {section} is not {actual}"
