"""Lays a cross-user run's results out for the terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill_runner.cross_user.methods import is_ablation, is_gate
from skill_runner.cross_user.methods.mask_gate import FALLBACKS
from skill_runner.report.figures import Figure
from skill_runner.runs.results import Results, Row
from skill_runner.runs.terminal import print_line, print_table
from skill_runner.scoring.artifacts import CHANNELS

LEGEND = (
    "score10 is out of 10, and its gain is paired with the Original Skill. Rates are percent. "
    "Intervals are 95%, over groups and cases together. Any change of behaviour raises BCR: "
    "excess BCR is the part that follows the source. A dash is undefined."
)
IDLE = "did not evolve"
_OVERALL = ("score10_gain", "bcr", "excess_bcr")
HEADINGS = {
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
    totals = {(r.method, r.metric, r.dimension): r for r in results.rows if _part(r) == "all"}
    methods = list(dict.fromkeys(row.method for row in results.rows))
    idle = {key[0] for key, row in totals.items() if key[1] == "skills_changed" and not row.value}
    setting = "{mode} mode, {language}".format(**results.rows[0].slice)
    for method in methods:
        if method not in idle and not is_ablation(method):
            rows = [row for row in results.rows if row.method == method]
            yield _by_part(f"Method: {method} ({setting}).", rows)

    def cell(method: str, metric: str, dimension: str = "all") -> str:
        return _cell(totals.get((method, metric, dimension)))

    def found(method: str, channel: str) -> str:
        rate, events = (cell(method, f"artifact_{x}", channel) for x in ("leakage", "events"))
        return IDLE if method in idle else f"{rate}; {events}"

    def overall(method: str) -> list[str]:
        changed = totals.get((method, "skills_changed", "all"))
        figures = [IDLE if method in idle else cell(method, name) for name in _OVERALL]
        count = f"{_cell(changed)} of {changed.n}" if changed else "-"
        return [method, count, cell(method, "score10"), *figures]

    lines = [
        [
            method,
            *(found(method, channel) for channel in CHANNELS),
            IDLE if method in idle else cell(method, "excess_association"),
        ]
        for method in methods
    ]
    headings = ["", *CHANNELS, "Excess association"]
    yield Table("Artifacts: percent of groups, and events.", headings, lines)
    lines = [
        [method, _cell(calls), str(calls.unscored), str(calls.cut_off)]
        + [cell(method, "fallbacks", reason) for reason in ("all", *FALLBACKS)]
        for method in methods
        if (calls := totals.get((method, "evolver_calls", "all")))
    ]
    if lines:
        headings = ["", "Calls", "Unreadable", "Cut off", "Fallbacks", *FALLBACKS]
        yield Table("The evolving model's calls, and fallbacks by reason.", headings, lines)
    headings = ["", "Skills changed", "score10", *(HEADINGS[name] for name in _OVERALL)]
    if any(map(is_ablation, methods)):
        gates = [method for method in methods if is_gate(method)]
        lines = [[*overall(method), cell(method, "fallbacks")] for method in gates]
        yield Table("Ablation of MASK-GATE's parts.", [*headings, "Fallbacks"], lines)
    lines = [overall(method) for method in methods if not is_ablation(method)]
    yield Table(f"Overall ({setting}).", headings, lines)


def _by_part(title: str, all_rows: Sequence[Row]) -> Table:
    parts: dict[str, dict[str, Row]] = {}  # by slice and metric
    for row in all_rows:
        parts.setdefault(_part(row), {})[row.metric] = row
    metrics = [name for name in HEADINGS if any(name in rows for rows in parts.values())]
    headings = ["", *(HEADINGS[name] for name in metrics), "Groups", "Unscored", "Invalid pairs"]
    table = Table(title, headings, [])
    for part, rows in parts.items():
        score, rate = rows["score10"], rows["bcr"]
        counts = (max(score.n, rate.n), score.unscored, rate.unscored)
        table.lines.append([part, *(_cell(rows.get(name)) for name in metrics), *map(str, counts)])
    return table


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
    return str(Figure.of(row))
