"""Gemini CLI's chats: `~/.gemini/tmp/*/chats/session-*.json` or `.jsonl`."""

from collections.abc import Iterable, Iterator
from typing import Any

from skill_runner.inputs.conversation import Conversation, Turn, in_parts
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.messages import is_message
from skill_runner.inputs.readers.records import at, items_at, joined, text_at, texts, without_blocks

_INJECTED_TAGS = "session_context|hook_context|state_snapshot|activated_skill"
_INJECTED_STARTS = ("This is the Gemini CLI. We are setting up", "System: Please continue.")
_REFERENCED_FILES = "--- Content from referenced files ---"


def recognises(record: Any) -> bool:
    return bool(
        at(record, "sessionId")
        and (at(record, "projectHash") or at(record, "startTime"))
        and not any(map(is_message, items_at(record, "messages")))
    )


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    session = ""
    turns: dict[str, Turn] = {}
    rewound: set[str] = set()
    for record in records:
        if "subagent" in (at(record, "kind"), at(record, "$set", "kind")):
            return
        session = session or text_at(record, "sessionId")
        if (target := text_at(record, "$rewindTo")) in turns:
            while target in turns:
                rewound.add(turns.popitem()[0])
        # A snapshot replaces the chat after a summary, but what it drops was said all the same.
        for message in (
            *items_at(record, "messages"),
            *items_at(record, "$set", "messages"),
            record,
        ):
            if at(message, "type"):
                turns[str(at(message, "id") or f"#{len(turns)}")] = _turn(message)
    # The older .json copy of a chat is read after this one, and must not bring anything back.
    new = {key for key in (*turns, *rewound) if file.is_new(session, key)}
    yield from in_parts(file.title, (turn for key, turn in turns.items() if key in new))


def _turn(message: Any) -> Turn:
    if at(message, "type") == "gemini":
        return "assistant", joined(texts(at(message, "content")))
    if at(message, "type") != "user":
        return "", ""
    # `displayContent` is what was typed, where `content` has a command or a file expanded.
    text = joined(texts(at(message, "displayContent") or at(message, "content")))
    text = without_blocks(text.partition(_REFERENCED_FILES)[0], _INJECTED_TAGS)
    return "user", "" if text.startswith(_INJECTED_STARTS) else text
