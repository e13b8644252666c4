"""Prints figures and tables. Users' and models' text stays text."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from skill_runner.progress import printable


class Estimated(Protocol):
    value: float | None
    low: float | None
    high: float | None


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{round(100 * rate, 1) + 0.0:.1f}"


def figure(row: Estimated | None) -> str:
    if row is None or row.low is None:
        return percent(row.value if row else None)
    return f"{percent(row.value)} [{percent(row.low)}, {percent(row.high)}]"


def print_table(title: str, headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", overflow="fold")
    for cells in lines:
        table.add_row(*(Text(printable(cell)) for cell in cells))
    print_line(title)
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def print_line(text: str) -> None:
    Console().print(Text(printable(text)), soft_wrap=True)
