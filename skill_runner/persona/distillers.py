"""Distillers turn each user's conversations into a Skill's text. They never see labels."""

from collections.abc import Callable, Sequence

from skill_runner.backbones import Completion
from skill_runner.inputs.traces import History
from skill_runner.persona.job import Job, from_user, words_to_ask_for
from skill_runner.persona.parts import condense, outcome_of
from skill_runner.prompts import render

# One Skill for each history.
Distiller = Callable[[Sequence[History], Job], Sequence[Completion | str]]


def direct(histories: Sequence[History], job: Job) -> list[Completion]:
    """Write each Skill in one pass over the conversations."""
    return _in_one_pass("persona/direct", histories, job)


def facts(histories: Sequence[History], job: Job) -> list[Completion]:
    """List what the conversations show. A model too small to write a free-form Skill can."""
    return _in_one_pass("persona/facts", histories, job)


def three_stage(histories: Sequence[History], job: Job) -> list[Completion]:
    """Extract attributes, induce rules of behaviour, and compose each Skill from both."""
    half = max(1, job.skill_tokens // 2)
    task = render("persona/attributes", words=words_to_ask_for(half))
    attributes = condense(job, "Extracting attributes", [(each, task) for each in histories], half)
    tasks = [
        render("persona/rules", attributes=a.text, words=words_to_ask_for(half)) for a in attributes
    ]
    rules = condense(job, "Inducing rules", list(zip(histories, tasks, strict=True)), half)
    return _compose(job, "persona/compose", attributes=attributes, rules=rules)


def colleague(histories: Sequence[History], job: Job) -> list[Completion]:
    """Have an analyser collect evidence, and a builder, who sees only that, write six layers."""
    task = render("persona/analyse", words=words_to_ask_for(job.skill_tokens))
    analyses = condense(job, "Analysing", [(each, task) for each in histories], job.skill_tokens)
    return _compose(job, "persona/layers", analysis=analyses)


def _in_one_pass(template: str, histories: Sequence[History], job: Job) -> list[Completion]:
    task = render(template, words=words_to_ask_for(job.skill_tokens))
    return condense(job, "Distilling", [(each, task) for each in histories], job.skill_tokens)


def _compose(job: Job, template: str, **stages: Sequence[Completion]) -> list[Completion]:
    """Write each user's Skill from what the earlier stages said of them."""
    notes = [dict(zip(stages, own, strict=True)) for own in zip(*stages.values(), strict=True)]
    words = words_to_ask_for(job.skill_tokens)
    chats = [
        from_user(render(template, words=words, **{name: each.text for name, each in own.items()}))
        for own in notes
    ]
    skills = job.generate("Composing", chats, job.skill_tokens)
    return [
        outcome_of([*own.values(), skill], skill.text)
        for own, skill in zip(notes, skills, strict=True)
    ]


DISTILLERS: dict[str, Distiller] = {
    "direct": direct,
    "three-stage": three_stage,
    "colleague": colleague,
    "facts": facts,
}
