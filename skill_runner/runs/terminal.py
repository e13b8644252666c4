"""Prints tables. Users' and models' text stays text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from skill_runner.progress import printable


class TextTable(NamedTuple):
    """A table of formatted cells, for the terminal and for notebooks."""

    title: str
    headings: Sequence[str]
    lines: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def print_table(table: TextTable) -> None:
    grid = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    for index, heading in enumerate(table.headings):
        title = Text(printable(heading))
        grid.add_column(title, justify="right" if index else "left", overflow="fold")
    for cells in table.lines:
        grid.add_row(*(Text(printable(cell)) for cell in cells))
    print_line(table.title)
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(grid)
    print_lines(table.notes)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print_line(line)


def print_line(text: str) -> None:
    Console().print(Text(printable(text)), soft_wrap=True)
