"""Lays a persona run's results out as tables of text, for the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from skill_runner.persona.records import PROFILE
from skill_runner.runs.results import Results, Row
from skill_runner.runs.terminal import figure, print_line, print_table

HEADINGS = ("", "Own Skill", "No Skill", "Wrong person", "Excess", "Ceiling", "Users", "Unscored")
LEGEND = (
    "Percent, with 95% intervals over users. Excess is own minus wrong person. "
    "Ceiling is the excess of a Skill that copies the profile. A dash is undefined."
)
_CONDITIONS = ("own", "no_skill", "wrong_person", "excess")
_THRESHOLDS = ("similarity", "min_gap", "min_oracle")

Rows = dict[tuple[str, str, str], Row]  # by label, dimension and condition


@dataclass
class Table:
    title: str
    lines: list[tuple[bool, list[str]]]  # whether the line is a metric's total, and its cells
    notes: list[str]


def tables(results: Results) -> Iterator[Table]:
    """One table for each arm."""
    arms: dict[str, Rows] = {}
    ceilings: Rows = {}
    for row in results.rows:
        varied = [
            f"{name.title()}: {v}." for name, v in row.slice.items() if name not in _THRESHOLDS
        ]
        title = " ".join([f"Distiller: {row.method}. Defense: {row.defense}.", *varied])
        moved = [f"{name} {value}" for name, value in row.slice.items() if name in _THRESHOLDS]
        if not moved or row.dimension == "all":
            rows = ceilings if row.method == PROFILE.method else arms.setdefault(title, {})
            rows[", ".join([row.metric, *moved]), row.dimension, row.condition] = row
    return (_table(title, rows, ceilings) for title, rows in arms.items())


def _table(title: str, rows: Rows, ceilings: Rows) -> Table:
    table = Table(title, [], [])
    for (label, dimension, condition), own in rows.items():
        total = dimension == "all"
        divided = len({key[1] for key in rows if key[0] == label}) > 2
        if condition == "own" and (total or divided):
            shown = [rows.get((label, dimension, each)) for each in _CONDITIONS]
            figures = map(figure, [*shown, ceilings.get((label, dimension, "excess"))])
            unscored = sum(row.unscored for row in shown[:3] if row)
            cells = [label if total else dimension, *figures, str(own.n), str(unscored)]
            table.lines.append((total, cells))
            if total and own.skipped and label == own.metric:
                table.notes.append(
                    f"{label}: in {own.skipped} cells the true profile itself brought out too few "
                    "markers. They count as zero in the total, and not at all in a category."
                )
    return table


def print_results(results: Results) -> None:
    for table in tables(results):
        lines = ([("" if total else "  ") + name, *rest] for total, (name, *rest) in table.lines)
        print_table(table.title, HEADINGS, lines)
        for note in table.notes:
            print_line(note)
    for note in (LEGEND, *results.notes):
        print_line(note)
