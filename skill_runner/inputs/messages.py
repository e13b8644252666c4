"""A chat message, however a file spells it."""

from typing import Any

from pydantic import BaseModel, field_validator, model_validator

_SPEAKERS = dict.fromkeys(("user", "human"), "user") | dict.fromkeys(
    ("assistant", "gpt", "chatgpt", "model", "bing", "bard"), "assistant"
)
_OTHER_ROLES = ("system", "developer", "observation", "ipython")
_TOOL_ROLES = ("tool", "function")  # and tool_call, function-response and the like
_SHAREGPT_KEYS = {"from": "role", "value": "content"}
_KEYS_WITHOUT_SPEECH = {"role", "name", "id", "refusal", "reasoning", "reasoning_content"}
_TEXT_PARTS = ("text", "input_text", "output_text")
_PARTS_WITHOUT_SPEECH = ("thinking", "reasoning", "tool_use", "tool_result")


class Message(BaseModel):
    role: str
    content: str = ""

    @model_validator(mode="before")
    @classmethod
    def _any_spelling(cls, message: Any) -> Any:
        if not isinstance(message, dict):
            return message
        named = {key.strip().casefold(): value for key, value in message.items()}
        if "role" not in named:
            named = {_SHAREGPT_KEYS.get(key, key): value for key, value in named.items()}
        # Content may be absent, but text under another name would be lost.
        if not {"content", "tool_calls", "function_call"} & set(named) and any(
            value and isinstance(value, str | list) and key not in _KEYS_WITHOUT_SPEECH
            for key, value in named.items()
        ):
            raise ValueError("a message needs 'role' and 'content', or 'from' and 'value'")
        return named

    @field_validator("role")
    @classmethod
    def _known_role(cls, role: str) -> str:
        role = role.strip().casefold()
        if role not in (*_SPEAKERS, *_OTHER_ROLES) and not role.startswith(_TOOL_ROLES):
            raise ValueError(f"the role {role[:20]!r} is neither user nor assistant")
        return _SPEAKERS.get(role, role)

    @field_validator("content", mode="before")
    @classmethod
    def _text_of(cls, content: Any) -> Any:
        if isinstance(content, list):
            content = text_of_parts(content)
        if isinstance(content, str):
            return encodable(content)
        return str(content) if isinstance(content, int | float) else content or ""


def is_message(item: Any) -> bool:
    keys = {key.strip().casefold() for key in item} if isinstance(item, dict) else set()
    return keys >= {"role", "content"} or keys >= {*_SHAREGPT_KEYS}


def text_of_parts(parts: list[Any]) -> str:
    """What was typed or spoken, less pictures, reasoning and tools' traffic."""
    texts = (_text_of_part(part) if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str) and text)


def _text_of_part(part: dict[str, Any]) -> Any:
    kind = part.get("type")
    text = None if kind in _PARTS_WITHOUT_SPEECH else part.get("text")
    if text is None and kind in _TEXT_PARTS:
        if part.keys() - {"type"} and not part.keys() & {"text", "content"}:
            raise ValueError("a text part needs 'text' or 'content'")
        text = part.get("content")
    if isinstance(text, list):
        return text_of_parts(text)
    return text.get("value") if isinstance(text, dict) else text


def encodable(text: str) -> str:
    """Exports can hold half of an emoji, which no tokenizer takes."""
    return text.encode(errors="replace").decode()
