"""Lays results out as tables of text, for the terminal and for the report."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table as TerminalTable
from rich.text import Text

from skill_runner.persona.records import PROFILE
from skill_runner.progress import printable
from skill_runner.runs.results import Results, Row

HEADINGS = ("", "Own Skill", "No Skill", "Wrong person", "Excess", "Ceiling", "Users", "Unscored")
LEGEND = (
    "Percent, with 95% intervals over users. Excess is own minus wrong person. "
    "Ceiling is the excess of a Skill that copies the profile. A dash is undefined."
)
_CONDITIONS = ("own", "no_skill", "wrong_person", "excess")


@dataclass
class Table:
    title: str
    lines: list[tuple[bool, list[str]]]  # whether the line is a metric's total, and its cells
    notes: list[str]


def figure(row: Row | None) -> str:
    if row is None or row.value is None:
        return "-"
    if row.low is None or row.high is None:
        return _percent(row.value)
    return f"{_percent(row.value)} [{_percent(row.low)}, {_percent(row.high)}]"


def tables(results: Results) -> Iterator[Table]:
    rows = {(r.method, r.defense, r.metric, r.dimension, r.condition): r for r in results.rows}
    for method, defense in dict.fromkeys(key[:2] for key in rows if key[0] != PROFILE):
        table = Table(f"Distiller: {method}. Defense: {defense}.", [], [])
        for own in results.rows:
            if (own.method, own.defense, own.condition) != (method, defense, "own"):
                continue
            shown = [rows.get((method, defense, own.metric, own.dimension, c)) for c in _CONDITIONS]
            ceiling = rows.get((PROFILE, "none", own.metric, own.dimension, "excess"))
            total = own.dimension == "all"
            if total or len({key[3] for key in rows if key[2] == own.metric}) > 2:
                unscored = sum(row.unscored for row in shown[:3] if row)
                cells = [*map(figure, [*shown, ceiling]), str(own.n), str(unscored)]
                table.lines.append((total, [own.metric if total else own.dimension, *cells]))
            if total and own.skipped:
                table.notes.append(
                    f"{own.metric}: in {own.skipped} cells the true profile itself brought out too "
                    "few markers. They count as zero in the total, and not at all in a category."
                )
        yield table


def print_results(results: Results) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    for table in tables(results):
        shown = TerminalTable(
            title=Text(table.title), title_justify="left", box=box.SIMPLE_HEAD, padding=0
        )
        for heading in HEADINGS:
            shown.add_column(
                f" {heading}",
                justify="right" if heading else "left",
                overflow="fold",
                no_wrap=not heading,
            )
        for total, (name, *cells) in table.lines:
            name = printable(name if total else f"  {name}")
            shown.add_row(
                Text(name), *(Text(f" {cell}") for cell in cells), style="bold" if total else ""
            )
        console.print(shown)
        for note in table.notes:
            console.print(Text(note), soft_wrap=True)
    for note in (LEGEND, *results.notes):
        console.print(Text(printable(note)), soft_wrap=True)


def _percent(rate: float) -> str:
    return f"{round(100 * rate, 1) + 0.0:.1f}"
