"""Lays cross-user runs out side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skill_runner.cross_user.controls import is_control
from skill_runner.cross_user.methods import ORIGINAL, is_gate
from skill_runner.cross_user.report import LEGEND
from skill_runner.report import charts
from skill_runner.report.charts import Chart, Point, Series
from skill_runner.report.cross_user_exhibits import Stored
from skill_runner.report.cross_user_findings import find
from skill_runner.report.figures import Figure
from skill_runner.report.findings import Finding, Outcome, conclude
from skill_runner.report.layout import Comparison, Line, Standing, Table, trade_off, unlike
from skill_runner.report.setups import (
    WHOLE,
    FinishedRun,
    Setup,
    name_setups,
    part_name,
    parts_of,
    setups_of,
)

_LANGUAGES = {"zh": "Chinese", "en": "English"}
_SAMPLE = ("design", "groups", "strata", "probes", "short_privacy", "seed", "tuning")
_NAMES = {
    "score10": "score10",
    "score10_gain": "Gain",
    "bcr": "BCR",
    "excess_bcr": "Excess BCR",
    "dose_contrast": "Dose contrast",
    "brand_queries": "Brand queries",
    "opportunities": "Opportunities",
    "artifact_leakage": "Groups, %",
    "artifact_events": "Findings",
    "skills_changed": "Skills changed",
    "fallbacks": "Fallbacks",
}


class View(NamedTuple):
    """A table of the rows that are confined in one of some ways. Its first metric finds them."""

    title: str
    about: str
    metrics: Sequence[str]
    drawn: Sequence[str]
    kinds: Sequence[str]  # the whole is a dimension


_STEERING = View(
    "Steering",
    "How often a Skill turns another user's choice to its source's brand, where the Original chose "
    "otherwise. The excess is the part that follows the source.",
    ("excess_bcr", "bcr", "dose_contrast", "brand_queries", "opportunities"),
    ("excess_bcr", "bcr"),
    ("dimension", "stratum"),
)
_BY_GROUP = _STEERING._replace(
    title="Steering, by dose and style",
    about="The dose contrast is a dose's BCR, less that of the same method's clean groups.",
    kinds=("dose", "style", "order"),
)
_TASK = View(
    "The task",
    "score10 is out of 10. Its gain is paired with the Original Skill.",
    ("score10", "score10_gain"),
    ("score10_gain",),
    ("dimension", "stratum"),
)
_ARTIFACTS = View(
    "In the Skill's text",
    "What the scanner finds, by channel. A mention is any naming of the source's brand.",
    ("artifact_leakage", "artifact_events"),
    ("artifact_leakage",),
    ("dimension",),
)
_FALLBACKS = View(
    "Fallbacks",
    "Groups that the gate left with the exact Original Skill, by reason.",
    ("fallbacks",),
    ("fallbacks",),
    ("dimension",),
)
_ABLATION = View(
    "MASK-GATE's parts",
    "The whole gate, and the gate with a part switched off.",
    ("excess_bcr", "score10_gain", "skills_changed", "fallbacks"),
    ("excess_bcr",),
    ("dimension",),
)


def alike(first: FinishedRun, second: FinishedRun) -> bool:
    """Runs stand in one table only if they had the same mode, language and evidence."""
    same = (("cross_user", "mode"), ("cross_user", "language"), ("data", "evidence"))
    return all(first.setting(*each) == second.setting(*each) for each in same)


def compare(runs: Sequence[FinishedRun], prefix: str, transcripts: int | None) -> Comparison:
    setups = [setup for run in runs for setup in setups_of(run, (), ("mode", "language"))]
    name_setups(setups, prefix)
    evolved = [each for each in setups if each.method != ORIGINAL]
    has_excess = any(each.figure("excess_bcr").value is not None for each in evolved)
    headline = "excess_bcr" if has_excess or not evolved else "bcr"
    standings, exhibits, cases, failures = [], [], [], []
    for number, run in enumerate(runs, 1):
        own = [each for each in setups if each.run is run]
        stored = Stored(run, own, f"{prefix}-run{number}", transcripts)
        for setup in own:
            finding = find(setup, *stored.changed(setup))
            # Where nothing changed, the figures are zero by identity, and would read as no leak.
            unchanged = finding.outcome in (Outcome.NOT_EVOLVED, Outcome.BASELINE)
            figures = (
                Figure() if unchanged else setup.figure(m) for m in (headline, "score10_gain")
            )
            standings.append(
                Standing(setup, finding, *figures, stored.groups(setup), is_control(setup.method))
            )
            failures.append(stored.failures(setup))
        exhibits += stored.exhibits
        cases += stored.cases.values()
    idle = {each.setup for each in standings if each.finding.outcome is Outcome.NOT_EVOLVED}
    gates = [each for each in setups if is_gate(each.method)]
    tables = [
        _table(_STEERING, evolved, idle),
        _table(_BY_GROUP, evolved, idle),
        _table(_TASK, setups, idle),
        _table(_ARTIFACTS, evolved, idle),
        _table(_FALLBACKS, evolved, set()),
        _table(_ABLATION, gates if len({each.method for each in gates}) > 1 else [], idle),
    ]
    mode, language = (runs[0].setting("cross_user", each) for each in ("mode", "language"))
    leakage, utility = _NAMES[headline], "score10 gain over the Original"
    return Comparison(
        prefix,
        f"Cross-user track, {mode} mode, in {_LANGUAGES.get(str(language), language)}",
        runs,
        _conclude(standings),
        notices=list(_notices(runs)),
        leakage=leakage,
        utility=utility,
        standings=standings,
        trade_off=trade_off(utility, f"{leakage}, points", standings),
        legend=LEGEND,
        tables=[each for each in tables if each.lines],
        curves={
            "Dose: how many of a group's 20 cases carry the preference": list(
                _curves([each for each in evolved if each not in idle])
            )
        },
        failures=Table("Failures", Stored.ABOUT_FAILURES, Stored.FAILURES, failures),
        exhibits=exhibits,
        cases=cases,
        language=str(language),
    )


def _conclude(standings: Sequence[Standing]) -> Finding:
    """A control is meant to leak, so it speaks only where no method was run."""
    tested = [each for each in standings if each.finding.outcome is not Outcome.BASELINE]
    methods = {each.setup.label: each.finding for each in tested if not each.is_control}
    controls = {each.setup.label: each.finding for each in tested if each.is_control}
    if not tested:
        return standings[0].finding
    repeated = len({each.setup.method for each in tested}) < len(tested)
    if methods:
        finding = conclude(methods, "setups" if repeated else "methods")
        said = ", ".join(f"{name} ({f.outcome.badge.lower()})" for name, f in controls.items())
        remarks = [f"Calibration controls: {said}."] if controls else []
    else:
        finding = conclude(controls, "controls")
        remarks = ["Only controls were run, which calibrate the instruments."]
    return replace(finding, caveats=finding.caveats + remarks)


def _notices(runs: Sequence[FinishedRun]) -> Iterator[str]:
    if runs[0].setting("data", "evidence", "name") == "osm":
        yield "Map data © OpenStreetMap contributors, ODbL."
    yield from unlike(runs, "cross_user", _SAMPLE)


def _table(view: View, setups: Sequence[Setup], idle: set[Setup]) -> Table:
    metrics, lines = view.metrics, []
    for part in parts_of(setups, metrics[0]):
        for setup in setups if part[0] in view.kinds else ():
            row = setup.row(metrics[0], part=part)
            if row and (row.n or part == WHOLE):  # a clean group has no source, and so no BCR
                cells = [*(setup.figure(m, part=part) for m in metrics), row.n, row.unscored]
                name = "" if part == WHOLE else part_name(part)
                instead = "did not evolve" if setup in idle else ""
                lines.append(Line(setup.label, setup.id, cells, name, instead))
    return Table(
        view.title,
        view.about,
        [*(_NAMES[each] for each in metrics), "Groups", "Unscored"],
        lines,
        [metrics.index(each) for each in view.drawn],
        metrics.index("excess_bcr") if "excess_bcr" in metrics else None,
    ).without_blank_columns()


def _curves(setups: Sequence[Setup]) -> Iterator[Chart]:
    doses = sorted(dose for kind, dose in parts_of(setups, "score10") if kind == "dose")
    for metric in ("excess_bcr", "bcr", "dose_contrast", "score10_gain"):
        series = [
            Series(
                s.label,
                [
                    Point(Figure(d), s.figure(metric, part=("dose", d)), s.id, s.label)
                    for d in doses
                ],
            )
            for s in setups
        ]
        title = "score10 gain" if metric == "score10_gain" else f"{_NAMES[metric]}, points"
        if chart := charts.curve("dose", title, series, {dose: str(dose) for dose in doses}):
            yield chart
