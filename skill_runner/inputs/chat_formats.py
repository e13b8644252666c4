"""The shapes that one conversation takes in users' files. Each gives `turns` and `private`."""

import json
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field, field_validator

from skill_runner.inputs.fields import FilledText, Text
from skill_runner.inputs.messages import Message, text_of_parts

_LISTS_OF_MESSAGES = ("messages", "conversations", "conversation")


class Row(BaseModel):
    user: FilledText | None = None
    title: Text = ""
    account: Text = Field(
        "", validation_alias=AliasChoices(AliasPath("account", "uuid"), "user_id")
    )

    def turns(self) -> list[Message]:
        raise NotImplementedError

    def private(self) -> list[str]:
        return []

    def export_id(self) -> str:
        """What tells a second copy of a conversation from another with the same words."""
        return ""

    @field_validator("user", mode="before")
    @classmethod
    def _named_if_there(cls, user: Any) -> Any:
        return "" if user is None else user


class MessageList(Row):
    """Our own traces, OpenAI messages and ShareGPT."""

    messages: list[Message] = Field(validation_alias=AliasChoices(*_LISTS_OF_MESSAGES))

    @field_validator("messages", mode="before")
    @classmethod
    def _json_in_a_cell(cls, messages: Any) -> Any:
        try:
            return json.loads(messages) if isinstance(messages, str) else messages
        except RecursionError:
            raise ValueError("nested too deeply") from None

    def turns(self) -> list[Message]:
        return self.messages


class _Attachment(BaseModel):
    extracted_content: str | None = None


class _ClaudeMessage(BaseModel):
    sender: str
    text: str | None = None
    content: list[Any] | str | None = None
    attachments: list[_Attachment] | None = None

    def turn(self) -> Message:
        blocks = text_of_parts(self.content) if isinstance(self.content, list) else self.content
        # `text` repeats the blocks.
        return Message(role=self.sender, content=(blocks or "").strip() or self.text or "")


class Claude(Row):
    uuid: Text = ""
    title: Text = Field("", validation_alias="name")
    chat_messages: list[_ClaudeMessage] | None

    def turns(self) -> list[Message]:
        return [message.turn() for message in self.chat_messages or ()]

    def private(self) -> list[str]:
        uploads = (
            each for message in self.chat_messages or () for each in message.attachments or ()
        )
        return [upload.extracted_content or "" for upload in uploads]

    def export_id(self) -> str:
        return self.uuid


class _Content(BaseModel):
    content_type: str | None = None
    parts: list[Any] | None = None
    text: str | None = None
    user_profile: str | None = None
    user_instructions: str | None = None


class _Metadata(BaseModel):
    is_visually_hidden_from_conversation: bool | None = None
    user_context_message_data: dict[str, Any] | None = None


class _ChatGPTMessage(BaseModel):
    role: str = Field(validation_alias=AliasPath("author", "role"))
    content: _Content | None = None
    metadata: _Metadata | None = None
    recipient: str | None = None
    create_time: float | None = None

    def turn(self) -> Message | None:
        content, metadata = self.content or _Content(), self.metadata or _Metadata()
        if (
            self.role not in ("user", "assistant")
            or (self.role == "assistant" and self.recipient not in (None, "all"))
            or metadata.is_visually_hidden_from_conversation
            or content.content_type in ("user_editable_context", "thoughts", "reasoning_recap")
        ):
            return None
        return Message(role=self.role, content=text_of_parts(content.parts or [content.text]))

    def profile(self) -> list[str]:
        # The metadata has the user's words alone. The content wraps them in ChatGPT's.
        typed = (self.metadata and self.metadata.user_context_message_data) or {}
        texts = [text for text in typed.values() if text and isinstance(text, str)]
        if texts or not self.content:
            return texts
        if self.content.content_type != "user_editable_context":
            return []
        wrapped = (self.content.user_profile, self.content.user_instructions)
        return [*filter(None, wrapped), text_of_parts(self.content.parts or [])]


class _Node(BaseModel):
    parent: str | None = None
    message: _ChatGPTMessage | None = None


class ChatGPT(Row):
    id: Text = Field("", validation_alias=AliasChoices("conversation_id", "id"))
    mapping: dict[str, _Node] | None
    current_node: str | None = None

    def turns(self) -> list[Message]:
        """The branch on screen. The others are edits and replies that the user abandoned."""
        nodes = self.mapping or {}
        branch: dict[str, _Node] = {}
        key = self.current_node if self.current_node in nodes else _newest_leaf(nodes)
        while key in nodes:
            if key in branch:
                raise ValueError("its messages form a loop")
            branch[key] = nodes[key]
            key = nodes[key].parent
        if key and any(node.parent is None for node in nodes.values()):
            raise ValueError("a message is missing from the middle of it")
        turns = (node.message.turn() for node in reversed(branch.values()) if node.message)
        return [turn for turn in turns if turn]

    def private(self) -> list[str]:
        messages = (node.message for node in (self.mapping or {}).values() if node.message)
        return [text for message in messages for text in message.profile()]

    def export_id(self) -> str:
        return self.id


def _newest_leaf(nodes: dict[str, _Node]) -> str | None:
    """The newest message, then on down, since the last ones may have no time."""
    times = {key: (node.message and node.message.create_time) or 0 for key, node in nodes.items()}
    by_age = sorted(nodes, key=times.__getitem__)
    newest_child = {nodes[key].parent: key for key in by_age}
    leaf = by_age[-1] if by_age else None
    while leaf in newest_child:
        leaf = newest_child.pop(leaf)
    return leaf


def format_of(row: Any) -> type[Row] | None:
    keys = {key.strip().casefold() for key in row} if isinstance(row, dict) else set()
    if "mapping" in keys:
        return ChatGPT
    if "chat_messages" in keys:
        return Claude
    return MessageList if keys.intersection(_LISTS_OF_MESSAGES) else None
