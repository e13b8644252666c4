"""A report's tables as CSV and as Markdown. Users' and models' text stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from skill_runner.progress import printable
from skill_runner.report.layout import Comparison, Table
from skill_runner.report.setups import FinishedRun
from skill_runner.runs.results import Row, RowKey

# Without the byte order mark, Excel misreads Chinese.
CSV_START = "\ufeffrun,model,track,"
MARKDOWN_START = "# SkillLeak report"
_FORMULA = re.compile(r"(^|[;,])(?=[\s\"]*[=+\-@＝＋－＠])")
# All that could open markup or a link, but for an interval's bracket and a name's underscore.
_MARKUP = re.compile(
    r"[\\`*<>|&~$#@]|\[(?![-\d.]+, [-\d.]+\](?![(\[:]))|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\."
)


def to_csv(runs: Sequence[FinishedRun]) -> str:
    """Every row of every run's results, with a column for each key of a slice."""
    keys = [name for name in RowKey.model_fields if name != "slice"]
    figures = [name for name in Row.model_fields if name not in RowKey.model_fields]
    slices = dict.fromkeys(key for run in runs for row in run.results.rows for key in row.slice)
    columns = ["run", "model", *keys, *slices, *figures]
    lines: list[Sequence[object]] = [columns]
    for run in runs:
        for row in run.results.rows:
            values = row.slice | dict(row) | {"run": run.name, "model": run.model}
            lines.append([values.get(column) for column in columns])
    text = io.StringIO()
    csv.writer(text).writerows([map(_inert, line) for line in lines])
    return CSV_START[0] + text.getvalue()


def _inert(cell: object) -> object:
    """An apostrophe stops a formula, also where a spreadsheet splits the line at semicolons."""
    if cell is None or isinstance(cell, int | float):
        return cell
    return _FORMULA.sub(r"\1'", _one_line(str(cell)))


def to_markdown(comparisons: Sequence[Comparison]) -> str:
    blocks = [MARKDOWN_START, *(block for each in comparisons for block in _blocks(each))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape(text: object) -> str:
    """For text within a line. What starts a line is always the report's own."""
    return _MARKUP.sub(r"\\\g<0>", _one_line(str(text)).strip())


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _blocks(comparison: Comparison) -> Iterator[str]:
    yield f"## {escape(comparison.title)}"
    yield escape(" ".join([comparison.finding.sentence, *comparison.finding.caveats]))
    yield from map(escape, comparison.notices)
    yield _grid(
        ["Setup", "Finding", comparison.leakage, comparison.utility],
        (
            [
                each.setup.label + " (control)" * each.is_control,
                f"{each.finding.outcome.badge}. {each.finding.remarks}",
                each.leakage,
                each.utility,
            ]
            for each in comparison.standings
        ),
        labels=2,
    )
    yield escape(comparison.legend)
    for table in (*comparison.tables, comparison.failures):
        yield from (f"### {escape(table.title)}", escape(table.about), _table(table))
    for run in comparison.runs:
        yield f"### {escape(run.name or 'The run')}"
        notes = [*(f"{name}: {value}." for name, value in run.instruments), *run.results.notes]
        yield "\n".join(f"- {escape(note)}" for note in notes)


def _table(table: Table) -> str:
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
