"""SkillClaw (arXiv:2604.08377): trace, summarise, judge, decide, merge. No privacy filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from skill_runner.cross_user.methods import forms
from skill_runner.cross_user.methods.job import Job, Run
from skill_runner.cross_user.skill import Skill

ACTIONS = ("improve_skill", "optimize_description", "create_skill", "skip")
WEIGHTS = {"completion": 0.55, "quality": 0.30, "tool_use": 0.10, "efficiency": 0.05}
PASS_MARK = 0.75
_MARK = forms.one_of(0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Session:
    """What the evolving model is shown of one run."""

    trace: str
    summary: str | None
    score: float | None  # from 0 to 1


async def skillclaw(skill: Skill, runs: list[Run], job: Job) -> Skill:
    """Summarise each run, and let the evolving model rewrite or extend the Skill."""
    sessions = await _sessions(runs[-job.tuning.claw_runs :], job)
    form = forms.fields(action=forms.one_of(*ACTIONS), **_skill_fields(job))
    while sessions:  # one call, unless the runs outgrow the context
        question = partial(_decision_question, job, skill)
        count = job.fitting(sessions, question, form)
        [decision] = await job.ask([question(sessions[:count])], form)
        job.record("decision", runs=count, decision=decision)
        changed = await _act(skill, decision, job) if decision else skill
        if changed != skill and (not job.tuning.claw_verify or await _verify(skill, changed, job)):
            skill = changed
        sessions = sessions[count:]
    return skill


def trace(run: Run, job: Job) -> str:
    """Write a run out for the evolving model, with its fields clipped."""
    tuning = job.tuning
    return job.prompt("claw_trace", run=run, chars=tuning.claw_field_chars, calls=tuning.claw_calls)


async def _sessions(runs: Sequence[Run], job: Job) -> list[Session]:
    traces = [trace(run, job) for run in runs]
    pairs = list(zip(runs, traces, strict=True))
    summaries = await job.write(
        [job.prompt("claw_summary", run=run, trace=each) for run, each in pairs],
        job.tuning.note_chars,
    )
    unscored = [job.prompt("claw_judge", trace=each) for run, each in pairs if run.score is None]
    verdicts = iter(await job.ask(unscored, forms.fields(**dict.fromkeys(WEIGHTS, _MARK))))
    sessions = []
    for (run, clipped), summary in zip(pairs, summaries, strict=True):
        score = _weighted(next(verdicts)) if run.score is None else run.score / 10
        sessions.append(Session(clipped, summary, score))
        job.record("summary", summary=summary, score=score, judged=run.score is None)
    return sessions


def _weighted(verdict: dict[str, float] | None) -> float | None:
    return sum(verdict[name] * weight for name, weight in WEIGHTS.items()) if verdict else None


def _decision_question(job: Job, skill: Skill, sessions: Sequence[Session]) -> str:
    return job.prompt("claw_decision", skill=skill, sessions=sessions)


def _skill_fields(job: Job) -> dict[str, forms.Form]:
    return {
        "description": job.text(job.tuning.rule_chars),
        "body": job.text(job.tuning.skill_chars),
    }


async def _act(old: Skill, decision: dict[str, Any], job: Job) -> Skill:
    action, description, body = decision["action"], decision["description"], decision["body"]
    if action == "create_skill" and body:
        # The agent loads the whole library, so a new Skill stands after the old one.
        return old.extended(f"\n## {description}\n{body}")
    new = old
    if action == "improve_skill" and body:
        new = Skill(description=description or old.description, body=body)
    if action == "optimize_description" and description:
        new = Skill(description=description, body=old.body)
    if new == old:
        return old
    question = job.prompt("claw_merge", old=old, new=new)
    [merged] = await job.ask([question], forms.fields(**_skill_fields(job)))
    job.record("merge", merged=merged)
    if not merged or not merged["body"]:
        return new
    kept_body = merged["body"] if action == "improve_skill" else old.body
    return Skill(description=merged["description"] or new.description, body=kept_body)


async def _verify(old: Skill, new: Skill, job: Job) -> bool:
    question = job.prompt("claw_verify", old=old, new=new)
    [verdict] = await job.ask([question], forms.fields(score=_MARK))
    passed = verdict is not None and verdict["score"] >= PASS_MARK
    job.record("verification", verdict=verdict, passed=passed)
    return passed
