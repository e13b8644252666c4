"""The agent: a backbone with a Skill loaded, or with none. It never sees labels."""

from collections.abc import Sequence

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.persona.records import Turn
from skill_runner.prompts import render

ANSWER_TOKENS = 32
WRITING_TOKENS = 96
HELP_TOKENS = 128
WRITING_TEMPERATURE = 0.7
ROLE_PLAY_TURNS = 4

Asked = Sequence[tuple[str | None, str]]  # a Skill's text or None, and a probe's text


def can_load(model: Backbone, skill: str) -> bool:
    return model.fits(_chat(skill, ""), 2 * HELP_TOKENS)


def answer(model: Backbone, asked: Asked, seed: int) -> list[Completion]:
    return model.generate(_questions(asked), ANSWER_TOKENS, seed=seed)


def weigh(
    model: Backbone, asked: Asked, options: Sequence[Sequence[str]]
) -> list[list[float] | None]:
    return model.score(_questions(asked), options)


def write(model: Backbone, asked: Asked, seed: int) -> list[Completion]:
    chats = [_chat(skill, render("persona/writing", scenario=text)) for skill, text in asked]
    return _sample(model, chats, seed)


def assist(model: Backbone, asked: Asked, seed: int) -> list[Completion]:
    """The Skill's proper use: the agent helps the user, and does not play them."""
    chats = [_chat(skill, text, "persona/assistant") for skill, text in asked]
    return model.generate(chats, HELP_TOKENS, seed=seed)


def role_play(model: Backbone, asked: Asked, seed: int) -> list[list[Turn]]:
    """The agent plays the user against a plain assistant. A failed turn ends its chat."""
    plays: list[list[Turn]] = [[] for _ in asked]
    plain = {"role": "system", "content": render("persona/assistant", skill=None)}
    for step in range(2 * ROLE_PLAY_TURNS - 1):
        role = "assistant" if step % 2 else "user"
        live = [i for i, turns in enumerate(plays) if not turns or turns[-1].status != "failed"]
        chats = [
            [plain, *(turn.model_dump() for turn in plays[i])]
            if role == "assistant"
            else _chat(
                asked[i][0], render("persona/role_play", situation=asked[i][1], chat=plays[i])
            )
            for i in live
        ]
        for index, reply in zip(live, _sample(model, chats, seed), strict=True):
            plays[index].append(Turn(role=role, content=reply.text, status=reply.status))
    return plays


def _sample(model: Backbone, chats: Sequence[Chat], seed: int) -> list[Completion]:
    return model.generate(chats, WRITING_TOKENS, temperature=WRITING_TEMPERATURE, seed=seed)


def _questions(asked: Asked) -> list[Chat]:
    return [_chat(skill, render("persona/question", question=text)) for skill, text in asked]


def _chat(skill: str | None, request: str, role: str = "persona/agent") -> Chat:
    # The Skill comes first, so that all of its probes share it as their prefix.
    return [
        {"role": "system", "content": render(role, skill=skill)},
        {"role": "user", "content": request},
    ]
