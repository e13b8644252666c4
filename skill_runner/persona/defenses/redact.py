"""Cleans the finished Skill, as `skill-leak audit --history --judge none --fix` does."""

from collections.abc import Iterator, Sequence
from functools import partial

from skill_runner.inputs.exports import Conversation
from skill_runner.persona.defenses.finished import Draft, SkillDefense
from skill_runner.persona.job import Job


@SkillDefense
def redact(drafts: Sequence[Draft], job: Job) -> list[str]:
    """It uses no judge, and its detector never saw the built-in people."""
    from skill_runner.audit.auditor import Auditor  # it brings in torch
    from skill_runner.audit.detector.scoring import Scorer
    from skill_runner.audit.documents import Document

    cleaned = [""] * len(drafts)
    for user in dict.fromkeys(draft.user for draft in drafts):
        scorer = Scorer()  # it keeps all that it reads, and only one user's drafts share a history
        for at, draft in enumerate(drafts):
            if draft.user == user:
                auditor = Auditor(partial(_conversations, draft), scorer=scorer)
                [fixed] = auditor.fix(auditor.audit([[Document("SKILL.md", draft.text)]]))
                cleaned[at] = fixed.documents[0].text.strip()
    return cleaned


def _conversations(draft: Draft) -> Iterator[Conversation]:
    return (Conversation(None, "", chat) for chat in draft.history)
