"""The connection to an OpenAI-compatible server: its address, its key and its faults."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import openai

from skill_runner.backbones.interface import DEFAULT_KEY_ENV, ModelOptions
from skill_runner.errors import ContextError, SkillLeakError

# As vLLM and SGLang, OpenRouter and Together, Groq, Mistral, and llama.cpp list a model's context.
_CONTEXT_NAMES = (
    "max_model_len",
    "context_length",
    "context_window",
    "max_context_length",
    "n_ctx",
)
_LISTING_SECONDS = 20


class CallFailed(Exception):
    """One call failed, and others may not."""

    def __init__(self, reason: str, transient: bool) -> None:
        super().__init__(reason[:440])
        self.transient = transient


class BadRequest(CallFailed):
    """The server found fault with a request. `reason` is all that it said."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"the server answered {status}: {reason}", transient=False)
        self.reason = reason


class Connection:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self.address = _checked_address(options.base_url)
        self.host = urlsplit(self.address).hostname or ""
        self._name, self._timeout = name, options.timeout
        self._key_env = DEFAULT_KEY_ENV if options.key_env is None else options.key_env
        self._key = self._read_key(required=bool(options.key_env))
        # A proxy from the environment would carry chats for a local server off the machine.
        local = re.fullmatch(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1", self.host)
        self._client = openai.OpenAI(
            base_url=self.address,
            api_key=self._key or "none",
            timeout=options.timeout,
            max_retries=options.retries,
            default_headers=None if self._key_env == DEFAULT_KEY_ENV else self._own_headers(),
            http_client=openai.DefaultHttpxClient(trust_env=not local),
        )

    def complete(self, messages: Any, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Ask for one chat completion, and give the reply's body.

        Raises:
            CallFailed: If this call failed.
            SkillLeakError: If no call can succeed, or the prompt is too long.
        """
        create = self._client.chat.completions.with_raw_response.create
        try:
            reply = json.loads(create(model=self._name, messages=messages, extra_body=fields).text)
        except openai.APITimeoutError:
            raise CallFailed("the call timed out", transient=True) from None
        except openai.APIConnectionError:
            raise SkillLeakError(f"Cannot reach the server at {self.address}.") from None
        except openai.APIStatusError as error:
            said = str(error.body or error.message)  # the message omits a body of another shape
            reason = said.replace(self._key, "[key]") if self._key else said
            raise self._fault(error.status_code, reason) from None
        except json.JSONDecodeError:
            reply = None
        match reply:
            case {"choices": [dict(), *_]}:
                return reply
        raise CallFailed("the reply is not a chat completion", transient=True)

    def listed_context(self) -> int | None:
        """The model's context, if the server's list of models gives it."""
        client = self._client.with_options(
            max_retries=0, timeout=min(self._timeout, _LISTING_SECONDS)
        )
        try:
            listing = json.loads(client.models.with_raw_response.list().text)
        except (openai.APIError, json.JSONDecodeError):
            return None
        match listing:
            case {"data": list(models)} | list(models):
                for model in models:
                    if isinstance(model, dict) and self._name == model.get("id"):
                        return _context_of(model)
        return None

    def _read_key(self, required: bool) -> str:
        # These errors do not quote the variable's name, as it may be a key given by mistake.
        key = os.environ.get(self._key_env, "").strip()
        if required and not key:
            raise SkillLeakError(
                f"The key variable for {self.address} is not set. "
                "--key-env and its like take a variable's name, not the key."
            )
        if not (key.isascii() and key.isprintable()):
            raise SkillLeakError(
                f"{self._key_env} holds a character that no key has. Paste it again."
            )
        return key

    def _own_headers(self) -> dict[str, Any]:
        """Withhold what the client takes from OPENAI_* variables: it goes with the default key."""
        custom = re.findall(r"(?m)^\s*([^:\n]+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        withheld = ("OpenAI-Organization", "OpenAI-Project", *custom)
        headers = {name: openai.omit for name in withheld if name.lower() != "authorization"}
        return {**headers, "Authorization": f"Bearer {self._key or 'none'}"}

    def _fault(self, status: int, reason: str) -> Exception:
        if status in (401, 403, 404):
            key = (
                f"Check {self._key_env}"
                if self._key_env
                else f"It was sent no key, as {DEFAULT_KEY_ENV} may be another server's. Name its "
                "own variable with its role's option, such as --key-env or --judge-key-env. "
                "Check that"
            )
            return SkillLeakError(
                f"The server at {self.address} refused the key or the model {self._name!r}. "
                f"{key}, the model's name and --base-url. ({reason[:400]})"
            )
        if status in (408, 429) or status >= 500:
            return CallFailed(f"the server answered {status}: {reason}", transient=True)
        if re.search(r"(?i)context.(length|size|window)|too long", reason):
            return ContextError(
                "A prompt does not fit the server. Set --context, with a new --out. "
                f"({reason[:400]})"
            )
        return BadRequest(status, reason)


def _context_of(model: dict[str, Any]) -> int | None:
    facts = model | (model["meta"] if isinstance(model.get("meta"), dict) else {})
    sizes = (facts.get(name) for name in _CONTEXT_NAMES)
    return min((size for size in sizes if isinstance(size, int) and size > 0), default=None)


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
            f"Put the key in {DEFAULT_KEY_ENV}."
        )
    return base_url.rstrip("/")
