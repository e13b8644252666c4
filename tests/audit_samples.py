"""Audits and fixes a text, as the command does a file."""

import re

from skill_runner.audit.auditor import Auditor
from skill_runner.audit.cleaning import clean
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.placeholders import Placeholders
from skill_runner.inputs.exports import Conversation
from tests.invented_tokens import token

KEY = token("ghp_", 36)


def auditor(*said):
    chats = [Conversation(None, "Chat", [{"role": "user", "content": each}]) for each in said]
    return Auditor((lambda: chats) if said else None)


def audited(text, *said, name="SKILL.md"):
    return auditor(*said).audit([[Document(name, text)]])[0]


def fixed(text, *said, name="SKILL.md"):
    [copy] = auditor(*said).fix([audited(text, *said, name=name)])
    assert copy.findings == []
    return copy.documents[0].text


def cleaned(marked, name="SKILL.md"):
    """Cleans the spans that are marked ⟦subject|so⟧, with no detector."""
    mark = re.compile(r"⟦(\w+)\|(.*?)⟧", re.DOTALL)
    document, findings = Document(name, mark.sub(r"\2", marked)), []
    for each in mark.finditer(marked):
        start = len(mark.sub(r"\2", marked[: each.start()]))
        findings.append(
            Finding("person", document, start, start + len(each[2]), "", None, 1, each[1])
        )
    return clean(document, findings, Placeholders())
