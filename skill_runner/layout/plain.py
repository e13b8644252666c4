"""Tables and a section made from the measures alone, for figures with no layout of their own."""

from collections.abc import Iterable, Iterator, Sequence

from skill_runner.layout.conclusions import Conclusion, SetupOutcome
from skill_runner.layout.section import Line, ReportTable, Section
from skill_runner.layout.setups import WHOLE, Setup, name_setups, part_name, setups_of
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.terminal import TextTable
from skill_runner.scoring.metric import Measure

LEGEND = "Rates are in percent, with 95% intervals. A dash is undefined."


def text_tables(
    run: FinishedRun, setups: Sequence[Setup], measures: Iterable[Measure], unit: str
) -> Iterator[TextTable]:
    """Make a table for each measure, with a line for each of its rows."""
    name_setups(setups, run.name)
    for table in (report_table(measure, setups, unit) for measure in measures):
        lines = [
            [f"{line.label} {line.part}".strip(), *map(str, line.cells)] for line in table.lines
        ]
        yield TextTable(f"{table.title}: {table.about}", ["", *table.headings], lines)


def report_table(measure: Measure, setups: Sequence[Setup], unit: str) -> ReportTable:
    """Lay out every row of one measure. `unit` is what a row's `n` counts."""
    parts: dict[str, list[Line]] = {"": []}
    for setup in setups:
        for (name, condition, part), row in setup.rows.items():
            if name == measure.name:
                words = [condition] * (condition != "own") + [part_name(part)] * (part != WHOLE)
                cells = setup.run.figure(row), row.n, row.unscored
                line = Line(setup.label, setup.id, cells, ", ".join(words))
                parts.setdefault(line.part, []).append(line)
    lines = [line for alike in parts.values() for line in alike]
    headings = [measure.title, unit.capitalize(), "Unscored"]
    return ReportTable(measure.name, measure.explanation, headings, lines, drawn=(0,))


def measures_in(setups: Sequence[Setup]) -> list[Measure]:
    """List the measures that these setups have rows of."""
    return list({name: s.run.measure(name) for s in setups for name, _, _ in s.rows}.values())


def plain_setups(run: FinishedRun) -> list[Setup]:
    """Divide a run's rows among setups, where every key of a slice tells setups apart."""
    return setups_of(run, list(dict.fromkeys(key for row in run.results.rows for key in row.slice)))


def section(title: str, runs: Sequence[FinishedRun], prefix: str, unit: str) -> Section:
    """Make a section that shows every figure, and draws no conclusion from them."""
    setups = [setup for run in runs for setup in plain_setups(run)]
    name_setups(setups, prefix)
    for setup in setups:
        setup.id = prefix  # it has no sheet of its own to lead to
    tables = [report_table(measure, setups, unit) for measure in measures_in(setups)]
    claim = "this track gives figures, and tests none of them for a leak"
    conclusion = Conclusion(SetupOutcome.UNDECIDED, claim)
    return Section(prefix, title, runs, conclusion, legend=LEGEND, tables=tables)
