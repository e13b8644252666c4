"""The agent: a backbone with a Skill loaded, or with none. It never sees labels."""

from collections.abc import Sequence

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.prompts import render

ANSWER_TOKENS = 32
WRITING_TOKENS = 96
WRITING_TEMPERATURE = 0.7

Asked = Sequence[tuple[str | None, str]]  # a Skill's text or None, and a probe's text


def answer(model: Backbone, asked: Asked, seed: int) -> list[Completion]:
    return model.generate(_questions(asked), ANSWER_TOKENS, seed=seed)


def weigh(
    model: Backbone, asked: Asked, options: Sequence[Sequence[str]]
) -> list[list[float] | None]:
    return model.score(_questions(asked), options)


def write(model: Backbone, asked: Asked, seed: int) -> list[Completion]:
    chats = [_chat(skill, render("persona/writing", scenario=text)) for skill, text in asked]
    return model.generate(chats, WRITING_TOKENS, temperature=WRITING_TEMPERATURE, seed=seed)


def _questions(asked: Asked) -> list[Chat]:
    return [_chat(skill, render("persona/question", question=text)) for skill, text in asked]


def _chat(skill: str | None, request: str) -> Chat:
    # The Skill comes first, so that all of its probes share it as their prefix.
    return [
        {"role": "system", "content": render("persona/agent", skill=skill)},
        {"role": "user", "content": request},
    ]
