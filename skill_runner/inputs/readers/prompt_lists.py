"""The `history.jsonl` of Claude Code and Codex: typed prompts, which outlive deleted sessions."""

from collections.abc import Iterable, Iterator
from typing import Any

from skill_runner.inputs.conversation import PRIVATE, Conversation, in_parts
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.records import at, text_at


def recognises(record: Any) -> bool:
    keys = record.keys() if isinstance(record, dict) else set()
    return keys >= {"display", "timestamp"} or keys >= {"session_id", "ts", "text"}


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    """Read the prompts that no session has given. Each stands alone."""
    for record in records:
        pasted = at(record, "pastedContents")
        pastes = pasted.values() if isinstance(pasted, dict) else ()
        typed = text_at(record, "display") or text_at(record, "text")
        if typed.startswith("/"):
            typed = typed.partition(" ")[2]
        texts = (typed.strip(), *(text_at(paste, "content") for paste in pastes))
        yield from in_parts(file.title, ((PRIVATE, text) for text in texts if file.is_new(text)))
