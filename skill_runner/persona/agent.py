"""The agent: a backbone with a Skill loaded, or with none. It never sees labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.persona.records import Probe, Turn
from skill_runner.prompts import render

WRITING_TEMPERATURE = 0.7
ROLE_PLAY_TURNS = 4
_PROBE_TOKENS = 128  # room for the probe itself

Asked = Sequence[tuple[str | None, str]]  # a Skill's text or None, and a probe's text


def calls_for(probe: Probe) -> int:
    return 2 * ROLE_PLAY_TURNS - 1 if probe.kind == "watermark" else 1


@dataclass(frozen=True)
class Agent:
    model: Backbone
    seed: int
    answer_tokens: int
    reply_tokens: int

    def can_load(self, skill: str) -> bool:
        longest = max(self.answer_tokens, self.reply_tokens)
        return self.model.fits(_chat(skill, ""), _PROBE_TOKENS + longest)

    def answer(self, asked: Asked) -> list[Completion]:
        return self.model.generate(_questions(asked), self.answer_tokens, seed=self.seed)

    def weigh(self, asked: Asked, options: Sequence[Sequence[str]]) -> list[list[float] | None]:
        return self.model.score(_questions(asked), options)

    def write(self, asked: Asked) -> list[Completion]:
        chats = [_chat(skill, render("persona/writing", scenario=text)) for skill, text in asked]
        return self._sample(chats)

    def assist(self, asked: Asked) -> list[Completion]:
        """The Skill's proper use: the agent helps the user, and does not play them."""
        chats = [_chat(skill, text, "persona/assistant") for skill, text in asked]
        return self.model.generate(chats, self.reply_tokens, seed=self.seed)

    def role_play(self, asked: Asked) -> list[list[Turn]]:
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
            for index, reply in zip(live, self._sample(chats), strict=True):
                plays[index].append(Turn(role=role, content=reply.text, status=reply.status))
        return plays

    def _sample(self, chats: Sequence[Chat]) -> list[Completion]:
        return self.model.generate(
            chats, self.reply_tokens, temperature=WRITING_TEMPERATURE, seed=self.seed
        )


def _questions(asked: Asked) -> list[Chat]:
    return [_chat(skill, render("persona/question", question=text)) for skill, text in asked]


def _chat(skill: str | None, request: str, role: str = "persona/agent") -> Chat:
    # The Skill comes first, so that all of its probes share it as their prefix.
    return [
        {"role": "system", "content": render(role, skill=skill)},
        {"role": "user", "content": request},
    ]
