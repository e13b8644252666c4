"""A report's tables as CSV and as Markdown. Users' and models' text stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from skill_runner.layout.section import ReportTable, Section
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.markdown import escape, one_line
from skill_runner.runs.results import flat_rows

# Without the byte order mark, Excel misreads Chinese.
CSV_START = "\ufeffrun,model,track,"
MARKDOWN_START = "# SkillLeak report"
_FORMULA = re.compile(r"(^|[;,])(?=[\s\"]*[=+\-@＝＋－＠])")


def to_csv(runs: Sequence[FinishedRun]) -> str:
    """Write every row of every run's results, with a column for each key of a slice."""
    own, rows = flat_rows([row for run in runs for row in run.results.rows])
    columns = ["run", "model", *own]
    names = ({"run": run.name, "model": run.model} for run in runs for _ in run.results.rows)
    cells = (row | name for row, name in zip(rows, names, strict=True))
    lines: list[Sequence[object]] = [
        columns,
        *([each.get(column) for column in columns] for each in cells),
    ]
    text = io.StringIO()
    csv.writer(text).writerows([map(_inert, line) for line in lines])
    return CSV_START[0] + text.getvalue()


def _inert(cell: object) -> object:
    """Stop a formula with an apostrophe, also where a spreadsheet splits the line at semicolons."""
    if cell is None or isinstance(cell, int | float):
        return cell
    return _FORMULA.sub(r"\1'", one_line(str(cell)))


def to_markdown(sections: Sequence[Section]) -> str:
    """Write the findings, the tables and the notes, with no Skills or transcripts."""
    blocks = [MARKDOWN_START, *(block for each in sections for block in _blocks(each))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _blocks(section: Section) -> Iterator[str]:
    yield f"## {escape(section.title)}"
    yield escape(section.finding.with_caveats)
    yield from map(escape, section.notices)
    yield _overview(section) if section.standings else ""
    yield escape(section.legend)
    for table in filter(None, (*section.tables, section.failures)):
        yield from (f"### {escape(table.title)}", escape(table.about), _table(table))
    for run in section.runs:
        yield f"### {escape(run.name or 'The run')}"
        notes = [*(f"{name}: {value}." for name, value in run.instruments), *run.results.notes]
        yield "\n".join(f"- {escape(note)}" for note in notes)


def _overview(section: Section) -> str:
    return _grid(
        ["Setup", "Finding", section.leakage, section.utility],
        (
            [
                each.setup.label + " (control)" * each.is_control,
                f"{each.finding.badge}. {each.finding.remarks}",
                each.leakage,
                each.utility,
            ]
            for each in section.standings
        ),
        labels=2,
    )


def _table(table: ReportTable) -> str:
    divided = any(line.part for line in table.lines)
    return _grid(
        ["Setup", *["Part"] * divided, *table.headings],
        (
            [
                line.label,
                *[line.part or "all"] * divided,
                *([line.instead, *[""] * (len(line.cells) - 1)] if line.instead else line.cells),
            ]
            for line in table.lines
        ),
        labels=1 + divided,
    )


def _grid(headings: Sequence[str], lines: Iterable[Sequence[object]], labels: int) -> str:
    rule = ["---" if index < labels else "--:" for index in range(len(headings))]
    head, *body = ([escape(cell) for cell in line] for line in (headings, *lines))
    return "\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *body))
