"""Reads histories as people download or keep them, one conversation at a time."""

from collections.abc import Callable, Container, Iterator
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.agent_folders import is_named_as_log
from skill_runner.inputs.conversation import Conversation
from skill_runner.inputs.export_files import PEOPLE, export_files
from skill_runner.inputs.history_file import HistoryFile, Unreadable, fingerprint
from skill_runner.inputs.history_formats import read_file
from skill_runner.inputs.tables import OtherData
from skill_runner.progress import say

__all__ = ["Conversation", "read_conversations"]

_NAMES_SHOWN = 5


def read_conversations(path: Path, unread: Callable[[str], None] = say) -> Iterator[Conversation]:
    """Read the conversations in which the user says something.

    Args:
        path: A file, a folder or a zip, of chat exports, agents' logs, Slack, mail or text.
        unread: Is told of what was left out and may have held the user's words.

    Raises:
        SkillLeakError: The history is damaged or has no conversation. A fault is raised where it
            is met, so nothing is known to be whole before the end.
    """
    seen: set[int] = set()
    others: list[Path] = []
    causes: list[str] = []
    found = False
    with export_files(path, unread) as files:
        by_path = {file.path: file for file in files}
        for file in sorted(files, key=lambda file: _may_repeat(file.path, by_path)):
            is_named = file.path == path
            if file.path.name == PEOPLE and not is_named:
                continue
            try:
                for each in read_file(HistoryFile(file, by_path, unread, seen), is_named):
                    prompts = [turn["content"] for turn in each.messages if turn["role"] == "user"]
                    seen.update(map(fingerprint, prompts))  # for the lists of prompts
                    if prompts or each.private:
                        found = True
                        yield each
            except OtherData as error:
                if is_named or file.path.name.casefold().startswith("conversations"):
                    raise
                if isinstance(error, Unreadable):
                    causes.append(str(error))
                    unread(str(error))
                else:
                    others.append(file.path.relative_to(path))
            except SkillLeakError as error:
                # A tool that was killed must not make all its other sessions unreadable.
                if is_named or not is_named_as_log(file.path):
                    raise
                causes.append(str(error))
                unread(str(error))
    if others:
        names = ", ".join(map(str, others[:_NAMES_SHOWN]))
        more = f" and {len(others) - _NAMES_SHOWN} more" if others[_NAMES_SHOWN:] else ""
        unread(f"{path}: found no conversations in {names}{more}.")
    if not found:
        nothing = f"{path} has no conversation in which the user says anything."
        raise SkillLeakError(" ".join([nothing, *causes[:1]]))


def _may_repeat(path: Path, others: Container[Path]) -> bool:
    """A list of prompts and Gemini's older copy of a chat are read last, for what they add."""
    is_older_copy = path.match("session-*.json") and path.with_suffix(".jsonl") in others
    return is_older_copy or path.name == "history.jsonl"
