"""The engine that asks by files: it writes requests, and reads their replies in a later round."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skill_runner.backbones import chat_completions
from skill_runner.backbones.batch_files import BatchFolder
from skill_runner.backbones.constraints import held_to
from skill_runner.backbones.interface import (
    BatchLimit,
    Chat,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
)
from skill_runner.backbones.rounds import await_replies
from skill_runner.backbones.usage import open_account
from skill_runner.errors import CapabilityError
from skill_runner.hashing import digest
from skill_runner.progress import say

_CANNOT_SCORE = (
    "A batch: model gives no likelihoods, so it cannot score choices. "
    "Use --metric to name the metrics that you want, without field_qa_choice."
)


@dataclass
class _Tries:
    """How far one request has come. Each try has its own id."""

    answered: list[str] = field(default_factory=list)
    reply: Completion | None = None  # the last
    due: str | None = None
    without: set[str] = field(default_factory=set)  # the optional fields that were refused


class BatchEngine:
    batch_limit = BatchLimit(requests=10**9, tokens=10**12)

    def __init__(self, name: str, options: ModelOptions, folder: Path) -> None:
        self._name, self._most_tries = name, 1 + options.retries
        self._folder = BatchFolder(folder)
        self.context = options.context or chat_completions.NO_LIMIT
        self._extra_body = options.extra_body
        self.usage = open_account(name)
        self.identity = {
            "engine": "batch",
            "model": name,
            "context": options.context,
            **chat_completions.describe_extra_body(options.extra_body),
        }

    def count_tokens(self, chat: Chat) -> int:
        return chat_completions.estimate_tokens(chat)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        if scoring:
            raise CapabilityError(_CANNOT_SCORE)

    def body(self, request: Generation, without: Collection[str] = ()) -> dict[str, Any]:
        return {
            "model": self._name,
            "messages": request.chat,
            "max_completion_tokens": request.max_tokens,
            **chat_completions.body_fields(request, self._extra_body, without),
        }

    def generate(self, requests: list[Generation]) -> list[Completion]:
        """The replies, if all are in. Otherwise raises `AwaitingReplies` for the rest."""
        replies = self._folder.replies()
        answers, due, causes = [], {}, Counter[str]()
        answered = []
        for request in requests:
            tries = self._tries_of(request, replies)
            answered += tries.answered
            if tries.due:
                due[tries.due] = self.body(request, tries.without)
            if tries.reply:
                answers.append(tries.reply)
                causes.update(filter(None, [_fault(request, tries.reply)]))
                for name in sorted(tries.without) if tries.reply.status != "failed" else ():
                    self.usage.note_refusal(name)
        for tokens in self._folder.take_tokens(answered):
            self.usage.count(*tokens)
        for cause, count in causes.most_common(1):
            step = (
                "Each is asked again, up to --retries times"
                if due
                else "Raise --retries to go on asking"
            )
            say(f"Failed replies: {causes.total():,}. {step}. In {count:,} of them, {cause}.")
        if due:
            await_replies(self._folder.path, due)
        return answers

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        raise CapabilityError(_CANNOT_SCORE)

    def close(self) -> None:
        """It holds no weights."""

    def _tries_of(self, request: Generation, replies: Mapping[str, Completion | None]) -> _Tries:
        key, tries = digest(self.body(request))[:24], _Tries()
        for attempt in range(1, self._most_tries + 1):
            if (raw := replies.get(custom_id := f"{key}-{attempt}")) is None:
                tries.due = custom_id
                break
            tries.answered.append(custom_id)
            tries.reply = chat_completions.unwrap_choice(request, raw)
            if not _fault(request, tries.reply):
                break
            reason = raw.error if raw.error and raw.error.startswith("the batch") else ""
            name = chat_completions.refused_field(reason, request, self._extra_body, tries.without)
            tries.without.update(filter(None, [name]))
        return tries


def _fault(request: Generation, raw: Completion) -> str | None:
    return held_to(request, raw).error
