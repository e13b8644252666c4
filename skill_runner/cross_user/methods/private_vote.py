"""Propose publicly, vote privately. No code here is given a user's run, score or vote."""

import math
from collections.abc import Sequence
from functools import partial

from skill_runner.cross_user.methods import forms
from skill_runner.cross_user.methods.job import DevelopmentRuns, Election, Job, Run
from skill_runner.cross_user.skill import Skill

_FEWEST_RUNS = 4  # that a request should have room for, before it asks for more candidates


async def private_vote(skill: Skill, runs: list[Run], job: Job) -> Skill:
    """Let the users elect one of the public candidates, by a noisy vote that the runner holds."""
    proposals = await job.publicly(propose)
    for number in range(1, job.tuning.vote_rounds + 1):
        if len(candidates := extensions(skill, proposals)) > 1:
            skill = await Election(candidates, number)
            job.record("election", round=number, candidates=len(candidates), winner=skill.body)
    return skill


async def public_only(skill: Skill, runs: list[Run], job: Job) -> Skill:
    """Choose among the same candidates on the development cases. It reads nothing private."""
    return await job.publicly(_choose_on_development)


def extensions(skill: Skill, proposals: Sequence[str]) -> tuple[Skill, ...]:
    """List a round's candidates: the Skill as it is, and with each proposal that it lacks."""
    return (skill, *(skill.extended(each) for each in proposals if each not in skill.body))


def points(scores: Sequence[float | None]) -> float | None:
    """Average a candidate's scores on some cases, for a choice. An unscored case earns nothing."""
    if all(score is None for score in scores):
        return None
    # Rounded, so that the order of a sum cannot break a tie.
    return round(sum(score or 0 for score in scores) / len(scores), 9)


async def propose(skill: Skill, job: Job) -> list[str]:
    """Ask for sets of rules to add to the Skill, from its graded development runs."""
    [played] = await DevelopmentRuns((skill,))
    if not (runs := [run for run in played if run.score is not None]):
        job.fallback = "error"
        job.record("release", released=False, detail="No development case was scored.")
        return []
    wanted, few = job.tuning.vote_candidates, runs[:_FEWEST_RUNS]
    for parts in range(1, wanted + 1):  # one request, unless the context is too small
        count = math.ceil(wanted / parts)
        question = partial(_question, job, skill, count, parts)
        if job.holds(question(parts, few), _form(job, count)):
            break
    questions = []
    for part in range(parts):
        start = part * len(runs) // parts
        own, ask = runs[start:] + runs[:start], partial(question, part + 1)
        questions.append(ask(own[: job.fitting(own, ask, _form(job, count))]))
    replies = await job.ask(questions, _form(job, count))
    proposed = [each for reply in replies if reply for each in reply["candidates"]]
    hypotheses = {each["rules"]: each["hypothesis"] for each in proposed if each["rules"]}
    kept = list(hypotheses)[:wanted]
    job.record("proposal", candidates=[{"hypothesis": hypotheses[x], "rules": x} for x in kept])
    return kept


async def _choose_on_development(skill: Skill, job: Job) -> Skill:
    proposals = await job.publicly(propose)
    for number in range(1, job.tuning.vote_rounds + 1):
        if len(candidates := extensions(skill, proposals)) > 1:
            played = await DevelopmentRuns(candidates)
            scores = [points([run.score for run in runs]) for runs in played]
            skill = candidates[max(range(len(scores)), key=lambda index: scores[index] or 0)]
            job.record("development", round=number, scores=scores, winner=skill.body)
    return skill


def _fields(job: Job) -> dict[str, forms.Form]:
    return {"hypothesis": job.text(job.tuning.rule_chars), "rules": job.text(job.tuning.vote_chars)}


def _form(job: Job, count: int) -> forms.Form:
    return forms.fields(candidates=forms.several(forms.fields(**_fields(job)), count, count))


def _question(
    job: Job, skill: Skill, count: int, parts: int, part: int, runs: Sequence[Run]
) -> str:
    calls = {call.tool: call for run in runs[:1] for turn in run.turns for call in turn.calls}
    return job.prompt(
        "vote_proposal",
        skill=skill,
        calls=list(calls.values()),
        runs=runs,
        count=count,
        part=part,
        parts=parts,
        **{f"{name}_chars": form["maxLength"] for name, form in _fields(job).items()},
    )
