"""Cursor's transcripts: `~/.cursor/projects/*/agent-transcripts/`, as JSONL or text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from skill_runner.inputs.conversation import Conversation, Turn, in_parts
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.records import (
    SNAKE_CASE,
    at,
    between,
    block_pattern,
    joined,
    text_at,
    texts,
    without_blocks,
)

TEXT_START = re.compile(r"\s*user:\r?\n<\w+>")
_TAGS = f"rules|timestamp|skill|{SNAKE_CASE}"
_NOT_SPOKEN = ("[Tool call]", "[Tool result]", "[Thinking]")
_LABELS = {"user:\n": "user", "assistant:\n": "assistant", "A:\n": "assistant"}


def recognises(record: Any) -> bool:
    is_turn = at(record, "role") in ("user", "assistant")
    return is_turn and at(record, "message", "content") is not None


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    turns = (
        (text_at(record, "role"), joined(texts(at(record, "message", "content"))))
        for record in records
    )
    return _conversations(turns, file)


def read_text(file: HistoryFile) -> Iterator[Conversation]:
    with file.open_text() as lines:
        yield from _conversations(_text_turns(lines), file)


def _conversations(turns: Iterable[Turn], file: HistoryFile) -> Iterator[Conversation]:
    new = (
        (role, _typed(text) if role == "user" else text)
        for number, (role, text) in enumerate(turns)
        if file.is_new(file.path.stem, number, text)
    )
    return in_parts(file.title, new)


def _typed(text: str) -> str:
    blocks = block_pattern(_TAGS).finditer(text)
    queries = joined([block["body"] for block in blocks if block["tag"] == "user_query"])
    return queries or between(text, "<user_query>", "</user_query>") or without_blocks(text, _TAGS)


def _text_turns(lines: Iterable[str]) -> Iterator[Turn]:
    role, closing = "", ""
    held: list[str] = []
    for line in lines:
        if not closing and (line in _LABELS or line.startswith(_NOT_SPOKEN)):
            yield role, "".join(held)
            role, held = _LABELS.get(line, ""), []
        elif role:
            held.append(line)
            # An attached file or Skill may have lines that look like labels.
            if role == "user" and not closing and (tag := re.match(f"<({SNAKE_CASE})>", line)):
                closing = f"</{tag[1]}>"
            if closing in line:
                closing = ""
    yield role, "".join(held)
