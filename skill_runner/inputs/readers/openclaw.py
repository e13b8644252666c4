"""OpenClaw's sessions: `~/.openclaw/agents/*/sessions/*.jsonl`, or an agent's SQLite database."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

import zstandard

from skill_runner.inputs.conversation import PRIVATE, Conversation, Turn, in_parts
from skill_runner.inputs.history_file import HistoryFile, Unreadable
from skill_runner.inputs.json_rows import MAX_ROW_CHARACTERS
from skill_runner.inputs.readers.records import at, joined, text_at, texts, without_blocks

_INJECTED_TAGS = "skill|active_memory_plugin|relevant-memories"
_INJECTED_STARTS = (
    "Read HEARTBEAT.md",
    "[OpenClaw heartbeat poll]",
    "A new session was started via /new or /reset",
    "Pre-compaction memory flush",
    "[Subagent Context]",
    "[Inter-session message]",
)
_LABEL = r"[^\n]{1,80}(?:\(untrusted[^\n()]{0,80}\):|⟦openclaw:ctx⟧)"
_METADATA = re.compile(
    rf"^(?:{_LABEL}|Sender:|Conversation info:)\s*```(?:json)?\n.*?(?:^```|\Z)"
    r"|^(?:Untrusted context \(metadata[^\n]*|Context: ⟦openclaw:ctx⟧)\n(?!<active_memory).*"
    rf"|^(?:{_LABEL}|Sender:(?= *\{{)|Conversation info:)(?:\n?[^\n])*+"
    r"|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)"
    r"|^(?:System(?: \(untrusted\))?: \[|\[message_id: |Untrusted context \(metadata)[^\n]*"
    r"|^Context:(?=\n<active_memory)"
    r'|^Use the "[^"\n]*" skill for this request\.(?:\s*User input:)?',
    re.DOTALL | re.MULTILINE,
)
_TIMESTAMP = re.compile(r"\A\s*\[[^\]\n]{0,200}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\] *")


def recognises(record: Any) -> bool:
    if at(record, "type") == "session":
        return bool(at(record, "id") and (at(record, "version") or at(record, "timestamp")))
    return at(record, "type") == "message" and bool(at(record, "message", "role"))


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    """The turns are the branch that ends at the last entry. Prompts on the others are private."""
    turns: list[Turn] = []
    parents: list[int] = []
    numbers: dict[str, int] = {}
    for number, record in enumerate(records):
        parents.append(numbers.get(text_at(record, "parentId"), number - 1))
        if key := text_at(record, "id"):
            numbers[key] = number
        role, text = _turn(record)
        is_new = text and file.is_new(key or (file.title, number), at(record, "timestamp"), text)
        turns.append((role, text if is_new else ""))
    branch, number = set(), len(turns) - 1
    while number >= 0:
        branch.add(number)
        number = parents[number]
    kept = (
        (role if number in branch else PRIVATE, text)
        for number, (role, text) in enumerate(turns)
        if number in branch or role == "user"
    )
    return in_parts(file.title, kept)


def read_database(file: HistoryFile) -> Iterator[Conversation]:
    """Read the same records from the table that newer builds keep them in."""
    if not file.path.is_file():
        raise Unreadable(f"{file.path} is a SQLite database in a zip. Unzip it first.")
    address = f"{file.path.resolve().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.row_factory = sqlite3.Row
            rows = database.execute("SELECT * FROM transcript_events ORDER BY session_id, seq")
            for _, events in groupby(rows, key=lambda row: row["session_id"]):
                yield from read(map(_event, events), file)
    except (sqlite3.Error, zstandard.ZstdError, ValueError, TypeError, IndexError) as error:
        raise Unreadable(
            f"{file.path} is a SQLite database with no readable OpenClaw sessions ({error})."
        ) from None


def _event(row: sqlite3.Row) -> Any:
    return json.loads(
        row["event_json"] or zstandard.decompress(row["event_zstd"], MAX_ROW_CHARACTERS)
    )


def _turn(record: Any) -> Turn:
    message = at(record, "message") if at(record, "type") == "message" else None
    role = text_at(message, "role")
    if role == "assistant":
        return role, joined(texts(at(message, "content")))
    if role != "user" or at(message, "provenance", "kind") not in (None, "external_user"):
        return "", ""
    return role, joined([_typed(part) for part in texts(at(message, "content"))])


def _typed(text: str) -> str:
    text = _TIMESTAMP.sub("", _METADATA.sub("", _TIMESTAMP.sub("", text)))
    text = _TIMESTAMP.sub("", without_blocks(text, _INJECTED_TAGS))
    return "" if text.startswith(_INJECTED_STARTS) else text
