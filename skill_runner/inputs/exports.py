"""Reads chat histories as people download them, one conversation at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skill_runner.backbones.interface import Chat
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.inputs.chat_formats import Row, format_of
from skill_runner.inputs.export_files import File, export_files
from skill_runner.inputs.messages import encodable, is_message
from skill_runner.inputs.tables import OtherData, is_blank, located_rows, named, naming_faults
from skill_runner.progress import say

_EXPECTED = "a conversation needs 'messages', 'conversations', 'mapping' or 'chat_messages'"
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Conversation:
    user: str | None  # None where the file has no such column, as in one person's export
    title: str
    messages: Chat  # the user's and the assistant's turns that have text
    private: list[str] = field(default_factory=list)  # the user's text that is not a turn
    account: str | None = None  # a service's id for the user, which tells a team's members apart


def read_conversations(path: Path, unread: Callable[[str], None] = say) -> Iterator[Conversation]:
    """Those in which the user says something, from a file, a folder or a zip.

    A fault is raised where it is met, so nothing is known to be whole before the end.
    `unread` is told of what was left out.
    """
    seen: set[str] = set()
    others: list[Path] = []
    found = False
    with export_files(path, unread) as files:
        for file in files:
            try:
                for conversation in _in_file(file, seen):
                    found = True
                    yield conversation
            except OtherData:
                if file.path == path or _named_as_history(file.path):
                    raise
                others.append(file.path.relative_to(path))
    if others:
        names = ", ".join(map(str, others[:_NAMES_SHOWN]))
        more = f" and {len(others) - _NAMES_SHOWN} more" if others[_NAMES_SHOWN:] else ""
        unread(f"{path}: found no conversations in {names}{more}.")
    if not found:
        raise SkillLeakError(f"{path} has no conversation in which the user says anything.")


def _named_as_history(path: Path) -> bool:
    return path.name.casefold().startswith("conversations")


def _in_file(file: File, seen: set[str]) -> Iterator[Conversation]:
    for place, shape, cells in _rows(file):
        with naming_faults(file.path, place):
            row = shape.model_validate(named(cells.items()))
            conversation = _conversation(row)
        if row.export_id():  # a zip often lies beside its unpacked copy
            if (key := digest(row.export_id(), conversation.messages)) in seen:
                continue
            seen.add(key)
        if conversation.private or any(turn["role"] == "user" for turn in conversation.messages):
            yield conversation


def _rows(file: File) -> Iterator[tuple[str, type[Row], dict[str, Any]]]:
    with file.open() as stream:
        rows = (
            (place, {"messages": row} if _is_chat(row) else row)
            for place, row in located_rows(file.path, stream, ["user", "messages"], is_message)
            if not is_blank(row)
        )
        for number, (place, row) in enumerate(rows):
            if not (shape := format_of(row)):
                # Among conversations, a row that is none is damage.
                damage = number or any(format_of(later) for _, later in rows)
                raise (SkillLeakError if damage else OtherData)(
                    f"{file.path}, {place}: {_EXPECTED}."
                )
            yield place, shape, row


def _is_chat(row: Any) -> bool:
    return isinstance(row, list) and any(map(is_message, row))


def _conversation(row: Row) -> Conversation:
    turns = [
        {"role": turn.role, "content": text}
        for turn in row.turns()
        if turn.role in ("user", "assistant") and (text := turn.content.strip())
    ]
    private = dict.fromkeys(encodable(text).strip() for text in row.private())
    return Conversation(
        row.user, encodable(row.title), turns, list(filter(None, private)), row.account or None
    )
