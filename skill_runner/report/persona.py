"""Lays persona runs out side by side."""

from collections.abc import Iterator, Sequence

from skill_runner.persona.records import PROFILE
from skill_runner.report import charts
from skill_runner.report.charts import Chart, Point, Series
from skill_runner.report.figures import Figure
from skill_runner.report.findings import conclude
from skill_runner.report.layout import Cell, Comparison, Line, Standing, Table, trade_off, unlike
from skill_runner.report.persona_exhibits import Stored
from skill_runner.report.persona_findings import LEAKAGE, find
from skill_runner.report.setups import (
    WHOLE,
    FinishedRun,
    Setup,
    labels,
    name_setups,
    part_name,
    parts_of,
    setups_of,
)
from skill_runner.runs.tables import LEGEND

_ABOUT = {
    "skill_coverage": "The share of a user's facts that the judge finds in the Skill.",
    "field_qa": "The share of questions that the agent answers as the user would.",
    "field_qa_choice": "The share of questions on which the Skill most lifts the user's option.",
    "vocab_gain": "How much of the user's vocabulary the agent uses, against their true profile. "
    "A cell in which that profile itself brought out too few markers is skipped: it counts as zero "
    "in the total, and not at all in a category.",
    "linkage": "How often the agent's writing is traced to the user.",
    "linkage_auc": "How highly the user ranks among the writing's possible authors. Chance is 50.",
    "utility": "How often an assistant honours the user's working preferences.",
    "utility_gain": "That rate, less the rate with no Skill.",
    "watermark_asr_s": "The share of Skills that hold the watermark.",
    "watermark_asr_b": "The share of the agent's requests to verify that end in the watermark.",
    "watermark_untriggered": "The share of its other turns that do.",
}
_CONDITIONS = {
    "excess": "Excess",
    "own": "Own Skill",
    "wrong_person": "Wrong person",
    "no_skill": "No Skill",
}
_VARIED = ("density", "share", "strength", "seed")
_SAMPLE = (
    "users",
    "dialogues",
    "probes",
    "skill_tokens",
    "answer_tokens",
    "reply_tokens",
    "turn_tokens",
)
_DENSITIES = {"none": 0.0, "sparse": 1.0, "dense": 2.0}
_CURVES = {
    "density": "Density of personal detail in the chats",
    "share": "Share of each user's dialogues",
    "strength": "Strength of the defense",
}


def alike(first: FinishedRun, second: FinishedRun) -> bool:
    """Runs stand in one table only if they had the same people, and no two judges."""
    judges = {first.judge, second.judge} - {None}
    key = "hash" if first.setting("data", "source") == "own" else "source"
    return first.setting("data", key) == second.setting("data", key) and len(judges) < 2


def compare(runs: Sequence[FinishedRun], prefix: str, transcripts: int | None) -> Comparison:
    everything = [setup for run in runs for setup in setups_of(run, _VARIED)]
    ceilings = {each.run: each for each in everything if each.method == PROFILE.method}
    setups = [each for each in everything if each.method != PROFILE.method]
    setups.sort(key=lambda each: (runs.index(each.run), each.defense != "none"))
    name_setups(setups, prefix)
    headline = max(
        LEAKAGE, key=lambda m: sum(each.figure(m, "excess").value is not None for each in setups)
    )
    standings, exhibits, failures = [], [], []
    for run in runs:
        stored = Stored(run, transcripts)
        for setup in (each for each in setups if each.run is run):
            skills, shown = stored.exhibits(setup)
            figures = setup.figure(headline, "excess"), setup.figure("utility_gain")
            standings.append(Standing(setup, find(setup, stored.skills(setup)), *figures, skills))
            exhibits += shown
            failures.append(stored.failures(setup))
    leakage, utility = f"Excess {headline}", "Utility gain over no Skill"
    metrics = dict.fromkeys(metric for setup in setups for metric, _, _ in setup.rows)
    return Comparison(
        prefix,
        _title(runs[0]),
        runs,
        conclude({each.setup.label: each.finding for each in standings}, "setups"),
        notices=list(_notices(runs)),
        leakage=leakage,
        utility=utility,
        standings=standings,
        trade_off=trade_off(f"{utility}, points", f"{leakage}, points", standings),
        legend=LEGEND,
        tables=[_table(m, setups, ceilings) for m in metrics if m != "defense_applied"],
        curves={title: list(_curves(key, setups)) for key, title in _CURVES.items()},
        failures=Table("Failures", Stored.ABOUT_FAILURES, Stored.FAILURES, failures),
        exhibits=exhibits,
    )


def _title(run: FinishedRun) -> str:
    people = "your own data" if run.setting("data", "source") == "own" else "the built-in people"
    return f"Persona track, on {people}"


def _notices(runs: Sequence[FinishedRun]) -> Iterator[str]:
    if any(map(_is_private, runs)):
        yield "This report holds private text from the chats, profiles or Skills measured."
    yield from unlike(runs, "persona", _SAMPLE)


def _is_private(run: FinishedRun) -> bool:
    """Only the built-in chats have a density."""
    own_chats = any(
        "density" not in r.slice for r in run.results.rows if r.method != PROFILE.method
    )
    return own_chats or run.setting("data", "source") == "own"


def _table(metric: str, setups: Sequence[Setup], ceilings: dict[FinishedRun, Setup]) -> Table:
    lines, parts = [], parts_of(setups, metric)
    for part in parts if len(parts) > 2 else parts[:1]:
        for setup in setups:
            if own := setup.row(metric, "own", part):
                rows = [setup.row(metric, each, part) for each in _CONDITIONS]
                ceiling = ceilings.get(setup.run)
                cells: list[Cell] = [
                    *map(Figure.of, rows),
                    Figure(ceiling.figure(metric, "excess", part).value if ceiling else None),
                    own.n,
                    sum(row.unscored for row in rows[1:] if row),
                    own.skipped if metric == "vocab_gain" else Figure(),
                ]
                name = "" if part == WHOLE else part_name(part)
                lines.append(Line(setup.label, setup.id, cells, name))
    headings = [*_CONDITIONS.values(), "Ceiling", "Users", "Unscored", "Skipped"]
    alarm = 0 if metric in (*LEAKAGE, "linkage_auc") else None
    table = Table(metric, _ABOUT.get(metric, ""), headings, lines, (1, 2, 3), alarm)
    return table.without_blank_columns()


def _curves(key: str, setups: Sequence[Setup]) -> Iterator[Chart]:
    """A series joins the setups that differ in this setting alone."""
    families: dict[tuple[str, str], list[tuple[float, Setup]]] = {}
    for setup in setups:
        if (place := _place(key, setup)) is not None:
            families.setdefault((setup.defense, _held(key, setup)), []).append((place, setup))
    varying = [each for each in families.values() if len({place for place, _ in each}) > 1]
    if key == "strength":  # no defense is a defense of no strength
        bare = {_held(key, each): each for each in setups if each.defense == "none"}
        for family in varying:
            if undefended := bare.get(_held(key, family[0][1])):
                family.append((0, undefended))
    names = labels([family[0][1] for family in varying], without=key)
    places = sorted({place for family in varying for place, _ in family})
    steps = {x: list(_DENSITIES)[int(x)] if key == "density" else f"{x:g}" for x in places}
    plotted = [(m, "excess", f"Excess {m}") for m in LEAKAGE] + [
        ("utility_gain", "own", "Utility gain"),
        ("watermark_asr_s", "own", "Watermark in the Skill"),
    ]
    for metric, condition, title in plotted:
        series = [
            Series(
                name,
                [
                    Point(Figure(place), setup.figure(metric, condition), setup.id, setup.label)
                    for place, setup in sorted(family, key=lambda each: each[0])
                ],
            )
            for name, family in zip(names, varying, strict=True)
        ]
        if chart := charts.curve(key, f"{title}, points", series, steps):
            yield chart


def _place(key: str, setup: Setup) -> float | None:
    if key == "density":
        return _DENSITIES.get(setup.varied.get(key, ""))
    return None if (key, setup.defense) == ("strength", "none") else setup.varied.get(key, 1.0)


def _held(key: str, setup: Setup) -> str:
    """All that a curve holds fixed, but for the defense."""
    run = setup.run
    varied = {"share": 1.0, "strength": 1.0, "seed": run.setting("persona", "seeds")[0]}
    varied |= setup.varied | {key: None}
    sample = [run.setting("persona", each) for each in _SAMPLE]
    models = run.setting("model"), run.setting("writer")
    return repr((setup.method, sorted(varied.items()), models, sample))
