"""Gathers conversations under their users. They hold no labels."""

from collections.abc import Collection
from pathlib import Path

from skill_runner.chats import Chat
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.exports import Conversation, read_conversations
from skill_runner.inputs.messages import Message
from skill_runner.inputs.user_ids import one_spelling, user_key
from skill_runner.progress import say

__all__ = ["History", "Message", "read_traces"]

History = list[Chat]  # one user's conversations


def read_traces(path: Path, users: Collection[str] = ()) -> dict[str, History]:
    """Each user's conversations in the file's order, less those where the user says nothing.

    `users` are the profiles' users, whose spelling of an id is kept. A history that names
    nobody belongs to the only one.
    """
    conversations = [
        conversation
        for conversation in read_conversations(path)
        if any(message["role"] == "user" for message in conversation.messages)
    ]
    if not conversations:
        raise SkillLeakError(
            f"{path} has no conversation in which the user writes a message. Mail, Slack, notes "
            "and uploads have no turns to distil, so only the audit reads them."
        )
    histories: dict[str, History] = {}
    owners = _owners(path, conversations, users)
    spelling = one_spelling(owners, path, known=users)
    for owner, conversation in zip(owners, conversations, strict=True):
        histories.setdefault(spelling[owner], []).append(conversation.messages)
    return histories


def _owners(path: Path, conversations: list[Conversation], users: Collection[str]) -> list[str]:
    accounts = {user_key(each.account) for each in conversations if each.account}
    by_account = len(accounts) > 1 or not accounts.isdisjoint(map(user_key, users))
    owners = [each.user or (each.account if by_account else None) for each in conversations]
    if all(owners):
        return list(filter(None, owners))
    if any(owners):
        raise SkillLeakError(
            f"{path}: {owners.count(None)} of the {len(owners)} conversations name no user, "
            "and the others do. Give each a 'user'."
        )
    if len(users) != 1:
        raise SkillLeakError(
            f"{path} names no user, so it is one person's history, but the profiles have "
            f"{len(users)} users. Keep only that person's facts, or add a 'user' to each row."
        )
    [user] = users
    say(f"{path} names no user, so it is taken as {user}'s.")
    return [user] * len(owners)
