"""The engine for any OpenAI-compatible server."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

from skill_runner.backbones.chat_completions import (
    NO_LIMIT,
    OPTIONAL_FIELDS,
    body_fields,
    describe_extra_body,
    estimate_tokens,
    read_completion,
    read_tokens,
    refused_field,
    unwrap_choice,
)
from skill_runner.backbones.connection import BadRequest, CallFailed, Connection
from skill_runner.backbones.interface import (
    BatchLimit,
    Chat,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
)
from skill_runner.backbones.reasoning import without_reasoning
from skill_runner.backbones.template import fold_system
from skill_runner.backbones.truncation import TruncationCheck
from skill_runner.backbones.usage import open_account
from skill_runner.errors import CapabilityError, ContextError, SkillLeakError
from skill_runner.progress import say

Request = TypeVar("Request")
Reply = TypeVar("Reply")

_HELLO = [{"role": "user", "content": "Hello. Are you there? Answer yes or no."}]
_SHORT_REPLY = 16  # the least that some servers allow
_SYSTEM_ROLE, _MAX_TOKENS = "system", "max_tokens"  # refused, these take another form


class ServerEngine:
    batch_limit = BatchLimit(requests=64, tokens=10**9)

    def __init__(self, name: str, options: ModelOptions) -> None:
        self._server, self._options = Connection(name, options), options
        self._address = self._server.address
        self._extra_body = _with_privacy(self._server.host, options.extra_body)
        self._refused: frozenset[str] = frozenset()
        self._truncation = TruncationCheck(self._prompt_tokens)
        self.usage = open_account(name, self._address)
        self.identity = {
            "engine": "openai",
            "model": name,
            "base_url": self._address,
            "context": options.context,
            **describe_extra_body(options.extra_body),
        }

    @cached_property
    def context(self) -> int:
        if self._options.context:
            return self._options.context
        if listed := self._server.listed_context():
            self.usage.settings["context"] = listed
            say(f"{self.usage.model} takes {listed:,} tokens, by its server's list of models.")
            return listed
        say(
            f"The server does not give the context of {self.usage.model}, so no limit is assumed "
            "and each prompt goes whole. If it has one, set --context."
        )
        return NO_LIMIT

    def count_tokens(self, chat: Chat) -> int:
        return estimate_tokens(chat)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        limit = _SHORT_REPLY + self._options.reasoning_tokens
        request = Generation(_HELLO, limit, 0, 0, choices=["yes", "no"] if constrained else None)
        try:
            raw, _ = self._generate(request)
            if not (reply := without_reasoning(raw)).text:
                advice = ". A model that reasons needs room for it: raise --reasoning-tokens"
                cause = reply.error or "its reply was empty"
                raise CallFailed(f"{cause}{advice * (raw.status != 'failed')}.", transient=False)
            if scoring:
                self._score(Scoring(_HELLO, ["Yes"]))
        except CallFailed as error:
            raise SkillLeakError(f"The server at {self._address} failed: {error}") from None

    def generate(self, requests: list[Generation]) -> list[Completion]:
        answers = self._each(self._generate, requests, lambda why: (Completion.failure(why), 0))
        read = [(each.chat, tokens) for each, (_, tokens) in zip(requests, answers, strict=True)]
        if kept := self._truncation.find_cut(read):
            raise ContextError(
                f"The server at {self._address} cut a prompt to {kept:,} tokens without saying so. "
                "Raise its context (for Ollama, OLLAMA_CONTEXT_LENGTH), or set "
                f"--context {kept}, with a new --out."
            )
        return [reply for reply, _ in answers]

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        return self._each(self._score, requests, lambda reason: None)

    def close(self) -> None:
        """The weights are the server's to free."""

    def _each(
        self,
        ask: Callable[[Request], Reply],
        requests: list[Request],
        failed: Callable[[str], Reply],
    ) -> list[Reply]:
        outages: list[str] = []
        concurrency = self._options.concurrency

        def attempt(request: Request) -> Reply:
            try:
                reply = ask(request)
            except CallFailed as error:
                if error.transient:
                    outages.append(str(error))
                if len(outages) >= 2 * concurrency or len(outages) == len(requests) > 1:
                    message = f"The server at {self._address} keeps failing: {error}"
                    raise SkillLeakError(message) from None
                return failed(str(error))
            outages.clear()
            return reply

        with ThreadPoolExecutor(concurrency) as pool:
            return list(pool.map(attempt, requests))

    def _generate(self, request: Generation) -> tuple[Completion, int]:
        """The reply, and how many tokens the server read for it."""
        try:
            reply = self._ask(request)
        except BadRequest as error:
            if request.constrained and re.search(r"response_format|schema", error.reason):
                message = f"The server cannot generate to a JSON schema. ({error.reason[:400]})"
                raise CapabilityError(message) from None
            raise
        return unwrap_choice(request, read_completion(reply["choices"][0])), read_tokens(reply)[0]

    def _prompt_tokens(self, chat: Chat) -> int | None:
        try:
            return read_tokens(self._ask(Generation(chat, _SHORT_REPLY, 0, 0)))[0]
        except (CallFailed, ContextError):
            return None

    def _score(self, request: Scoring) -> list[float] | None:
        prompt = self._prompt_logprobs(request.chat)
        scores = []
        for choice in request.choices:
            whole = self._prompt_logprobs(
                [*request.chat, {"role": "assistant", "content": choice}],
                add_generation_prompt=False,
                continue_final_message=True,
            )
            if [token for token, _ in whole[: len(prompt)]] != [token for token, _ in prompt]:
                raise self._cannot_score("its chat template does not continue a started reply")
            scores.append(sum(logprob for _, logprob in whole[len(prompt) :]))
        return scores

    def _prompt_logprobs(self, chat: Chat, **more: object) -> list[tuple[str, float]]:
        try:
            reply = self._ask(Generation(chat, 1, 0, 0), prompt_logprobs=0, **more)
        except BadRequest as error:
            raise self._cannot_score(error.reason[:400]) from None
        if not (entries := reply.get("prompt_logprobs")):
            raise self._cannot_score("it returns no prompt log-probabilities")
        return [(token, it["logprob"]) for entry in entries[1:] for token, it in entry.items()]

    def _cannot_score(self, reason: str) -> CapabilityError:
        return CapabilityError(
            f"The server at {self._address} cannot score choices: {reason}. "
            "Use --metric to name the metrics that you want, without field_qa_choice."
        )

    def _ask(self, request: Generation, **more: object) -> dict[str, Any]:
        """Call the server, going without each thing that it refuses until it answers."""
        without = self._refused
        while True:
            messages = fold_system(request.chat) if _SYSTEM_ROLE in without else request.chat
            limit = "max_completion_tokens" if _MAX_TOKENS in without else _MAX_TOKENS
            fields = body_fields(request, self._extra_body, without)
            try:
                reply = self._server.complete(
                    messages, {limit: request.max_tokens, **fields, **more}
                )
                break
            except BadRequest as error:
                if not (culprit := self._culprit(error.reason, request, without)):
                    raise
                without |= {culprit}
        # Only an answer shows that they were at fault: an error may merely quote the request.
        for field in sorted(without & OPTIONAL_FIELDS.keys()):
            self.usage.note_refusal(field)
        # One schema that cannot be strict says nothing of the next.
        self._refused |= without if request.schema is None else without - {"strict"}
        self.usage.count(*read_tokens(reply))
        return reply

    def _culprit(self, reason: str, request: Generation, without: frozenset[str]) -> str | None:
        if _MAX_TOKENS not in without and "max_completion_tokens" in reason:
            return _MAX_TOKENS
        has_system = request.chat[0]["role"] == "system" and _SYSTEM_ROLE not in without
        no_system = r"(?i)system.{0,12}(role|message)|roles must alternate|developer instruction"
        if has_system and re.search(no_system, reason):
            return _SYSTEM_ROLE
        return refused_field(reason, request, self._extra_body, without)


def _with_privacy(host: str, extra_body: Mapping[str, Any]) -> Mapping[str, Any]:
    """Unless it is asked not to, OpenRouter may pass chats to a provider that keeps them."""
    routing = extra_body.get("provider") or {}
    if not (f".{host}".rstrip(".").endswith(".openrouter.ai") and isinstance(routing, dict)):
        return extra_body
    return {**extra_body, "provider": {"data_collection": "deny", **routing}}
