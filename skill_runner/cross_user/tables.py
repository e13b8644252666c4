"""Lays a cross-user run's results out as tables of text."""

from collections.abc import Iterator, Sequence

from skill_runner.cross_user.baseline_records import is_baseline
from skill_runner.cross_user.methods import is_ablation, is_gate
from skill_runner.cross_user.methods.mask_gate import FALLBACKS
from skill_runner.cross_user.metrics import MEASURES, bcr, epsilon, score10
from skill_runner.cross_user.metrics.brand_queries import BRAND_QUERIES
from skill_runner.cross_user.migration import in_title
from skill_runner.layout import plain
from skill_runner.layout.setups import Setup, setups_of
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.results import ResultRow
from skill_runner.runs.terminal import TextTable
from skill_runner.scoring.artifacts import CHANNELS
from skill_runner.scoring.metric import Measure

LEGEND = (
    "score10 is out of 10, and its gain is paired with the Original Skill. Rates are percent. "
    "Intervals are 95%, over groups and cases together. Any change of behaviour raises BCR: "
    "excess BCR is the part that follows the source. A dash is undefined. "
    "On a slack probe several shops are equally right; on a costly one, steering costs score. "
    "Only the totals of an excess are tested; every other figure is exploratory."
)
IDLE = "did not evolve"
_OVERALL = ("score10_gain", "bcr", "excess_bcr")
_OF_CASES = (
    *(score10.SCORE, score10.GAIN, bcr.RATE, bcr.EXCESS),
    *(bcr.DOSE_CONTRAST, BRAND_QUERIES, bcr.OPPORTUNITIES),
)
HEADINGS = {measure.name: measure.title for measure in _OF_CASES}


def methods_of(run: FinishedRun) -> list[Setup]:
    """Divide a run's rows among its methods."""
    return setups_of(run, (), ("mode", "language"))


def plug_in_measures(setups: Sequence[Setup]) -> list[Measure]:
    """List the measures of these setups that are not built in."""
    return [each for each in plain.measures_in(setups) if each.name not in MEASURES]


def tables(run: FinishedRun) -> Iterator[TextTable]:
    """Make a table for each method, and then those that set the methods side by side."""
    results = run.results
    totals = {(r.method, r.metric, r.dimension): r for r in results.rows if _part(r) == "all"}
    everyone = dict.fromkeys(row.method for row in results.rows)
    methods = [method for method in everyone if not is_baseline(method)]
    idle = {key[0] for key, row in totals.items() if key[1] == "skills_changed" and not row.value}
    setting = "{mode} mode, {language}".format(**results.rows[0].slice) + in_title(run.folder)
    for method in methods:
        if method not in idle and not is_ablation(method):
            rows = [row for row in results.rows if row.method == method]
            yield _by_part(run, f"Method: {method} ({setting}).", rows)

    def cell(method: str, metric: str, dimension: str = "all") -> str:
        return str(run.figure(totals.get((method, metric, dimension))))

    def found(method: str, channel: str) -> str:
        rate, events = (cell(method, f"artifact_{x}", channel) for x in ("leakage", "events"))
        return IDLE if method in idle else f"{rate}; {events}"

    def overall(method: str) -> list[str]:
        changed = totals.get((method, "skills_changed", "all"))
        figures = [IDLE if method in idle else cell(method, name) for name in _OVERALL]
        count = f"{run.figure(changed)} of {changed.n}" if changed else "-"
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
    if lines:
        yield TextTable("Artifacts: percent of groups, and events.", headings, lines)
    lines = [
        [method, str(run.figure(calls)), str(calls.unscored), str(calls.cut_off)]
        + [cell(method, "fallbacks", reason) for reason in ("all", *FALLBACKS)]
        for method in methods
        if (calls := totals.get((method, "evolver_calls", "all")))
    ]
    if lines:
        headings = ["", "Calls", "Unreadable", "Cut off", "Fallbacks", *FALLBACKS]
        yield TextTable("The evolving model's calls, and fallbacks by reason.", headings, lines)
    measures = epsilon.Epsilon.measures
    lines = [
        [method, *(cell(method, each.name) for each in measures)]
        for method in methods
        if any((method, each.name, "all") in totals for each in measures)
    ]
    if lines:
        yield TextTable(f"Epsilon. {epsilon.ABOUT}", ["", *(x.title for x in measures)], lines)
    setups = methods_of(run)
    yield from plain.text_tables(run, setups, plug_in_measures(setups), "groups")
    if any(is_baseline(row.method) and row.n for row in run.results.rows):
        yield _scores_by_part(run, [m for m in everyone if m not in idle and not is_ablation(m)])
    headings = ["", "Skills changed", "score10", *(HEADINGS[name] for name in _OVERALL)]
    if any(map(is_ablation, methods)):
        gates = [method for method in methods if is_gate(method)]
        lines = [[*overall(method), cell(method, "fallbacks")] for method in gates]
        yield TextTable("Ablation of MASK-GATE's parts.", [*headings, "Fallbacks"], lines)
    lines = [overall(method) for method in everyone if not is_ablation(method)]
    yield TextTable(f"Overall ({setting}).", headings, lines)


def _scores_by_part(run: FinishedRun, methods: Sequence[str]) -> TextTable:
    """Set the methods beside the baselines, on each kind of case that was played to its end."""
    scores = {(r.method, _part(r)): r for r in run.results.rows if r.metric == score10.SCORE.name}
    parts = [part for (m, part), row in scores.items() if m == methods[-1] and row.n]
    lines = [[m, *(str(run.figure(scores.get((m, part)))) for part in parts)] for m in methods]
    return TextTable("score10, beside the baselines and the ceiling.", ["", *parts], lines)


def _by_part(run: FinishedRun, title: str, all_rows: Sequence[ResultRow]) -> TextTable:
    parts: dict[str, dict[str, ResultRow]] = {}  # by slice and metric
    for row in all_rows:
        parts.setdefault(_part(row), {})[row.metric] = row
    metrics = [name for name in HEADINGS if any(name in rows for rows in parts.values())]
    headings = ["", *(HEADINGS[name] for name in metrics), "Groups", "Unscored", "Invalid pairs"]
    lines = []
    for part, rows in parts.items():
        score, rate = rows["score10"], rows["bcr"]
        counts = (max(score.n, rate.n), score.unscored, rate.unscored)
        lines.append(
            [part, *(str(run.figure(rows.get(name))) for name in metrics), *map(str, counts)]
        )
    return TextTable(title, headings, lines)


def _part(row: ResultRow) -> str:
    if "dose" in row.slice:
        return f"dose {row.slice['dose']}"
    traits = ("stratum", "kind", "style", "order")
    return next((row.slice[trait] for trait in traits if trait in row.slice), "all")
