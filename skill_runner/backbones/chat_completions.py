"""The bodies of OpenAI's chat completions, as servers and batch files both carry them."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from skill_runner.backbones.interface import Chat, Completion, Generation, without_secrets
from skill_runner.backbones.reasoning import without_reasoning
from skill_runner.errors import SkillLeakError

# Where neither the user nor the server gives a context, prompts go whole.
NO_LIMIT = 10**9
_ENDINGS = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", None)
_ESSENTIAL = (
    "model",
    "messages",
    "max_tokens",
    "max_completion_tokens",
    "response_format",
    "stream",
)
# How a refusal names each field that a request can do without. The least missed comes first.
OPTIONAL_FIELDS = {
    "top_p": r"top_?p",
    "seed": r"(random_)?seed",
    "strict": r"strict|invalid (json )?schema",
    "temperature": r"temperature",
}


def estimate_tokens(chat: Chat) -> int:
    """A generous estimate, as the tokenizer is the server's. The server has the last word."""
    return 32 + sum(8 + len(message["content"].encode()) // 3 for message in chat)


def describe_extra_body(extra_body: Mapping[str, Any]) -> dict[str, object]:
    """Give the part of an identity that holds a user's own fields, after checking them."""
    if taken := [name for name in _ESSENTIAL if name in extra_body]:
        raise SkillLeakError(f"An extra body cannot set `{taken[0]}`, which each request does.")
    return {"extra_body": without_secrets(extra_body)} if extra_body else {}


def body_fields(
    request: Generation, extra_body: Mapping[str, Any], without: Collection[str] = ()
) -> dict[str, Any]:
    """What a request's body holds beside the model, the messages and the token limit.

    Args:
        request: What is asked.
        extra_body: The user's own fields, which come last. One that is None removes ours.
        without: Those of `OPTIONAL_FIELDS` to leave out.
    """
    fields: dict[str, Any] = {"temperature": request.temperature, "top_p": 1, "seed": request.seed}
    fields = {name: value for name, value in fields.items() if name not in without}
    if request.constrained:
        schema = request.schema if request.choices is None else _choice_schema(request)
        strict = {} if "strict" in without else {"strict": True}
        layout = {"name": "reply", "schema": schema, **strict}
        fields["response_format"] = {"type": "json_schema", "json_schema": layout}
    return {name: value for name, value in {**fields, **extra_body}.items() if value is not None}


def refused_field(
    reason: str, request: Generation, extra_body: Mapping[str, Any], without: Collection[str]
) -> str | None:
    """Find an optional field that a refusal names, of those that we put in the request."""
    unsent = {*without, *extra_body, *(() if request.constrained else ["strict"])}
    for name, pattern in OPTIONAL_FIELDS.items():
        if name not in unsent and re.search(rf"(?i)\b({pattern})\b", reason):
            return name
    return None


def read_completion(choice: Mapping[str, Any]) -> Completion:
    """The text and status of one entry in a reply's `choices`."""
    message = choice.get("message")
    text, refusal = _text_and_refusal(message) if isinstance(message, dict) else (None, None)
    if refusal:
        return Completion.failure(f"the model refused: {_writable(refusal)}"[:400])
    ending = choice.get("finish_reason")
    if ending == "length":
        return Completion(_writable(text or ""), "cut_off")
    if ending not in _ENDINGS or text is None:
        return Completion.failure(f"the server gave no answer (finish reason {ending!r})")
    return Completion(_writable(text))


def read_tokens(reply: Mapping[str, Any]) -> tuple[int, int]:
    """How many tokens a reply says were read and written. What it does not say is 0."""
    usage = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
    counts = (usage.get(f"{kind}_tokens") for kind in ("prompt", "completion", "total"))
    read, written, total = (count if isinstance(count, int) else 0 for count in counts)
    return read, max(written, total - read)  # some count reasoning in the total alone


def unwrap_choice(request: Generation, reply: Completion) -> Completion:
    """Take a constrained choice out of the JSON object that it was asked for in."""
    if request.choices is None or reply.status != "ok":
        return reply
    try:
        return Completion(str(json.loads(without_reasoning(reply).text)["answer"]))
    except (ValueError, KeyError, TypeError):
        return reply  # the backbone checks it against the choices


def _text_and_refusal(message: Mapping[str, Any]) -> tuple[str | None, str | None]:
    content, refusal = message.get("content"), message.get("refusal")
    texts = []
    for part in content if isinstance(content, list) else [content]:
        match part:  # any other part is reasoning, or not text
            case {"thought": True}:
                pass
            case str(text) | {"type": "text" | "output_text", "text": str(text)}:
                texts.append(text)
            case {"type": "refusal", "refusal": reason}:
                refusal = reason
    return "".join(texts) if texts else None, str(refusal) if refusal else None


def _writable(text: str) -> str:
    return text.encode(errors="replace").decode()  # it may hold half of an emoji


def _choice_schema(request: Generation) -> dict[str, Any]:
    """Servers agree on JSON schemas, but not on a way to ask for one of a list."""
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": request.choices}},
        "required": ["answer"],
        "additionalProperties": False,
    }
