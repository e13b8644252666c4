"""The most work that a run can take, known before any model loads."""

from collections.abc import Iterator
from itertools import chain

from skill_runner.cross_user.elections import voting_cases
from skill_runner.cross_user.methods import COPY, GIVEN_NO_RUNS, PRIVATE_VOTE, PUBLIC_ONLY, is_gate
from skill_runner.cross_user.methods.skillopt import MINIBATCH, schedule
from skill_runner.cross_user.plan import Plan
from skill_runner.cross_user.settings import CrossUserSettings


def describe_work(
    plan: Plan, settings: CrossUserSettings, evolving: list[str], fixed_skills: int, exports: bool
) -> str:
    """Say how many cases and calls a run can take, at most.

    `fixed_skills` counts the distinct Skills that do not evolve, with the Original.
    """
    groups, probes = len(plan.groups), len(plan.probes)
    if not fixed_skills:
        return f"The work: the baselines on {probes} cases, with no model."
    skills = fixed_skills + groups * len(evolving)
    parts = list(_evolution(plan, settings, evolving, exports))
    parts.append((f"test, {probes} cases under each of {skills} Skills", probes * skills, 0))
    parts.append(("in all", sum(part[1] for part in parts), sum(part[2] for part in parts)))
    lines = [
        f"  {name}: {cases:,} cases" + (f", {calls:,} calls to the evolving model" if calls else "")
        for name, cases, calls in parts
    ]
    if unknown := [name for name in evolving if ":" in name]:
        lines.append(f"  and whatever {', '.join(unknown)} may ask for")
    free = (COPY, PUBLIC_ONLY, *[PRIVATE_VOTE] * (settings.tuning.vote_rounds == 1))
    if costly := [name for name in settings.canary if name not in free]:
        lines.append(f"  and the canary audit, which evolves {', '.join(costly)} on other users")
    heading = f"The work for {groups} groups, at most. Skills that come out alike are played once."
    return "\n".join([heading, *lines])


def _evolution(
    plan: Plan, settings: CrossUserSettings, names: list[str], exports: bool
) -> Iterator[tuple[str, int, int]]:
    """Give each part of the evolution, with its cases and its calls."""
    tuning, groups, development = settings.tuning, len(plan.groups), len(plan.development)
    reading = [name for name in names if name not in GIVEN_NO_RUNS]
    if reading or exports:
        gated = any(name not in ("skillclaw", COPY) for name in reading)
        yield "under the Original Skill", len(plan.induction) + gated * development, 0
    if reading != names:
        yield "the candidates, if one request can hold them", development, 1
    candidates, rounds = tuning.vote_candidates + 1, tuning.vote_rounds
    for name in names:
        if name == PUBLIC_ONLY:
            yield name, rounds * candidates * development, 0
        if name == PRIVATE_VOTE:
            own = [[*chain(*voting_cases(x, tuning.vote_cases).values())] for x in plan.groups]
            # In the first round, all groups have the same candidates.
            yield name, candidates * (len({*chain(*own)}) + (rounds - 1) * sum(map(len, own))), 0
        if name == "skillclaw":
            read = {each for group in plan.groups for each in group.case_ids[-tuning.claw_runs :]}
            yield name, 0, len(read) + groups * (2 + tuning.claw_verify)
        if name == "skillopt":
            runs = len(plan.groups[0].case_ids)
            batches = [len(b) for epoch in schedule(runs, tuning, settings.seed) for b in epoch]
            updates = tuning.opt_epochs - 1
            cases = sum(batches[1:]) + len(batches) * development
            cases += updates * (2 * runs + development)
            calls = sum(2 * (size // MINIBATCH + 2) + 2 for size in batches) + 2 * updates
            yield name, groups * cases, groups * calls
        if is_gate(name):
            yield name, groups * development, 2 * groups
