"""The engine for any OpenAI-compatible server."""

import json
import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai

from skill_runner.backbones.chat_completions import (
    NO_LIMIT,
    estimate_tokens,
    read_completion,
    sampling_fields,
    unwrap_choice,
)
from skill_runner.backbones.interface import (
    BatchLimit,
    Chat,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
)
from skill_runner.backbones.template import fold_system
from skill_runner.errors import CapabilityError, ContextError, SkillLeakError

Request = TypeVar("Request")
Reply = TypeVar("Reply")

_HELLO = [{"role": "user", "content": "Hello"}]


class _CallFailed(Exception):
    """One call failed, and others may not."""

    def __init__(self, reason: str, transient: bool) -> None:
        super().__init__(reason)
        self.transient = transient


class ServerEngine:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self._address = _checked_address(options.base_url)
        self._name, self._concurrency = name, options.concurrency
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SkillLeakError(
                "OPENAI_API_KEY holds a character that no key has. Paste it again."
            )
        # A proxy from the environment would carry chats for a local server off the machine.
        local = re.fullmatch(
            r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1", urlsplit(self._address).hostname or ""
        )
        self._client = openai.OpenAI(
            base_url=self._address,
            api_key=self._key or "none",
            timeout=options.timeout,
            max_retries=options.retries,
            http_client=openai.DefaultHttpxClient(trust_env=not local),
        )
        self._has_system_role, self._limit_name = True, "max_tokens"
        self.context = options.context or NO_LIMIT
        self.batch_limit = BatchLimit(requests=64, tokens=10**9)
        self.identity = {
            "engine": "openai",
            "model": name,
            "base_url": self._address,
            "context": options.context,
        }

    def count_tokens(self, chat: Chat) -> int:
        return estimate_tokens(chat)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        try:
            reply = self._generate(
                Generation(_HELLO, 16, 0, 0, choices=["yes", "no"] if constrained else None)
            )
            if reply.error:
                raise _CallFailed(reply.error, transient=False)
            if scoring:
                self._score(Scoring(_HELLO, ["Hi"]))
        except _CallFailed as error:
            raise SkillLeakError(f"The server at {self._address} failed: {error}") from None

    def generate(self, requests: list[Generation]) -> list[Completion]:
        return self._each(self._generate, requests, Completion.failure)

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

        def attempt(request: Request) -> Reply:
            try:
                reply = ask(request)
            except _CallFailed as error:
                if error.transient:
                    outages.append(str(error))
                if len(outages) >= 2 * self._concurrency or len(outages) == len(requests) > 1:
                    message = f"The server at {self._address} keeps failing: {error}"
                    raise SkillLeakError(message) from None
                return failed(str(error))
            outages.clear()
            return reply

        with ThreadPoolExecutor(self._concurrency) as pool:
            return list(pool.map(attempt, requests))

    def _generate(self, request: Generation) -> Completion:
        reply = self._ask(request.chat, request.max_tokens, **sampling_fields(request))
        return unwrap_choice(request, read_completion(reply["choices"][0]))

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

    def _prompt_logprobs(self, chat: Chat, **extra: object) -> list[tuple[str, float]]:
        entries = self._ask(chat, 1, extra_body={"prompt_logprobs": 0, **extra}).get(
            "prompt_logprobs"
        )
        if not entries:
            raise self._cannot_score("it returns no prompt log-probabilities")
        return [(token, it["logprob"]) for entry in entries[1:] for token, it in entry.items()]

    def _cannot_score(self, reason: str) -> CapabilityError:
        return CapabilityError(
            f"The server at {self._address} cannot score choices: {reason}. "
            "Use --metric to name the metrics that you want, without field_qa_choice."
        )

    def _ask(self, chat: Chat, max_tokens: int, **extra: Any) -> dict[str, Any]:
        has_system_role, limit_name = self._has_system_role, self._limit_name
        messages = chat if has_system_role else fold_system(chat)
        arguments = {"model": self._name, "messages": messages, limit_name: max_tokens, **extra}
        try:
            reply = json.loads(
                self._client.chat.completions.with_raw_response.create(**arguments).text
            )
        except openai.APITimeoutError:
            raise _CallFailed("the call timed out", transient=True) from None
        except openai.APIConnectionError:
            raise SkillLeakError(f"Cannot reach the server at {self._address}.") from None
        except openai.APIStatusError as error:
            reason = error.message.replace(self._key, "[key]") if self._key else error.message
            if messages[0]["role"] == "system" and re.search(
                r"(?i)system.{0,12}(role|message)|roles must alternate", reason
            ):
                self._has_system_role = False
            elif limit_name == "max_tokens" and "'max_completion_tokens' instead" in reason:
                self._limit_name = "max_completion_tokens"
            else:
                raise self._refusal(error.status_code, reason[:400], extra) from None
            return self._ask(chat, max_tokens, **extra)
        except json.JSONDecodeError:
            reply = None
        match reply:
            case {"choices": [dict(), *_]}:
                return reply
        raise _CallFailed("the reply is not a chat completion", transient=True)

    def _refusal(self, status: int, reason: str, extra: dict[str, Any]) -> Exception:
        if status in (401, 403, 404):
            return SkillLeakError(
                f"The server at {self._address} refused the key or the model {self._name!r}. "
                f"Check OPENAI_API_KEY, the model's name and --base-url. ({reason})"
            )
        if status in (408, 429) or status >= 500:
            return _CallFailed(f"the server answered {status}: {reason}", transient=True)
        if re.search(r"(?i)context.(length|size|window)|too long", reason):
            return ContextError(
                f"A prompt does not fit the server. Set --context, with a new --out. ({reason})"
            )
        if "extra_body" in extra:
            return self._cannot_score(reason)
        if "response_format" in extra and re.search(r"response_format|schema", reason):
            return CapabilityError(f"The server cannot generate to a JSON schema. ({reason})")
        return _CallFailed(f"the server answered {status}: {reason}", transient=False)


def _checked_address(base_url: str | None) -> str:
    if not base_url:
        raise SkillLeakError("An openai: model needs --base-url. There is no default address.")
    if not re.match(
        r"https?://([^/]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?([/?]\S*)?$", base_url
    ):
        raise SkillLeakError("--base-url must look like http://localhost:8000/v1.")
    parts = urlsplit(base_url)
    if parts.username or parts.password or parts.query:
        raise SkillLeakError(
            "--base-url is recorded with the run, so it cannot hold a login or a query. "
            "Put the key in OPENAI_API_KEY."
        )
    return base_url.rstrip("/")
