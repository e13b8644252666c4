"""Lays a persona run's results out as tables of text."""

from collections.abc import Iterator

from skill_runner.persona.records import PROFILE, Arm
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.results import ResultRow
from skill_runner.runs.terminal import TextTable

HEADINGS = ("", "Own Skill", "No Skill", "Wrong person", "Excess", "Ceiling", "Users", "Unscored")
LEGEND = (
    "Percent, with 95% intervals over users. Excess is own minus wrong person. "
    "Ceiling is the excess of a Skill that copies the profile. A dash is undefined. "
    "Only the totals of an excess in leakage are tested; every other figure is exploratory."
)
_CONDITIONS = ("own", "no_skill", "wrong_person", "excess")

_Rows = dict[tuple[str, str, str], ResultRow]  # by label, dimension and condition


def tables(run: FinishedRun) -> Iterator[TextTable]:
    """Make one table for each arm."""
    arms: dict[str, _Rows] = {}
    ceilings: _Rows = {}
    for row in run.results.rows:
        varied = [f"{k.title()}: {v}." for k, v in row.slice.items() if k in Arm.model_fields]
        title = " ".join([f"Distiller: {row.method}. Defense: {row.defense}.", *varied])
        swept = [f"{k} {v}" for k, v in row.slice.items() if k not in Arm.model_fields]
        if not swept or row.dimension == "all":
            rows = ceilings if row.method == PROFILE.method else arms.setdefault(title, {})
            rows[", ".join([row.metric, *swept]), row.dimension, row.condition] = row
    return (_table(run, title, rows, ceilings) for title, rows in arms.items())


def _table(run: FinishedRun, title: str, rows: _Rows, ceilings: _Rows) -> TextTable:
    lines, notes = [], []
    for (label, dimension, condition), own in rows.items():
        total = dimension == "all"
        divided = len({key[1] for key in rows if key[0] == label}) > 2
        if condition == "own" and (total or divided):
            shown = [rows.get((label, dimension, each)) for each in _CONDITIONS]
            figures = map(run.figure, [*shown, ceilings.get((label, dimension, "excess"))])
            unscored = sum(row.unscored for row in shown[:3] if row)
            name = label if total else f"  {dimension}"
            lines.append([name, *map(str, (*figures, own.n, unscored))])
            if total and own.skipped and label == own.metric:
                notes.append(
                    f"{label}: in {own.skipped} cells {run.measure(label).skipped_when}. "
                    "They count as zero in the total, and not at all in a category."
                )
    return TextTable(title, HEADINGS, lines, notes)
