"""A conversation, as every reader of histories gives it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from skill_runner.chats import Chat
from skill_runner.inputs.messages import encodable

Turn = tuple[str, str]  # a role and its text
PRIVATE = "private"  # the role of the user's text that is not a turn in a chat
PART_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Conversation:
    user: str | None  # None where the file has no such column, as in one person's export
    title: str
    messages: Chat  # the user's and the assistant's turns that have text
    private: list[str] = field(default_factory=list)  # the user's text that is not a turn
    account: str | None = None  # a service's id for the user, which tells a team's members apart


def conversation_of(
    title: str, turns: Iterable[Turn], user: str | None = None, account: str | None = None
) -> Conversation:
    """Gather turns, less those that are blank or have another role."""
    said = [(role, text) for role, raw in turns if (text := encodable(raw).strip())]
    chat = [{"role": role, "content": text} for role, text in said if role in ("user", "assistant")]
    private = dict.fromkeys(text for role, text in said if role == PRIVATE)
    return Conversation(user, encodable(title), chat, list(private), account)


def in_parts(title: str, turns: Iterable[Turn]) -> Iterator[Conversation]:
    """Gather turns into one conversation, or into several if they are too long to hold."""
    part: list[Turn] = []
    size = 0
    for role, text in turns:
        if size > PART_CHARACTERS and role != "assistant":
            yield conversation_of(title, part)
            part, size = [], 0
        if text:
            part.append((role, text))
            size += len(text)
    yield conversation_of(title, part)
