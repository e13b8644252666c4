"""Reads users' conversations. They hold no labels."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, field_validator, model_validator

from skill_runner.backbones.interface import Chat
from skill_runner.inputs.fields import FilledText
from skill_runner.inputs.tables import read_rows

History = list[Chat]  # one user's conversations

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "gpt": "assistant"}
_NOT_SPEAKERS = ("system", "developer", "tool", "function")


class Message(BaseModel):
    role: str
    content: str = ""

    @model_validator(mode="before")
    @classmethod
    def _any_letter_case(cls, message: Any) -> Any:
        if not isinstance(message, dict):
            return message
        named = {key.strip().casefold(): value for key, value in message.items()}
        if not {"content", "tool_calls", "function_call"} & set(named):
            raise ValueError("a message needs 'role' and 'content'")
        return named

    @field_validator("role")
    @classmethod
    def _known_role(cls, role: str) -> str:
        if (role := role.strip().casefold()) not in (*_ROLES, *_NOT_SPEAKERS):
            raise ValueError(f"the role {role[:20]!r} is neither user nor assistant")
        return _ROLES.get(role, role)

    @field_validator("content", mode="before")
    @classmethod
    def _text_of(cls, content: Any) -> Any:
        if isinstance(content, list):
            parts = (part.get("text") if isinstance(part, dict) else part for part in content)
            content = "\n".join(part for part in parts if isinstance(part, str))
        if isinstance(content, str):  # exports can hold half of an emoji, which no tokenizer takes
            return content.encode(errors="replace").decode()
        return str(content) if isinstance(content, int | float) else content or ""


class _Conversation(BaseModel):
    user: FilledText
    messages: list[Message]

    @field_validator("messages", mode="before")
    @classmethod
    def _json_in_a_cell(cls, messages: Any) -> Any:
        return json.loads(messages) if isinstance(messages, str) else messages


def read_traces(path: Path) -> dict[str, History]:
    """Each user's conversations in the file's order, less those where the user says nothing."""
    histories: dict[str, History] = {}
    for row in read_rows(path, _Conversation):
        chat = [
            {"role": message.role, "content": message.content.strip()}
            for message in row.messages
            if message.role not in _NOT_SPEAKERS and message.content.strip()
        ]
        if any(message["role"] == "user" for message in chat):
            histories.setdefault(row.user, []).append(chat)
    return histories
