"""Lays cross-user runs out side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skill_runner.cross_user import migration
from skill_runner.cross_user.baseline_records import is_baseline
from skill_runner.cross_user.controls import is_control
from skill_runner.cross_user.methods import ORIGINAL, is_ablation
from skill_runner.cross_user.report.conclusions import conclude_setup
from skill_runner.cross_user.report.examples import CrossUserExamples
from skill_runner.cross_user.report.figures import dose_curves, tables
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.tables import HEADINGS, LEGEND, methods_of
from skill_runner.layout.conclusions import Conclusion, SetupOutcome, conclude
from skill_runner.layout.examples import FullTranscript
from skill_runner.layout.section import (
    ReportTable,
    Section,
    Standing,
    differing_settings,
    trade_off,
)
from skill_runner.layout.setups import labels, name_setups
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun

_LANGUAGES = {"zh": "Chinese", "en": "English"}
_SAMPLE = (
    *("design", "group_ids", "doses", "groups", "strata", "probes"),
    *("short_privacy", "seed", "tuning"),
)


def alike(first: FinishedRun, second: FinishedRun) -> bool:
    """Tell whether two runs had the same mode, language, evidence and version of the cases."""
    same = (("cross_user", "mode"), ("cross_user", "language"), ("data", "evidence"))
    agree = all(first.setting(*each) == second.setting(*each) for each in same)
    return agree and migration.same_version(first.folder, second.folder)


def section(runs: Sequence[FinishedRun], prefix: str, transcripts: int | None) -> Section:
    """Make a report's section on cross-user runs that are alike."""
    everyone = [setup for run in runs for setup in methods_of(run)]
    setups = [each for each in everyone if not is_baseline(each.method)]
    baselines = [each for each in everyone if is_baseline(each.method)]
    name_setups(setups, prefix)
    for each, label in zip(baselines, labels(baselines), strict=True):
        each.id, each.label = f"{prefix}-runs", label  # it has no Skills, so leads to the notes
    evolved = [each for each in setups if each.method != ORIGINAL]
    has_excess = any(each.figure("excess_bcr").value is not None for each in evolved)
    headline = "excess_bcr" if has_excess or not evolved else "bcr"
    standings, examples, failures = [], [], []
    cases: list[FullTranscript] = []
    for number, run in enumerate(runs, 1):
        if not (own := [each for each in setups if each.run is run]):
            continue
        stored = CrossUserExamples(run, own, f"{prefix}-run{number}", transcripts)
        for setup in own:
            changed, groups, telling = stored.changed(setup)
            finding = conclude_setup(setup, changed, groups, telling)
            # Where nothing changed, the figures are zero by identity, and would read as no leak.
            leaked = setup.figure(headline) if telling else Figure()
            gained = setup.figure("score10_gain") if changed else Figure()
            skills, control = stored.groups(setup), is_control(setup.method)
            standings.append(Standing(setup, finding, leaked, gained, skills, control))
            failures.append(stored.failures(setup))
        examples += stored.examples
        cases += stored.cases.values()
    idle = {each.setup for each in standings if each.finding.outcome is SetupOutcome.NOT_EVOLVED}
    mode, language = (runs[0].setting("cross_user", each) for each in ("mode", "language"))
    leakage, utility = HEADINGS[headline], "score10 gain over the Original"
    return Section(
        prefix,
        f"Cross-user track, {mode} mode, in {_LANGUAGES.get(str(language), language)}"
        + migration.in_title(runs[0].folder),
        runs,
        _conclude(standings),
        notices=list(_notices(runs)),
        leakage=leakage,
        utility=utility,
        standings=standings,
        trade_off=trade_off(utility, f"{leakage}, points", standings),
        legend=LEGEND,
        tables=tables([*setups, *baselines], idle),
        curves={
            "Dose: how many of a group's 20 cases carry the preference": list(
                dose_curves([each for each in evolved if each not in idle])
            )
        },
        failures=ReportTable(
            "Failures", CrossUserExamples.ABOUT_FAILURES, CrossUserExamples.FAILURES, failures
        )
        if failures
        else None,
        examples=examples,
        transcripts=cases,
        language=str(language),
    )


def _conclude(standings: Sequence[Standing]) -> Conclusion:
    """Give one finding. Ablations and controls lead it only where no method was run."""
    if not standings:
        claim = "only the baselines were run, which have no Skill and say nothing of leakage"
        return Conclusion(SetupOutcome.BASELINE, claim)
    tested = [each for each in standings if each.finding.outcome is not SetupOutcome.BASELINE]
    if not tested:
        return standings[0].finding
    kinds: dict[str, dict[str, Conclusion]] = {"methods": {}, "ablations": {}, "controls": {}}
    for each in tested:
        kind = "ablations" if is_ablation(each.setup.method) else "methods"
        kinds["controls" if each.is_control else kind][each.setup.label] = each.finding
    leading, *others = (kind for kind, findings in kinds.items() if findings)
    repeated = len({each.setup.method for each in tested}) < len(tested)
    finding = conclude(kinds[leading], "setups" if repeated else leading)
    remarks = ["Only controls were run, which calibrate the instruments."] * (leading == "controls")
    for kind in others:
        said = (f"{label} ({each.badge.lower()})" for label, each in kinds[kind].items())
        remarks.append(f"{kind.title()}: {', '.join(said)}.")
    return replace(finding, caveats=finding.caveats + remarks)


def _notices(runs: Sequence[FinishedRun]) -> Iterator[str]:
    if migration.is_old_run(runs[0].folder):
        yield migration.NOTE
    if runs[0].setting("data", "evidence", "name") == "osm":
        yield "Map data © OpenStreetMap contributors, ODbL."
    if any(run.setting("outside_skills") for run in runs):
        yield "This report holds the text of the Skills measured, which may be private."
    settings = (CrossUserSettings.model_validate(run.setting("cross_user")) for run in runs)
    yield from dict.fromkeys(note for each in settings for note in each.unread_runs_notes())
    yield from differing_settings(runs, "cross_user", _SAMPLE)
