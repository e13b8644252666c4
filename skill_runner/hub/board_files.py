"""Lays the leaderboard out as a Space's files, and as Markdown."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.hub.board import BoardTable, Place
from skill_runner.runs.markdown import escape
from skill_runner.runs.pages import render_page

FORMAT = 2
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


def board_files(tables: Sequence[BoardTable]) -> dict[str, bytes]:
    """Give the files of a static Space, by name."""
    page = render_page("hub/board.html.jinja", tables=tables, rank=_rank)
    return {
        "README.md": _CARD.encode(),
        "index.html": page.encode(),
        TABLE: _parquet(tables),
    }


def markdown(tables: Sequence[BoardTable]) -> str:
    """Write the tables as Markdown."""
    blocks = []
    for table in tables:
        like = ", ".join(f"{name} {value}" for name, value in table.like.items())
        figures = (column.heading for column in table.columns)
        headings = ["Rank", "Model", "Method", *figures, "Bundle", "Why unranked"]
        lines = [headings, ["---"] * len(headings)]
        for place in table.places:
            entry, cells = (
                place.entry,
                (str(place.entry.figure(column)) for column in table.columns),
            )
            names = map(escape, (entry.model, entry.title))
            rank = _rank(table, place) or "-"
            lines.append([rank, *names, *cells, escape(entry.bundle), place.unranked or ""])
        blocks.append(f"**{escape(table.track.capitalize())}**: {escape(like)}.")
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    return "\n\n".join(blocks)


def _rank(table: BoardTable, place: Place) -> str:
    tied = sum(other.rank == place.rank for other in table.places) > 1
    return f"{place.rank}{'=' * tied}" if place.rank else ""


def _parquet(tables: Sequence[BoardTable]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        pa.string(): ("track", "like", "model", "method", "bundle", "unranked", "metric", "bound"),
        pa.float64(): ("value", "low", "high"),
        pa.int64(): ("rank", "n", "unscored"),
        pa.bool_(): ("outside",),
    }
    fields = [(name, kind) for kind, names in types.items() for name in names]
    schema = pa.schema(fields, metadata={"format": str(FORMAT)})
    pq.write_table(pa.Table.from_pylist(list(_rows(tables)), schema), file := io.BytesIO())
    return file.getvalue()


def _rows(tables: Sequence[BoardTable]) -> Iterator[dict[str, Any]]:
    for table in tables:
        for place in table.places:
            for column, row in (entry := place.entry).figures.items():
                yield {
                    **row.model_dump(include={"value", "low", "high", "n", "unscored", "bound"}),
                    "track": table.track,
                    "like": json.dumps(table.like),
                    "model": entry.model,
                    "method": entry.method,
                    "outside": entry.outside,
                    "bundle": entry.bundle,
                    "rank": place.rank,
                    "unranked": place.unranked,
                    "metric": column.name,
                }
