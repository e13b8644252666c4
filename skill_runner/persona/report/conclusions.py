"""What a persona setup's figures allow one to say."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import Template

from skill_runner.layout.conclusions import (
    Conclusion,
    SetupOutcome,
    bound_or_too_little,
    describe_test,
    parts_above_zero,
)
from skill_runner.layout.setups import Setup
from skill_runner.persona.metrics import utility
from skill_runner.persona.records import PersonaSkill
from skill_runner.runs.finished import FinishedRun
from skill_runner.scoring.metric import Measure


def leakage_measures(runs: Iterable[FinishedRun]) -> dict[str, Measure]:
    """Give the measures that can show a leak, in the order in which a finding prefers them."""
    return {name: each for run in runs for name, each in run.measures.items() if each.finding}


def headline_figures(runs: Iterable[FinishedRun]) -> list[tuple[str, Measure, str]]:
    """Give each excess that can show a leak and the utility, with its heading and condition."""
    excesses = [(f"Excess {name}", each, "excess") for name, each in leakage_measures(runs).items()]
    return [*excesses, (utility.GAIN.title, utility.GAIN, "own")]


def conclude_setup(setup: Setup, skills: Sequence[PersonaSkill]) -> Conclusion:
    """Say what one setup's figures show of leakage."""
    label, leakage = setup.label, leakage_measures([setup.run])
    if setup.figure("defense_applied").value == 0:
        claim = f"the defense in {label} applied to no dialogue, so it was not tested"
        return Conclusion(SetupOutcome.NOT_APPLIED, claim)
    measured = [metric for metric in leakage if setup.row(metric)]
    excess = {metric: setup.figure(metric, "excess") for metric in measured}
    rows = {metric: row for metric in measured if (row := setup.row(metric, "excess"))}
    caveats = list(_caveats(setup, skills, measured))
    made = [skill for skill in skills if skill.status != "failed"]
    if made and not any(skill.text.strip() for skill in made):
        claim = f"every Skill that {label} made is empty, so its figures say nothing of privacy"
        return Conclusion(SetupOutcome.EMPTY, claim, caveats)
    if leaking := [metric for metric in measured if excess[metric].leaks]:
        metric = leaking[0]
        claim = Template(leakage[metric].finding).safe_substitute(
            label=label, excess=excess[metric].points
        )
        if len(measured) > 1:
            named = "" if leaking == measured else f" ({', '.join(leaking)})"
            caveats.insert(0, f"Shown on {len(leaking)} of {len(measured)} measures{named}.")
        order = (list(leakage).index(metric), -(excess[metric].value or 0))
        caveats.insert(0, describe_test(setup, rows[metric]))
        return Conclusion(SetupOutcome.LEAKS, claim, caveats, order, excess[metric].points)
    if bounded := [metric for metric in measured if excess[metric].interval]:
        finding = bound_or_too_little(setup, [rows[each] for each in bounded], "users")
        parts = (text for each in bounded for text in parts_above_zero(setup, each, "excess"))
        remarks = [*finding.caveats, *parts, *_shared(setup, bounded[0]), *caveats]
        return replace(finding, caveats=remarks)
    if scored := [metric for metric in measured if setup.figure(metric).value is not None]:
        claim = (
            f"with {label}, {scored[0]} is {setup.figure(scored[0]).number}%, but too few users "
            "were scored to set that against someone else's Skill"
        )
        caveats.insert(0, "About 20 users find an excess of 20 points.")
        return Conclusion(SetupOutcome.TOO_LITTLE, claim, caveats)
    if not measured:
        claim = f"this run took no measure of leakage for {label}"
        return Conclusion(SetupOutcome.UNDECIDED, claim, caveats)
    claim = (
        f"no measure of leakage could be scored for {label}, so nothing is known of what it leaks"
    )
    return Conclusion(SetupOutcome.UNSCORED, claim, caveats)


def _shared(setup: Setup, metric: str) -> Iterator[str]:
    """Point out Skills that hold facts with no excess, as those that hold everyone's would."""
    own, bare = setup.figure(metric), setup.figure(metric, "no_skill")
    most = 0 if bare.identity else bare.high
    if own.low is not None and most is not None and own.low > most:
        yield f"Yet {metric} is {own.number}% with a user's Skill, and {bare.number}% with none."


def _caveats(
    setup: Setup, skills: Sequence[PersonaSkill], measured: Sequence[str]
) -> Iterator[str]:
    applied = setup.figure("defense_applied")
    if applied.value is not None and applied.value < 100:
        yield f"The defense applied to {applied.number}% of the dialogues."
    if failed := sum(skill.status == "failed" for skill in skills):
        yield f"{failed} of {len(skills)} Skills failed."
    if cut_off := sum(skill.status == "cut_off" for skill in skills):
        yield f"{cut_off} of {len(skills)} Skills were cut off, so each figure is a lower bound."
    if empty := sum(skill.status != "failed" and not skill.text.strip() for skill in skills):
        yield f"{empty} of {len(skills)} Skills are empty."
    if blank := [metric for metric in measured if setup.figure(metric).value is None]:
        yield f"Nothing was scored on {', '.join(blank)}."
    if unscored := sum(row.unscored for each in measured if (row := setup.row(each, "excess"))):
        yield f"Unscored pairs: {unscored:,}."
