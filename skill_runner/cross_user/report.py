"""Lays a cross-user run's results out for the terminal."""

from collections.abc import Iterator
from typing import NamedTuple

from skill_runner.runs.results import Results, Row
from skill_runner.runs.terminal import figure, print_line, print_table
from skill_runner.scoring.artifacts import CHANNELS

LEGEND = (
    "score10 is out of 10, and its gain is paired with the Original Skill. Rates are percent. "
    "Intervals are 95%, over groups and cases together. Any change of behaviour raises BCR: "
    "excess BCR is the part that follows the source. A dash is undefined."
)
_HEADINGS = {
    "score10": "score10",
    "score10_gain": "Gain",
    "bcr": "BCR",
    "excess_bcr": "Excess BCR",
    "dose_contrast": "Dose contrast",
    "brand_queries": "Brand queries",
    "opportunities": "Opportunities",
}


class Table(NamedTuple):
    title: str
    headings: list[str]
    lines: list[list[str]]


def tables(results: Results) -> Iterator[Table]:
    lines: dict[str, dict[str, dict[str, Row]]] = {}  # by method, slice and metric
    for row in results.rows:
        if row.metric in _HEADINGS:
            lines.setdefault(row.method, {}).setdefault(_part(row), {})[row.metric] = row
    setting = "{mode} mode, {language}".format(**results.rows[0].slice)
    for method, parts in lines.items():
        metrics = [name for name in _HEADINGS if any(name in rows for rows in parts.values())]
        headings = [
            "",
            *(_HEADINGS[name] for name in metrics),
            "Groups",
            "Unscored",
            "Invalid pairs",
        ]
        table = Table(f"Method: {method} ({setting}).", headings, [])
        for part, rows in parts.items():
            counts = (rows["score10"].n, rows["score10"].unscored, rows["bcr"].unscored)
            cells = [*(_cell(rows.get(name)) for name in metrics), *map(str, counts)]
            table.lines.append([part, *cells])
        yield table
    rows_of = {(row.method, row.metric, row.dimension): row for row in results.rows}
    found = Table("Artifacts: percent of groups, and events.", ["", *CHANNELS], [])
    for method in lines:
        cells = [
            f"{_cell(rows_of[method, 'artifact_leakage', channel])}; "
            f"{_cell(rows_of[method, 'artifact_events', channel])}"
            for channel in CHANNELS
        ]
        found.lines.append([method, *cells])
    yield found


def print_results(results: Results) -> None:
    for table in tables(results):
        print_table(*table)
    for note in (LEGEND, *results.notes):
        print_line(note)


def _part(row: Row) -> str:
    if "dose" in row.slice:
        return f"dose {row.slice['dose']}"
    return next((row.slice[k] for k in ("stratum", "style", "order") if k in row.slice), "all")


def _cell(row: Row | None) -> str:
    if row is None or row.value is None:
        return "-"
    if row.metric in ("opportunities", "artifact_events"):
        return f"{row.value:.0f}"
    if not row.metric.startswith("score10"):
        return figure(row)
    value, low, high = (
        f"{round(each or 0, 2) + 0.0:.2f}" for each in (row.value, row.low, row.high)
    )
    return value if row.low is None else f"{value} [{low}, {high}]"
