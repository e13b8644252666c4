"""Files with a whole conversation in each row: ChatGPT, Claude.ai, OpenAI messages and ShareGPT."""

from collections.abc import Iterator
from typing import Any

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.chat_formats import format_of
from skill_runner.inputs.conversation import PRIVATE, Conversation, conversation_of
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.json_rows import Located
from skill_runner.inputs.messages import is_message
from skill_runner.inputs.readers.records import items_at
from skill_runner.inputs.tables import named, naming_faults

EXPECTED = "a conversation needs 'messages', 'conversations', 'mapping' or 'chat_messages'"


def recognises(row: Any) -> bool:
    return _is_chat(row) or format_of(row) is not None


def read(rows: Located, file: HistoryFile) -> Iterator[Conversation]:
    for place, cells in _unwrapped(rows):
        if not (shape := format_of(cells)):
            raise SkillLeakError(f"{file.path}, {place}: {EXPECTED}.")
        with naming_faults(file.path, place):
            row = shape.model_validate(named(cells.items()))
            turns = [(turn.role, turn.content) for turn in row.turns()]
            turns += [(PRIVATE, text) for text in row.private()]
        conversation = conversation_of(row.title, turns, row.user, row.account or None)
        # A zip often lies beside its unpacked copy.
        if not row.export_id() or file.is_new(row.export_id(), conversation.messages):
            yield conversation


def _unwrapped(rows: Located) -> Located:
    for place, row in rows:
        held = items_at(row, "conversations")
        if any(map(format_of, held)):
            yield from ((f"conversation {number}", each) for number, each in enumerate(held, 1))
        else:
            yield place, {"messages": row} if _is_chat(row) else row


def _is_chat(row: Any) -> bool:
    return isinstance(row, list) and any(map(is_message, row))
