"""An agent: a backbone that has a Skill loaded, or none, and answers questions as its person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.prompts import render

Requests = Sequence[tuple[str | None, str]]  # a Skill's text or None, and a probe's text


@dataclass(frozen=True)
class Agent:
    """Answers questions with a Skill loaded. It never sees labels."""

    model: Backbone
    seed: int
    answer_tokens: int
    reply_tokens: int
    probe_tokens: ClassVar[int] = 128  # room for the probe itself

    def can_load(self, skill: str) -> bool:
        """Tell whether the Skill, a probe and the longest reply fit the model's context."""
        longest = max(self.answer_tokens, self.reply_tokens)
        return self.model.fits(chat_with_skill(skill, ""), self.probe_tokens + longest)

    def answer(self, requests: Requests) -> list[Completion]:
        """Answer each question in a few words, greedily."""
        return self.model.generate(_questions(requests), self.answer_tokens, seed=self.seed)

    def score_options(
        self, requests: Requests, options: Sequence[Sequence[str]]
    ) -> list[list[float] | None]:
        """Give the log-probability of each question's options, or None where the call failed."""
        return self.model.score(_questions(requests), options)


def chat_with_skill(skill: str | None, request: str, template: str = "persona/agent") -> Chat:
    """Build a chat whose system message holds the Skill, so that its probes share a prefix."""
    return [
        {"role": "system", "content": render(template, skill=skill)},
        {"role": "user", "content": request},
    ]


def _questions(requests: Requests) -> list[Chat]:
    return [
        chat_with_skill(skill, render("persona/question", question=text))
        for skill, text in requests
    ]
