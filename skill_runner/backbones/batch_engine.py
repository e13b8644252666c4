"""The engine that asks by files: it writes requests, and reads their replies in a later round."""

from collections import Counter
from collections.abc import Mapping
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
from skill_runner.errors import CapabilityError
from skill_runner.hashing import digest
from skill_runner.progress import say

_CANNOT_SCORE = (
    "A batch: model gives no likelihoods, so it cannot score choices. "
    "Use --metric to name the metrics that you want, without field_qa_choice."
)


class BatchEngine:
    batch_limit = BatchLimit(requests=10**9, tokens=10**12)

    def __init__(self, name: str, options: ModelOptions, folder: Path) -> None:
        self._name, self._tries = name, 1 + options.retries
        self._folder = BatchFolder(folder)
        self.context = options.context or chat_completions.NO_LIMIT
        self.identity = {"engine": "batch", "model": name, "context": options.context}

    def count_tokens(self, chat: Chat) -> int:
        return chat_completions.estimate_tokens(chat)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        if scoring:
            raise CapabilityError(_CANNOT_SCORE)

    def body(self, request: Generation) -> dict[str, Any]:
        return {
            "model": self._name,
            "messages": request.chat,
            "max_completion_tokens": request.max_tokens,
            **chat_completions.sampling_fields(request),
        }

    def generate(self, requests: list[Generation]) -> list[Completion]:
        """The replies, if all are in. Otherwise raises `AwaitingReplies` for the rest."""
        replies = self._folder.replies()
        answers, due, causes = [], {}, Counter[str]()
        for request in requests:
            reply, custom_id = self._latest(request, replies)
            if custom_id:
                due[custom_id] = self.body(request)
            if reply:
                answers.append(reply)
                causes.update(filter(None, [_fault(request, reply)]))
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

    def _latest(
        self, request: Generation, replies: Mapping[str, Completion | None]
    ) -> tuple[Completion | None, str | None]:
        """The last reply so far, and the id to ask under if one is due. Each try has its own."""
        key, reply = digest(self.body(request))[:24], None
        for attempt in range(1, self._tries + 1):
            if (raw := replies.get(custom_id := f"{key}-{attempt}")) is None:
                return reply, custom_id
            reply = chat_completions.unwrap_choice(request, raw)
            if not _fault(request, reply):
                break
        return reply, None


def _fault(request: Generation, raw: Completion) -> str | None:
    reply = held_to(request, raw)
    return reply.error or (None if reply.text else "the reply is blank")
