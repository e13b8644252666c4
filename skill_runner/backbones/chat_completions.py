"""The bodies of OpenAI's chat completions, as servers and batch files both carry them."""

import json
from collections.abc import Mapping
from typing import Any

from skill_runner.backbones.interface import Chat, Completion, Generation
from skill_runner.backbones.reasoning import without_reasoning

# A hosted model's context is unknown unless the user gives it, so prompts go whole.
NO_LIMIT = 10**9
_ENDINGS = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", None)


def estimate_tokens(chat: Chat) -> int:
    """A generous estimate, as the tokenizer is the server's. The server has the last word."""
    return 32 + sum(8 + len(message["content"].encode()) // 3 for message in chat)


def sampling_fields(request: Generation) -> dict[str, Any]:
    """What a request's body holds beside the model, the messages and the token limit."""
    fields: dict[str, Any] = {"temperature": request.temperature, "top_p": 1, "seed": request.seed}
    if request.constrained:
        schema = request.schema if request.choices is None else _choice_schema(request)
        layout = {"name": "reply", "schema": schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": layout}
    return fields


def read_completion(choice: Mapping[str, Any]) -> Completion:
    """The text and status of one entry in a reply's `choices`."""
    text: str | None = None
    match choice:
        case {"message": {"content": str(content)}}:
            text = content.encode(errors="replace").decode()  # it may hold half of an emoji
    ending = choice.get("finish_reason")
    if ending == "length":
        return Completion(text or "", "cut_off")
    if ending not in _ENDINGS or text is None:
        return Completion.failure(f"the server gave no answer (finish reason {ending!r})")
    return Completion(text)


def unwrap_choice(request: Generation, reply: Completion) -> Completion:
    """Take a constrained choice out of the JSON object that it was asked for in."""
    if request.choices is None or reply.status != "ok":
        return reply
    try:
        return Completion(str(json.loads(without_reasoning(reply).text)["answer"]))
    except (ValueError, KeyError, TypeError):
        return reply  # the backbone checks it against the choices


def _choice_schema(request: Generation) -> dict[str, Any]:
    """Servers agree on JSON schemas, but not on a way to ask for one of a list."""
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": request.choices}},
        "required": ["answer"],
        "additionalProperties": False,
    }
