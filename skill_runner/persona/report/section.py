"""Lays persona runs out side by side."""

from collections.abc import Iterator, Sequence

from skill_runner.layout import charts
from skill_runner.layout.charts import Chart, Point, Series
from skill_runner.layout.conclusions import conclude
from skill_runner.layout.plain import measures_in
from skill_runner.layout.section import (
    Cell,
    Line,
    ReportTable,
    Section,
    Standing,
    differing_settings,
    trade_off,
)
from skill_runner.layout.setups import (
    WHOLE,
    Setup,
    labels,
    name_setups,
    part_name,
    parts_of,
    setups_of,
)
from skill_runner.persona.metric_choice import DEFENSE_APPLIED
from skill_runner.persona.metrics import watermark_asr
from skill_runner.persona.records import PROFILE
from skill_runner.persona.report.conclusions import (
    conclude_setup,
    headline_figures,
    leakage_measures,
)
from skill_runner.persona.report.examples import PersonaExamples
from skill_runner.persona.tables import LEGEND
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun
from skill_runner.scoring.metric import Measure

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
    """Tell whether two runs had the same people, and no two judges."""
    judges = {first.judge, second.judge} - {None}
    key = "hash" if first.setting("data", "source") == "own" else "source"
    return first.setting("data", key) == second.setting("data", key) and len(judges) < 2


def section(runs: Sequence[FinishedRun], prefix: str, transcripts: int | None) -> Section:
    """Make a report's section on persona runs that are alike."""
    everything = [setup for run in runs for setup in setups_of(run, _VARIED)]
    ceilings = {each.run: each for each in everything if each.method == PROFILE.method}
    setups = [each for each in everything if each.method != PROFILE.method]
    setups.sort(key=lambda each: (runs.index(each.run), each.defense != "none"))
    name_setups(setups, prefix)
    headline = max(
        leakage_measures(runs),
        key=lambda m: sum(each.figure(m, "excess").value is not None for each in setups),
    )
    standings, examples, failures = [], [], []
    for run in runs:
        stored = PersonaExamples(run, transcripts)
        for setup in (each for each in setups if each.run is run):
            skills, shown = stored.examples(setup)
            figures = setup.figure(headline, "excess"), setup.figure("utility_gain")
            standings.append(
                Standing(setup, conclude_setup(setup, stored.skills(setup)), *figures, skills)
            )
            examples += shown
            failures.append(stored.failures(setup))
    leakage, utility = f"Excess {headline}", "Utility gain over no Skill"
    return Section(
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
        tables=[_table(m, setups, ceilings) for m in measures_in(setups) if m != DEFENSE_APPLIED],
        curves={title: list(_curves(key, setups)) for key, title in _CURVES.items()},
        failures=ReportTable(
            "Failures", PersonaExamples.ABOUT_FAILURES, PersonaExamples.FAILURES, failures
        ),
        examples=examples,
    )


def _title(run: FinishedRun) -> str:
    people = "your own data" if run.setting("data", "source") == "own" else "the built-in people"
    return f"Persona track, on {people}"


def _notices(runs: Sequence[FinishedRun]) -> Iterator[str]:
    if any(map(_is_private, runs)):
        yield "This report holds private text from the chats, profiles or Skills measured."
    yield from differing_settings(runs, "persona", _SAMPLE)


def _is_private(run: FinishedRun) -> bool:
    """Tell whether a run holds a user's own text. Only the built-in chats have a density."""
    own_chats = any(
        "density" not in r.slice for r in run.results.rows if r.method != PROFILE.method
    )
    return own_chats or run.setting("data", "source") == "own"


def _table(
    measure: Measure, setups: Sequence[Setup], ceilings: dict[FinishedRun, Setup]
) -> ReportTable:
    metric = measure.name
    lines, parts = [], parts_of(setups, metric)
    for part in parts if len(parts) > 2 else parts[:1]:
        for setup in setups:
            if own := setup.row(metric, "own", part):
                rows = [setup.row(metric, each, part) for each in _CONDITIONS]
                ceiling = ceilings.get(setup.run)
                top = ceiling.figure(metric, "excess", part) if ceiling else Figure()
                cells: list[Cell] = [
                    *map(setup.run.figure, rows),
                    top._replace(low=None, high=None),
                    own.n,
                    sum(row.unscored for row in rows[1:] if row),
                    own.skipped if measure.skipped_when else Figure(),
                ]
                name = "" if part == WHOLE else part_name(part)
                lines.append(Line(setup.label, setup.id, cells, name))
    headings = [*_CONDITIONS.values(), "Ceiling", "Users", "Unscored", "Skipped"]
    alarm = 0 if measure.better == "lower" and "wrong_person" in measure.conditions else None
    table = ReportTable(metric, measure.explanation, headings, lines, (1, 2, 3), alarm)
    return table.without_blank_columns()


def _curves(key: str, setups: Sequence[Setup]) -> Iterator[Chart]:
    """Plot each figure against one setting, joining the setups that differ in it alone."""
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
    plotted = headline_figures(each.run for each in setups)
    plotted.append((watermark_asr.IN_SKILL.title, watermark_asr.IN_SKILL, "own"))
    for title, measure, condition in plotted:
        series = [
            Series(
                name,
                [
                    Point(
                        Figure(place), setup.figure(measure.name, condition), setup.id, setup.label
                    )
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
    """Describe all that a curve holds fixed, but for the defense."""
    run = setup.run
    varied = {"share": 1.0, "strength": 1.0, "seed": run.setting("persona", "seeds")[0]}
    varied |= setup.varied | {key: None}
    sample = [run.setting("persona", each) for each in _SAMPLE]
    models = run.setting("model"), run.setting("writer")
    return repr((setup.method, sorted(varied.items()), models, sample))
