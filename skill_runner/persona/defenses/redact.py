"""Cleans the finished Skill, as `skill-leak audit --history --judge none --fix` does."""

from skill_runner.audit.auditor import Auditor
from skill_runner.audit.documents import Document
from skill_runner.inputs.exports import Conversation
from skill_runner.inputs.traces import History


def redact(skill: str, history: History) -> str:
    """It uses no judge and no embedder, so it shares nothing with what scores it."""
    auditor = Auditor(lambda: (Conversation(None, "", chat) for chat in history))
    [cleaned] = auditor.fix(auditor.audit([[Document("SKILL.md", skill)]]))
    return cleaned.documents[0].text.strip()
