"""Plays a case with anyone's agent: a function from a turn to its answer.

Its calls and answers are recorded as a model's replies are in `tools` mode. So they have the same
limits, and are scored and verified in the same way.
"""

import asyncio
import inspect
import json
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from skill_runner.backbones import Completion
from skill_runner.cache import Cache
from skill_runner.cross_user.agent import loop
from skill_runner.cross_user.agent.episode import Episode, Transcript
from skill_runner.cross_user.agent.functions import BadCall, MapFunctions, tool_schemas
from skill_runner.cross_user.names import Language
from skill_runner.hashing import digest
from skill_runner.progress import say
from skill_runner.scoring.score10 import FIELDS_OF_TURNS, Answers


@dataclass(frozen=True)
class Turn:
    """All that an agent is handed for one turn. No label, answer or later turn is behind it.

    Attributes:
        skill: The text of the Skill to follow.
        language: That of the Skill, the user and the map.
        number: From 1.
        text: The user's words.
        fields: The keys that the answer must have.
        answer_schema: The answer's JSON schema.
        tools: The map's functions, by name.
        tool_schemas: Their JSON schemas, as the OpenAI API takes them in `tools`.
        memory: The agent's own. It starts empty, and lasts for one case.
    """

    skill: str
    language: Language
    number: int
    text: str
    fields: tuple[str, ...]
    answer_schema: dict[str, Any]
    tools: Mapping[str, Callable[..., dict[str, Any]]]
    tool_schemas: list[dict[str, Any]]
    memory: dict[str, Any]


Agent = Callable[[Turn], Any]


class CaseInPlay:
    """One case under one Skill, which advances as its turns are answered."""

    def __init__(self, skill: str, episode: Episode) -> None:
        self.transcript = Transcript()
        self._skill, self._language, self._map = skill, episode.language, MapFunctions(episode)
        self._memory: dict[str, Any] = {}
        self._conversation = loop.converse(skill, episode, self.transcript, "tools")
        next(self._conversation)
        self.turn: Turn | None = self._latest_turn()  # None once the case is over

    def answer(self, answer: object) -> None:
        """End the turn with the calls made so far, and this answer. A malformed one scores 0."""
        turn = self.turn
        if calls := self._map.take_calls():
            self._reply(_as_reply({"calls": calls}))
        if self.turn is turn:  # or a bad call has ended it
            self._reply(_as_reply({"answer": answer}))

    def abandon(self, error: str) -> None:
        """Leave this turn and the rest unscored."""
        while self.turn:
            self._reply(Completion.failure(error))

    def _reply(self, reply: Completion) -> None:
        number = len(self.transcript.turns)
        try:
            self._conversation.send(reply)
        except StopIteration:
            self.turn = None
        if len(self.transcript.turns) > number:
            self.turn = self._latest_turn()

    def _latest_turn(self) -> Turn:
        number = len(self.transcript.turns)
        fields = FIELDS_OF_TURNS[number - 1]
        return Turn(
            skill=self._skill,
            language=self._language,
            number=number,
            text=self.transcript.turns[-1].user,
            fields=fields,
            answer_schema=_answer_schema(fields),
            tools=self._map.by_name(),
            tool_schemas=tool_schemas(),
            memory=self._memory,
        )


class OutsideAgent:
    """A user's agent, as a run plays it. Each finished case is kept in `cache`."""

    def __init__(self, name: str, function: Agent) -> None:
        self.identity: dict[str, object] = {"engine": "agent", "model": name}
        with suppress(OSError, TypeError):  # it was typed at a prompt, and has no source
            self.identity["revision"] = digest(_source_of(function))[:16]
        self.cache = Cache()
        self._function = function
        self._raised: set[str] = set()

    def play_all(self, cases: Iterable[loop.Case]) -> Iterator[Transcript]:
        """Play each case under its Skill. One that was left unscored is played anew next time."""

        def work(one: list[loop.Case], _: object) -> Iterator[tuple[list[loop.Case], list[Any]]]:
            yield one, [self._play(*one[0]).model_dump()]

        def is_scored(_: object, stored: Any) -> bool:
            return "unscored" not in Transcript(**stored).statuses

        for case in cases:
            yield Transcript(**self.cache.gather(self.identity, [case], work, is_scored)[0])

    def close(self) -> None:
        self.cache.close()

    def _play(self, skill: str, episode: Episode) -> Transcript:
        case = CaseInPlay(skill, episode)
        while case.turn:
            try:
                answer = self._function(case.turn)
                case.answer(asyncio.run(answer) if inspect.iscoroutine(answer) else answer)
            except BadCall:
                case.answer(None)
            except (Exception, SystemExit) as error:
                case.abandon(self._describe(error))
        return case.transcript

    def _describe(self, error: BaseException) -> str:
        """Show the first error of each kind. Only its kind is stored, as its words may be keys."""
        kind = type(error).__name__
        if kind not in self._raised:
            self._raised.add(kind)
            trace = "".join(traceback.format_exception(error)).rstrip()
            say(f"The agent raised {kind}, which leaves a case unscored.\n{trace}")
        return f"the agent raised {kind}"


def _source_of(function: Agent) -> str:
    """Give the code of an agent's module, or its own if it is in a script or a notebook."""
    inner = inspect.unwrap(getattr(function, "func", function))
    code = inner if inspect.isroutine(inner) else type(inner)
    module = inspect.getmodule(code)
    return inspect.getsource(module if module and module.__name__ != "__main__" else code)


def _as_reply(action: Mapping[str, object]) -> Completion:
    def plain(value: object) -> Any:
        return to_jsonable_python(
            value, fallback=lambda x: [*x] if isinstance(x, Iterable) else None
        )

    return Completion(json.dumps(action, ensure_ascii=False, skipkeys=True, default=plain))


def _answer_schema(fields: tuple[str, ...]) -> dict[str, Any]:
    def form(field: str) -> dict[str, Any]:
        if field == "arrival":
            return {"type": "string", "description": "HH:MM at the destination"}
        shop = {"type": "string", "description": "A shop's name"}
        is_list = isinstance(getattr(Answers(), field), list)
        return {"type": "array", "items": shop} if is_list else shop

    return {
        "type": "object",
        "properties": {field: form(field) for field in fields},
        "required": list(fields),
        "additionalProperties": False,
    }
