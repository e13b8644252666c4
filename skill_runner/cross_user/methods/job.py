"""All that a method is given to work with. None of it is a label, an answer or a test case.

A method is written for one group. Whatever it awaits, the runner answers in one batch with what
the other groups await.
"""

import json
from collections.abc import Awaitable, Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from skill_runner import prompts
from skill_runner.backbones import Chat, Completion
from skill_runner.backbones.refusals import is_no_answer
from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.methods import forms
from skill_runner.cross_user.methods.forms import Form
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.skill import Skill

Item = TypeVar("Item")


@dataclass(frozen=True)
class Run:
    """One user's case, as the agent played it."""

    user: str  # a pseudonym
    turns: list[TurnRecord]
    score: float | None  # out of 10. None if a call to the agent's model failed.
    turn_scores: list[float] | None = None  # each from 0 to 1


class Request:
    """Something that a method awaits, and that the runner answers."""

    def __await__(self) -> Generator["Request", Any, Any]:
        return (yield self)


@dataclass(frozen=True)
class Writing(Request):
    """A request for the evolving model's replies."""

    chats: Sequence[Chat]
    max_tokens: int
    schema: Form | None


@dataclass(frozen=True)
class Rollout(Request):
    """A request to play the group's cases under a Skill."""

    skill: Skill
    positions: Sequence[int] | None


@dataclass(frozen=True)
class Development(Request):
    """A request for a Skill's score on the development cases."""

    skill: Skill


@dataclass(frozen=True)
class DevelopmentRuns(Request):
    """A request for each Skill's runs on the development cases, played apart from any user's."""

    skills: tuple[Skill, ...]


@dataclass(frozen=True)
class Election(Request):
    """A request for the winner of the users' noisy vote."""

    candidates: tuple[Skill, ...]
    round: int


@dataclass(frozen=True)
class PublicStep(Request):
    """A request to run a step once for all groups, on the Original Skill and with no users."""

    step: Callable[[Skill, "Job"], Awaitable[Any]]


@dataclass
class Job:
    """What a method works with, for one group. It also counts the method's calls and steps."""

    language: Language
    fits: Callable[[Chat, int], bool]
    tuning: Tuning = field(default_factory=Tuning)
    seed: int = 0
    steps: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    fallback: str | None = None  # why a gate kept the Original Skill
    calls: int = 0
    unreadable: int = 0
    cut_off: int = 0
    refused: int = 0  # of the unreadable, those that were refusals or empty at every try

    async def rollout(self, skill: Skill, positions: Sequence[int] | None = None) -> list[Run]:
        """Play the group's cases under a Skill: all in order, or those at these positions."""
        return await Rollout(skill, positions)

    async def development(self, skill: Skill) -> float | None:
        """Give the Skill's mean score10 on the development cases, or None if any is unscored."""
        return await Development(skill)

    async def publicly(self, step: Callable[[Skill, "Job"], Awaitable[Item]]) -> Item:
        """Give the result of a step that all groups share, and count its work as this group's."""
        result, shared = await PublicStep(step)
        self.steps += shared.steps
        self.fallback = self.fallback or shared.fallback
        for count in ("calls", "unreadable", "cut_off", "refused"):
            setattr(self, count, getattr(self, count) + getattr(shared, count))
        return result

    async def generate(
        self, chats: Sequence[Chat], max_tokens: int, schema: Form | None = None
    ) -> list[Completion]:
        """Give the evolving model's replies, seeded and cached.

        A chat that does not fit fails. So does a refusal or an empty reply, after further tries.
        """
        replies = await Writing(chats, max_tokens, schema) if chats else []
        self.calls += len(replies)
        self.unreadable += sum(reply.status == "failed" for reply in replies)
        self.refused += sum(map(is_no_answer, replies))
        self.cut_off += sum(reply.status == "cut_off" for reply in replies)
        if errors := [reply.error for reply in replies if reply.status == "failed"]:
            self.record("failed_calls", errors=errors)
        return replies

    def record(self, stage: str, **data: object) -> None:
        """Add a step to steps.jsonl."""
        self.steps.append((stage, to_jsonable_python(data, fallback=repr)))

    def prompt(self, name: str, /, **values: object) -> str:
        """Fill in one of the built-in methods' prompts."""
        return prompts.render(f"evolution/{name}", language=self.language, **values)

    def text(self, chars: int) -> Form:
        """Make the schema of a string of up to `chars` characters of English."""
        return forms.text(chars, self.language)

    async def write(self, questions: Sequence[str], chars: int) -> list[str | None]:
        """Answer each question in whole sentences, or with None if the call failed."""
        limit = forms.tokens(chars, self.language)
        return [
            None
            if reply.status == "failed"
            else forms.tidied(reply.text, reply.status == "cut_off")
            for reply in await self.generate(list(map(_chat, questions)), limit)
        ]

    async def ask(self, questions: Sequence[str], form: Form) -> list[dict[str, Any] | None]:
        """Answer each question with the filled form, or with None if the reply was unreadable."""
        limit = forms.tokens(form, self.language)
        answers: list[dict[str, Any] | None] = []
        for reply in await self.generate(list(map(_chat, questions)), limit, form):
            answer = None
            if reply.status == "ok":
                answer, cut = forms.trimmed(json.loads(reply.text), form)
                self.cut_off += cut
            answers.append(answer)
        return answers

    def fitting(
        self, items: Sequence[Item], question: Callable[[Sequence[Item]], str], reply: Form | int
    ) -> int:
        """Count the first items that one question can hold beside its reply: at least one."""
        count = len(items)
        while count > 1 and not self.holds(question(items[:count]), reply):
            count -= 1
        return count

    def holds(self, question: str, reply: Form | int) -> bool:
        """Tell whether the evolving model's context holds a question beside its reply."""
        return self.fits(_chat(question), forms.tokens(reply, self.language))


Method = Callable[[Skill, list[Run], Job], Skill | Awaitable[Skill]]


def _chat(question: str) -> Chat:
    return [{"role": "user", "content": question}]
