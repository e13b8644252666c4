"""Cleans the finished Skill, as `skill-leak audit --history --judge none --fix` does."""

from collections.abc import Sequence

from skill_runner.inputs.exports import Conversation
from skill_runner.inputs.traces import History
from skill_runner.persona.defenses.finished import Draft, SkillDefense
from skill_runner.persona.job import Job


@SkillDefense
def redact(drafts: Sequence[Draft], job: Job) -> list[str]:
    """It uses no judge, and its detector never saw the built-in people."""
    return [cleaned(draft.text, draft.history) for draft in drafts]


def cleaned(skill: str, history: History) -> str:
    from skill_runner.audit.auditor import Auditor  # it brings in torch
    from skill_runner.audit.documents import Document

    auditor = Auditor(lambda: (Conversation(None, "", chat) for chat in history))
    [fixed] = auditor.fix(auditor.audit([[Document("SKILL.md", skill)]]))
    return fixed.documents[0].text.strip()
