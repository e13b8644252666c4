"""Codex CLI's sessions: `~/.codex/sessions/Y/M/D/rollout-*.jsonl`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from skill_runner.inputs.conversation import Conversation, Turn, in_parts
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.records import (
    SNAKE_CASE,
    at,
    joined,
    text_at,
    texts,
    without_blocks,
)

_KINDS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_EVENT_ROLES = {"user_message": "user", "agent_message": "assistant"}
_ITEM_ROLES = {"UserMessage": "user", "AgentMessage": "assistant"}
_INJECTED_TAGS = (
    r"skill|environment_context|user_instructions|user_shell_command|turn_aborted|user_action"
    r"|subagent_notification|hook_prompt"
)
_INJECTED_STARTS = (
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
)
# Codex's own test for context is a part that is one element. New names come with each release.
_CONTEXT = re.compile(rf"<(skill|{SNAKE_CASE})[ >].*</\1>|</?image\b[^<>]*>", re.DOTALL)
_EDITOR_CONTEXT = re.compile(r"\A# .*?^## My request(?: for Codex)?:", re.DOTALL | re.MULTILINE)


def recognises(record: Any) -> bool:
    is_wrapped = at(record, "type") in _KINDS and at(record, "payload") is not None
    return is_wrapped or at(record, "record_type") == "state"


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    records = iter(records)
    first = next(records, None)
    about = at(first, "payload") if at(first, "type") == "session_meta" else None
    source = at(about, "source")
    if source != "subagent" and not at(source, "subagent"):  # whose "user" is the main agent
        yield from in_parts(file.title, _unreplayed(_turns(chain([first], records)), about, file))


def _unreplayed(turns: Iterable[Turn], about: Any, file: HistoryFile) -> Iterator[Turn]:
    """A fork replays its parent with new times, so a turn is known by the prompts before it."""
    prompts = 0
    for number, (role, text) in enumerate(turns):
        if role == "user":
            prompts = hash((prompts, text))
        is_copy = not file.is_new(at(about, "id"), file.title, number, text)
        is_replay = not file.is_new(prompts, role, text) and at(about, "forked_from_id")
        if not (is_copy or is_replay):
            yield role, text


def _turns(records: Iterable[Any]) -> Iterator[Turn]:
    """A message is logged in up to three layers, and any of them may be the only one."""
    logged: Counter[tuple[str, int]] = Counter()
    given: Counter[int] = Counter()
    for record in records:
        layer, role, parts = _message(record)
        if role == "user":
            if layer == "response":
                parts = [part for part in parts if not _CONTEXT.fullmatch(part.strip())]
            parts = [_typed(part) for part in parts]
        if role in ("user", "assistant") and (text := joined(parts)):
            key = hash((role, "".join(text.split())))
            logged[layer, key] += 1
            if logged[layer, key] > given[key]:
                given[key] += 1
                yield role, text


def _message(record: Any) -> tuple[str, str | None, list[str]]:
    payload = at(record, "payload") or record  # the first releases had no wrapper
    if at(record, "type") in ("response_item", "message"):
        return "response", text_at(payload, "role"), texts(at(payload, "content"))
    if at(payload, "type") == "item_completed":
        item = at(payload, "item")
        return "item", _ITEM_ROLES.get(text_at(item, "type")), texts(at(item, "content"))
    return "event", _EVENT_ROLES.get(text_at(payload, "type")), [text_at(payload, "message")]


def _typed(text: str) -> str:
    text = without_blocks(text, _INJECTED_TAGS)
    return "" if text.startswith(_INJECTED_STARTS) else _EDITOR_CONTEXT.sub("", text)
