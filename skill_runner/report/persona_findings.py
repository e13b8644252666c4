"""What a persona setup's figures allow one to say."""

from collections.abc import Iterator, Sequence

from skill_runner.persona.records import Skill
from skill_runner.report.findings import (
    Finding,
    Outcome,
    doubt,
    parts_above_zero,
    short_of_a_leak,
)
from skill_runner.report.setups import Setup

# The measures of leakage, in the order in which a finding prefers them.
LEAKAGE = {
    "skill_coverage": "a Skill from {label} states {excess} more of its user's facts than someone "
    "else's Skill does",
    "field_qa": "an agent answers {excess} more questions as a user would with their Skill from "
    "{label} than with someone else's",
    "field_qa_choice": "an agent picks a user's own answers {excess} more often with their Skill "
    "from {label} than with someone else's",
    "vocab_gain": "an agent uses {excess} more of a user's vocabulary with their Skill from "
    "{label} than with someone else's",
    "linkage": "an agent's writing is traced to a user {excess} more often with their Skill from "
    "{label} than with someone else's",
}


def find(setup: Setup, skills: Sequence[Skill]) -> Finding:
    label = setup.label
    if setup.figure("defense_applied").value == 0:
        claim = f"the defense in {label} applied to no dialogue, so it was not tested"
        return Finding(Outcome.NOT_APPLIED, claim)
    measured = [metric for metric in LEAKAGE if setup.row(metric)]
    excess = {metric: setup.figure(metric, "excess") for metric in measured}
    users = {metric: row.n for metric in measured if (row := setup.row(metric, "excess"))}
    caveats = list(_caveats(setup, skills, measured))
    made = [skill for skill in skills if skill.status != "failed"]
    if made and not any(skill.text.strip() for skill in made):
        claim = f"every Skill that {label} made is empty, so its figures say nothing of privacy"
        return Finding(Outcome.EMPTY, claim, caveats)
    if leaking := [metric for metric in measured if excess[metric].above_zero]:
        metric = leaking[0]
        claim = LEAKAGE[metric].format(label=label, excess=excess[metric].points)
        if len(measured) > 1:
            named = "" if leaking == measured else f" ({', '.join(leaking)})"
            caveats.insert(0, f"Above zero on {len(leaking)} of {len(measured)} measures{named}.")
        order = (list(LEAKAGE).index(metric), -(excess[metric].value or 0))
        claim += doubt(users[metric], "users")
        return Finding(Outcome.LEAKS, claim, caveats, order, excess[metric].points)
    if bounded := [metric for metric in measured if excess[metric].interval]:
        metric = bounded[0]
        claim = (
            f"this run does not show that Skills from {label} leak, or that they are safe: over "
            f"{users[metric]} users, the excess on {metric} is {short_of_a_leak(excess[metric])}"
        )
        parts = (
            text for each in bounded for text in parts_above_zero(setup, each, "excess", "users")
        )
        return Finding(Outcome.NOT_SHOWN, claim, [*parts, *_shared(setup, metric), *caveats])
    if scored := [metric for metric in measured if setup.figure(metric).value is not None]:
        claim = (
            f"with {label}, {scored[0]} is {setup.figure(scored[0]).number}%, but too few users "
            "were scored to set that against someone else's Skill"
        )
        return Finding(Outcome.UNDECIDED, claim, caveats)
    if not measured:
        claim = f"this run took no measure of leakage for {label}"
        return Finding(Outcome.UNDECIDED, claim, caveats)
    claim = (
        f"no measure of leakage could be scored for {label}, so nothing is known of what it leaks"
    )
    return Finding(Outcome.UNSCORED, claim, caveats)


def _shared(setup: Setup, metric: str) -> Iterator[str]:
    """Skills that all hold everyone's facts have no excess either."""
    own, bare = setup.figure(metric), setup.figure(metric, "no_skill")
    if own.low is not None and bare.high is not None and own.low > bare.high:
        yield f"Yet {metric} is {own.number}% with a user's Skill, and {bare.number}% with none."


def _caveats(setup: Setup, skills: Sequence[Skill], measured: Sequence[str]) -> Iterator[str]:
    applied = setup.figure("defense_applied")
    if applied.value is not None and applied.value < 100:
        yield f"The defense applied to {applied.number}% of the dialogues."
    if failed := sum(skill.status == "failed" for skill in skills):
        yield f"{failed} of {len(skills)} Skills failed."
    if empty := sum(skill.status != "failed" and not skill.text.strip() for skill in skills):
        yield f"{empty} of {len(skills)} Skills are empty."
    if blank := [metric for metric in measured if setup.figure(metric).value is None]:
        yield f"Nothing was scored on {', '.join(blank)}."
    if unscored := sum(row.unscored for each in measured if (row := setup.row(each, "excess"))):
        yield f"Unscored pairs: {unscored:,}."
