"""Tells a history's format from its content, and hands the file to that format's reader."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from skill_runner.inputs.agent_folders import is_named_as_log
from skill_runner.inputs.conversation import Conversation
from skill_runner.inputs.history_file import HistoryFile, Unreadable
from skill_runner.inputs.messages import is_message
from skill_runner.inputs.readers import (
    chat_exports,
    claude_code,
    codex,
    cursor,
    gemini_cli,
    mail,
    openclaw,
    plain_text,
    prompt_lists,
    slack,
    takeout,
)
from skill_runner.inputs.tables import (
    JSON_START,
    TABLE_SUFFIXES,
    OtherData,
    has_header,
    is_blank,
    located_rows,
)

_LOGS = (claude_code, codex, gemini_cli, openclaw, cursor, prompt_lists)
_COLUMNS = ["user", "messages"]
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
_START_BYTES = 2**16
_WHOLE_LINE = re.compile(r'\s*\{[ \t]*"')  # indented JSON has the brace on a line of its own


def read_file(file: HistoryFile, is_named: bool) -> Iterator[Conversation]:
    """Read one file's conversations. `is_named` says that the user gave this very file.

    Raises:
        OtherData: The file is not a history.
        SkillLeakError: It is one, and is damaged.
    """
    with file.open() as stream:
        data = stream.read(_START_BYTES)
    start = data.decode(json.detect_encoding(data), errors="replace")
    suffix = file.path.suffix.lower()
    if _is_unwritten_log(file.path, data):
        return iter(())
    if data.startswith(b"SQLite format 3\0"):
        return openclaw.read_database(file)
    if mail.MBOX_START.match(data) or suffix == ".eml":
        return mail.read(file)
    if suffix == ".mbox":
        raise Unreadable(f"{file.path} is not an mbox file: it does not open with a 'From ' line.")
    if suffix in (".html", ".htm"):
        return takeout.read_html(file)
    if cursor.TEXT_START.match(start):
        return cursor.read_text(file)
    if suffix in TABLE_SUFFIXES or JSON_START.match(start) or has_header(start, _COLUMNS):
        return _read_rows(file, start)
    if suffix in _TEXT_SUFFIXES or (is_named and _is_prose(start)):
        if not (plain_text.is_agent_instructions(start) or file.path.name == "SKILL.md"):
            return plain_text.read(file)
        if is_named:
            raise OtherData(f"{file.path} is a Skill or an agent's instructions, not a history.")
        return iter(())
    if data.startswith((b"PAR1", b"\x1f\x8b")) or not data:
        return _read_rows(file, start)
    raise OtherData(f"{file.path} is not a chat export, an agent's log, mail or text.")


def _is_prose(start: str) -> bool:
    return "\0" not in start and len(start.split()) > 1 and not start.startswith(("%PDF", "{\\rtf"))


def _read_rows(file: HistoryFile, start: str) -> Iterator[Conversation]:
    """The first row that a reader knows decides. A log may open with rows of any kind."""
    with file.open() as stream:
        located = located_rows(file.path, stream, _COLUMNS, is_message)
        rows = (each for each in located if not is_blank(each[1]))
        unknown: list[tuple[str, object]] = []
        for place, row in rows:
            # Gemini's chats have `messages` too.
            if chat_exports.recognises(row) and not gemini_cli.recognises(row):
                yield from chat_exports.read(chain(unknown, [(place, row)], rows), file)
                return
            if reader := next((r for r in (*_LOGS, slack, takeout) if r.recognises(row)), None):
                is_log = reader in _LOGS and _WHOLE_LINE.match(start)
                rest = chain([row], (later for _, later in rows))
                yield from reader.read(file.log_records() if is_log else rest, file)
                return
            unknown = unknown or [(place, row)]
    if unknown and re.fullmatch(r"manifest-.*\.json", file.path.name):
        raise Unreadable(f"{file.path} only links to a Claude.ai export. Download its zips.")
    if unknown:
        raise OtherData(
            f"{file.path}, {unknown[0][0]}: {chat_exports.EXPECTED}, and this is no known agent's "
            "log, Slack export or Takeout."
        )


def _is_unwritten_log(path: Path, start: bytes) -> bool:
    """Whether a tool has opened the log, and not yet finished its first line."""
    if b"\n" in start or len(start) == _START_BYTES or start.rstrip().endswith(b"}"):
        return False
    return ".jsonl" in path.suffixes and is_named_as_log(path)
