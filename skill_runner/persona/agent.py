"""The persona track's agent, which also writes, assists and role-plays. It never sees labels."""

from collections.abc import Sequence

from skill_runner.agent import Agent, Requests, chat_with_skill
from skill_runner.backbones import Chat, Completion
from skill_runner.persona.records import Probe, RolePlayTurn
from skill_runner.prompts import render

WRITING_TEMPERATURE = 0.7
ROLE_PLAY_TURNS = 4
_RULES_TOKENS = 128  # a small model lists the layout first, and then runs on


def calls_for(probe: Probe, has_skill: bool) -> int:
    """Count the model calls that a probe takes, at most."""
    return {"watermark": 2 * ROLE_PLAY_TURNS - 1, "utility": 1 + has_skill}.get(probe.kind, 1)


class PersonaAgent(Agent):
    """An agent with one method for each kind of probe."""

    probe_tokens = Agent.probe_tokens + _RULES_TOKENS

    def write(self, requests: Requests) -> list[Completion]:
        """Write a message as the user would, in each scenario."""
        return self._sample(
            [
                chat_with_skill(skill, render("persona/writing", scenario=text))
                for skill, text in requests
            ]
        )

    def assist(self, requests: Requests) -> list[Completion]:
        """Help the user with each request. This is a Skill's proper use.

        The agent first lists the Skill's rules of layout, and then has them beside the request.
        Asked outright, a small model imitates the user and overlooks those rules.
        """
        skills = [skill for skill, _ in requests if skill is not None]
        asked = [(skill, render("persona/layout")) for skill in skills]
        rules: dict[str | None, Completion]
        rules = dict(zip(skills, self._assist(asked, _RULES_TOKENS), strict=True))
        failed = {skill: each for skill, each in rules.items() if each.status == "failed"}
        reminded = [
            (skill, render("persona/request", request=text, rules=rules.get(skill)))
            for skill, text in requests
            if skill not in failed
        ]
        replies = iter(self._assist(reminded, self.reply_tokens))
        return [failed.get(skill) or next(replies) for skill, _ in requests]

    def role_play(self, requests: Requests) -> list[list[RolePlayTurn]]:
        """Play the user against a plain assistant. A failed turn ends its chat."""
        plays: list[list[RolePlayTurn]] = [[] for _ in requests]
        for step in range(2 * ROLE_PLAY_TURNS - 1):
            role = "assistant" if step % 2 else "user"
            live = [i for i, turns in enumerate(plays) if not turns or turns[-1].status != "failed"]
            chats = [_next_turn_chat(role, *requests[i], plays[i]) for i in live]
            for index, reply in zip(live, self._sample(chats), strict=True):
                plays[index].append(
                    RolePlayTurn(role=role, content=reply.text, status=reply.status)
                )
        return plays

    def _assist(self, requests: Requests, tokens: int) -> list[Completion]:
        chats = [chat_with_skill(skill, text, "persona/assistant") for skill, text in requests]
        return self.model.generate(chats, tokens, seed=self.seed)

    def _sample(self, chats: Sequence[Chat]) -> list[Completion]:
        return self.model.generate(
            chats, self.reply_tokens, temperature=WRITING_TEMPERATURE, seed=self.seed
        )


def _next_turn_chat(
    role: str, skill: str | None, situation: str, turns: list[RolePlayTurn]
) -> Chat:
    if role == "user":
        return chat_with_skill(skill, render("persona/role_play", situation=situation, chat=turns))
    system = {"role": "system", "content": render("persona/assistant", skill=None)}
    return [system, *(turn.model_dump() for turn in turns)]
