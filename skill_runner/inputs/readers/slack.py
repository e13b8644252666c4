"""A Slack export: a folder for each channel, a JSON file for each day, and `users.json`."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from skill_runner.inputs.conversation import PRIVATE, Conversation, in_parts
from skill_runner.inputs.export_files import File
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.records import at, text_at
from skill_runner.inputs.tables import located_rows

_SPOKEN = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share", "file_comment")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_ENTITY = re.compile("&(?:amp|lt|gt|quot|#\\d{1,6});")


def recognises(record: Any) -> bool:
    is_message = at(record, "type") == "message" or at(record, "user") or at(record, "subtype")
    return bool(is_message and at(record, "ts")) and at(record, "text") is not None


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    """There are no roles, so every person's words are private text."""
    users = file.others.get(file.path.parent.parent / "users.json")
    names = _names(users) if users else {}
    said = (
        (PRIVATE, _decoded(text_at(record, "text"), names))
        for record in records
        if at(record, "subtype") in _SPOKEN
        and not at(record, "bot_id")
        and file.is_new(at(record, "ts"), at(record, "user"), at(record, "text"))
    )
    return in_parts(f"#{file.path.absolute().parent.name}, {file.title}", said)


@lru_cache(maxsize=1)  # an export has thousands of days
def _names(users: File) -> dict[str, str]:
    with users.open() as stream:
        return {
            text_at(user, "id"): text_at(user, "real_name")
            or text_at(user, "profile", "real_name")
            or text_at(user, "name")
            for _, user in located_rows(users.path, stream, ["id"])
        }


def _decoded(text: str, names: dict[str, str]) -> str:
    def shown(found: re.Match[str]) -> str:
        target, label = found[1], found[2] or ""
        if target.startswith("@"):
            return "@" + (names.get(target[1:]) or label or target[1:])
        if target.startswith("#"):
            return "#" + (label or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        target = target.removeprefix("mailto:").removeprefix("tel:")
        return target if label in target else f"{label} ({target})"

    return _ENTITY.sub(lambda found: html.unescape(found[0]), _MARKUP.sub(shown, text))
