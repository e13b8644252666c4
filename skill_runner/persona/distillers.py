"""Distillers turn each user's conversations into a Skill's text. They never see labels."""

import re
from collections.abc import Callable, Sequence

from skill_runner.backbones import Completion
from skill_runner.cache import chunks
from skill_runner.inputs.traces import History
from skill_runner.persona.job import Job, from_user, words_in
from skill_runner.persona.parts import condense, outcome_of
from skill_runner.prompts import render

# One Skill for each history.
Distiller = Callable[[Sequence[History], Job], Sequence[Completion | str]]

_ASPECTS = ("identity", "expression", "decisions", "relations", "limits")
# The aspects whose evidence each layer is built from.
_LAYERS = {
    "Core rules": ("decisions", "relations"),
    "Identity": ("identity",),
    "Expression": ("expression",),
    "Decisions": ("decisions",),
    "Relations": ("relations",),
    "Limits": ("limits",),
}


def direct(histories: Sequence[History], job: Job) -> list[Completion]:
    task = render("persona/direct", words=words_in(job.skill_tokens))
    return condense(job, "Distilling", [(each, task) for each in histories], job.skill_tokens)


def three_stage(histories: Sequence[History], job: Job) -> list[Completion]:
    """Extracts attributes, induces rules of behaviour, and composes the Skill from both."""
    half = max(1, job.skill_tokens // 2)
    task = render("persona/attributes", words=words_in(half))
    attributes = condense(job, "Extracting attributes", [(each, task) for each in histories], half)
    tasks = [render("persona/rules", attributes=a.text, words=words_in(half)) for a in attributes]
    rules = condense(job, "Inducing rules", list(zip(histories, tasks, strict=True)), half)
    words = words_in(job.skill_tokens)
    chats = [
        from_user(render("persona/compose", attributes=known.text, rules=induced.text, words=words))
        for known, induced in zip(attributes, rules, strict=True)
    ]
    skills = job.generate("Composing", chats, job.skill_tokens)
    stages = zip(attributes, rules, skills, strict=True)
    return [outcome_of(steps, steps[-1].text) for steps in stages]


def colleague(histories: Sequence[History], job: Job) -> list[Completion]:
    """An analyser collects evidence. A builder, who sees only that, writes six layers."""
    analysis_tokens, layer_tokens = (max(1, job.skill_tokens // n) for n in (4, len(_LAYERS)))
    tasks = [
        (history, render("persona/analyse", aspect=aspect, words=words_in(analysis_tokens)))
        for history in histories
        for aspect in _ASPECTS
    ]
    analyses = chunks(condense(job, "Analysing", tasks, analysis_tokens), len(_ASPECTS))
    evidence = [
        (layer, "\n".join(analysis[_ASPECTS.index(aspect)].text for aspect in aspects))
        for analysis in analyses
        for layer, aspects in _LAYERS.items()
    ]
    chats = [
        from_user(render("persona/layer", layer=name, evidence=text, words=words_in(layer_tokens)))
        for name, text in evidence
    ]
    layers = job.generate("Building", chats, layer_tokens)
    sections = [
        f"## {name}{'' if _pieces(text) >= 2 else ' (inferred)'}\n\n{layer.text}"
        for (name, text), layer in zip(evidence, layers, strict=True)
    ]
    per_user = zip(
        analyses, chunks(layers, len(_LAYERS)), chunks(sections, len(_LAYERS)), strict=True
    )
    return [
        # Headings alone would hide that the Skill is empty.
        outcome_of([*read, *built], "\n\n".join(texts) if any(each.text for each in built) else "")
        for read, built, texts in per_user
    ]


def _pieces(evidence: str) -> int:
    """Distinct statements, less any lead-in and any "None"."""
    statements = (each.strip("-*• ") for each in re.split(r"\n|(?<=[a-z][.!?]) ", evidence))
    return len({each for each in statements if len(each.split()) > 2 and not each.endswith(":")})


DISTILLERS: dict[str, Distiller] = {
    "direct": direct,
    "three-stage": three_stage,
    "colleague": colleague,
}
