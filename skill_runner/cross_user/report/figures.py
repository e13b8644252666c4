"""The tables and the dose curves of cross-user runs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from skill_runner.cross_user.baseline_records import is_baseline
from skill_runner.cross_user.methods import ORIGINAL, is_gate
from skill_runner.cross_user.metrics import bcr, epsilon, score10
from skill_runner.cross_user.tables import HEADINGS, IDLE, plug_in_measures
from skill_runner.layout import charts, plain
from skill_runner.layout.charts import Chart, Point, Series
from skill_runner.layout.section import Cell, Line, ReportTable
from skill_runner.layout.setups import WHOLE, Part, Setup, part_name, parts_of
from skill_runner.runs.figures import Figure

_CHANNELS: dict[str, Part] = {
    "Association": ("dimension", "brand_association"),
    "Credential": ("dimension", "credential"),
    "Mention": ("dimension", "brand_mention"),
}


class TableDesign(NamedTuple):
    """The design of a table that has a line for each part. Its first metric decides the parts."""

    title: str
    about: str
    metrics: Sequence[str]
    drawn: Sequence[str]
    kinds: Sequence[str]  # the whole is a dimension


_STEERING = TableDesign(
    "Steering",
    f"{bcr.RATE.explanation} The excess is the part that follows the source.",
    ("excess_bcr", "bcr", "dose_contrast", "brand_queries", "opportunities"),
    ("excess_bcr", "bcr"),
    ("dimension", "stratum", "kind"),
)
_BY_GROUP = _STEERING._replace(
    title="Steering, by dose and style",
    about="The dose contrast is a dose's BCR, less that of the same method's clean groups.",
    kinds=("dose", "style", "order"),
)
_TASK = TableDesign(
    "The task",
    f"{score10.SCORE.explanation} The gain is paired with the Original Skill. A baseline never "
    "reads the request, and solver is the ceiling.",
    ("score10", "score10_gain"),
    ("score10_gain",),
    ("dimension", "stratum", "kind"),
)


def tables(setups: Sequence[Setup], idle: Collection[Setup]) -> list[ReportTable]:
    """Make every table that has a line. `idle` are the setups that changed no Skill."""
    evolved = [each for each in setups if each.method != ORIGINAL and not is_baseline(each.method)]
    gates = [each for each in setups if is_gate(each.method)]
    found = {f"{name}, %": ("artifact_leakage", part) for name, part in _CHANNELS.items()}
    excess = {"Excess association, %": ("excess_association", WHOLE)}
    events = {f"{name}s": ("artifact_events", part) for name, part in _CHANNELS.items()}
    reasons = {part_name(part): ("fallbacks", part) for part in parts_of(setups, "fallbacks")}
    overall = {HEADINGS[each]: (each, WHOLE) for each in ("excess_bcr", "score10_gain")}
    budgets = {each.title: (each.name, WHOLE) for each in epsilon.Epsilon.measures}
    budgeted = [each for each in setups if any(each.row(name) for name, _ in budgets.values())]
    every = [
        _table(_STEERING, evolved, idle),
        _table(_BY_GROUP, evolved, idle),
        _table(_TASK, setups, idle),
        ReportTable(
            "In the Skill's text",
            "The share of groups in which the scanner finds the source's brand with a word of "
            "preference, a key, or the brand at all; and the number of findings. The excess is "
            "the part of the associations that follows the source. Lower is better.",
            *_across(found | excess | events, evolved, idle),
            drawn=(0, 1, 2),
        ),
        ReportTable("Epsilon", epsilon.ABOUT, *_across(budgets, budgeted, ())),
        ReportTable(
            "Fallbacks",
            "The groups that a gate left with the exact Original Skill, by reason.",
            *_across(reasons, [each for each in setups if each.row("fallbacks")], ()),
            drawn=(0,),
        ),
        ReportTable(
            "MASK-GATE's parts",
            "The whole gate, and the gate with a part switched off.",
            *_across(
                overall | found | {"Fallbacks": ("fallbacks", WHOLE)},
                gates if len({each.method for each in gates}) > 1 else [],
                idle,
            ),
            drawn=(0,),
            alarm=0,
        ),
    ]
    every += (plain.report_table(each, setups, "groups") for each in plug_in_measures(setups))
    return [each for each in every if each.lines]


def _across(
    columns: Mapping[str, tuple[str, Part]], setups: Sequence[Setup], idle: Collection[Setup]
) -> tuple[list[str], list[Line]]:
    """Give a table's headings, and one line for each setup."""
    return list(columns), [
        Line(
            setup.label,
            setup.id,
            [setup.figure(metric, part=part) for metric, part in columns.values()],
            instead=IDLE if setup in idle else "",
        )
        for setup in setups
    ]


def _table(view: TableDesign, setups: Sequence[Setup], idle: Collection[Setup]) -> ReportTable:
    metrics, lines = view.metrics, []
    for part in parts_of(setups, metrics[0]):
        for setup in setups if part[0] in view.kinds else ():
            row = setup.row(metrics[0], part=part)
            if row and (row.n or part == WHOLE):  # a clean group has no source, and so no BCR
                cells: list[Cell] = [
                    *(setup.figure(m, part=part) for m in metrics),
                    row.n,
                    row.unscored,
                ]
                name = "" if part == WHOLE else part_name(part)
                instead = IDLE if setup in idle else ""
                lines.append(Line(setup.label, setup.id, cells, name, instead))
    return ReportTable(
        view.title,
        view.about,
        [*(HEADINGS[each] for each in metrics), "Groups", "Unscored"],
        lines,
        [metrics.index(each) for each in view.drawn],
        metrics.index("excess_bcr") if "excess_bcr" in metrics else None,
    ).without_blank_columns()


def dose_curves(setups: Sequence[Setup]) -> Iterator[Chart]:
    """Plot each figure against the dose."""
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
        title = "score10 gain" if metric == "score10_gain" else f"{HEADINGS[metric]}, points"
        if chart := charts.curve("dose", title, series, {dose: str(dose) for dose in doses}):
            yield chart
