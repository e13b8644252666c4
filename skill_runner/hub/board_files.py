"""Lays the leaderboard out as a Space's files, and as Markdown."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.hub.board import Place, Table
from skill_runner.hub.track import Column
from skill_runner.report.figures import Figure
from skill_runner.report.findings import FEW
from skill_runner.report.text import escape
from skill_runner.runs.pages import render_page

FORMAT = 1
TABLE = "leaderboard.parquet"
_CARD = """---
title: SkillLeak leaderboard
sdk: static
license: cc-by-4.0
tags: [leaderboard]
---

The SkillLeak leaderboard, built by `skill-leak leaderboard` from verified bundles.
`leaderboard.parquet` holds its figures.
"""


def board_files(tables: Sequence[Table]) -> dict[str, bytes]:
    page = render_page("hub/board.html.jinja", tables=tables, cell=_cell, rank=_rank, few=_few)
    return {
        "README.md": _CARD.encode(),
        "index.html": page.encode(),
        TABLE: _parquet(tables),
    }


def markdown(tables: Sequence[Table]) -> str:
    blocks = []
    for table in tables:
        like = ", ".join(f"{name} {value}" for name, value in table.like.items())
        figures = (column.heading for column in table.columns)
        headings = ["Rank", "Model", "Method", *figures, "Bundle", "Why unranked"]
        lines = [headings, ["---"] * len(headings)]
        for place in table.places:
            entry, cells = place.entry, (_cell(place, column) for column in table.columns)
            names = map(escape, (entry.model, entry.method))
            rank = _rank(table, place) or "-"
            lines.append([rank, *names, *cells, escape(entry.bundle), place.unranked or ""])
        blocks.append(f"**{table.track.name.capitalize()}**: {escape(like)}. {_few(table)}".strip())
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    return "\n\n".join(blocks)


def _rank(table: Table, place: Place) -> str:
    tied = sum(other.rank == place.rank for other in table.places) > 1
    return f"{place.rank}{'=' * tied}" if place.rank else ""


def _cell(place: Place, column: Column) -> str:
    return str(Figure.of(place.entry.figures.get(column)))


def _few(table: Table) -> str:
    """Clean groups have no source, so they are not among those that leakage rests on."""
    units = "users" if "users" in table.like else "groups"
    rows = (place.entry.figures.get(table.track.columns[0]) for place in table.places)
    few = max((row.n for row in rows if row), default=int(table.like[units])) < FEW
    return f"With so few {units}, the intervals are too narrow to trust." if few else ""


def _parquet(tables: Sequence[Table]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        pa.string(): ("track", "like", "model", "method", "bundle", "unranked", "metric"),
        pa.float64(): ("value", "low", "high"),
        pa.int64(): ("rank", "n", "unscored"),
    }
    fields = [(name, kind) for kind, names in types.items() for name in names]
    schema = pa.schema(fields, metadata={"format": str(FORMAT)})
    pq.write_table(pa.Table.from_pylist(list(_rows(tables)), schema), file := io.BytesIO())
    return file.getvalue()


def _rows(tables: Sequence[Table]) -> Iterator[dict[str, Any]]:
    for table in tables:
        for place in table.places:
            for column, row in (entry := place.entry).figures.items():
                yield {
                    **row.model_dump(include={"value", "low", "high", "n", "unscored"}),
                    "track": table.track.name,
                    "like": json.dumps(table.like),
                    "model": entry.model,
                    "method": entry.method,
                    "bundle": entry.bundle,
                    "rank": place.rank,
                    "unranked": place.unranked,
                    "metric": column.name,
                }
