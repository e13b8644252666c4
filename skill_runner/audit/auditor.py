"""Runs the checks on Skills, and cleans them until the checks find nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from skill_runner.audit.attribution import Said
from skill_runner.audit.cleaning import clean
from skill_runner.audit.contacts import CREDIT_FILE, find_contacts, is_credit
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Finding, Kind
from skill_runner.audit.history import find_from_history
from skill_runner.audit.secrets import KnownSecrets, Secret
from skill_runner.audit.statements import find_statements, statement
from skill_runner.audit.working import is_working_preference
from skill_runner.inputs.exports import Conversation

_MOST_ROUNDS = 5  # a judge points at one passage for each fact, and there may be more


@dataclass(eq=False)
class Audit:
    """Of one Skill."""

    documents: Sequence[Document]
    secrets: Collection[Secret]  # of all the Skills that were audited with it
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # seen, and taken to be meant
    errors: list[str] = field(default_factory=list)

    @property
    def personal(self) -> set[Sentence]:
        whole = (each for each in self.findings if each.kind == "person")
        return {
            s for each in whole if (s := each.sentence) and s.end - s.start == each.end - each.start
        }


class Listener(Protocol):
    """A further check on the history. It shares the one pass over it."""

    def read(self, said: Said) -> None: ...

    def add_findings(self, audits: Sequence[Audit]) -> None: ...


@dataclass(frozen=True)
class Auditor:
    history: Callable[[], Iterable[Conversation]] | None = None
    listener: Callable[[Sequence[Audit]], Listener] | None = None
    checks: Sequence[Callable[[Audit], None]] = ()

    def audit(self, skills: Sequence[Sequence[Document]]) -> list[Audit]:
        secrets = {s.value: s for documents in skills for d in documents for s in d.secrets}
        known = KnownSecrets(secrets.values())
        audits = [_by_rule(documents, known) for documents in skills]
        if self.history and audits:
            self._trace(audits, self.history())
        for audit in audits:
            for check in self.checks:
                check(audit)
            order = {document: index for index, document in enumerate(audit.documents)}
            audit.findings.sort(key=lambda each: (order[each.document], each.start, -each.end))
        return audits

    def fix(self, audits: Sequence[Audit]) -> list[Audit]:
        """The audits of the cleaned Skills."""
        latest = list(audits)
        for _ in range(_MOST_ROUNDS):
            leaking = [index for index, audit in enumerate(latest) if audit.findings]
            again = self.audit([_cleaned(latest[index]) for index in leaking])
            for index, audit in zip(leaking, again, strict=True):
                latest[index] = audit
        return latest

    def _trace(self, audits: Sequence[Audit], conversations: Iterable[Conversation]) -> None:
        owners = {document: audit for audit in audits for document in audit.documents}
        for credit in [each for each in owners if CREDIT_FILE.search(each.name)]:
            owners.pop(credit).passed.append(f"{credit.name}: a licence or credits, not traced")
        personal = {sentence for audit in audits for sentence in audit.personal}
        listener = self.listener(audits) if self.listener else None
        read = listener.read if listener else lambda said: None
        for finding in find_from_history(list(owners), personal, conversations, read):
            owners[finding.document].findings.append(finding)
        if listener:
            listener.add_findings(audits)


def _by_rule(documents: Sequence[Document], known: KnownSecrets) -> Audit:
    audit = Audit(documents, known.secrets, list(find_statements(documents)))
    for document in documents:
        for secret in known.recurrences(document.text, document.secrets):
            kind: Kind = "secret" if secret.is_credential else "identifier"
            audit.findings.append(Finding(kind, document, secret.start, secret.end, secret.name))
        for finding in find_contacts(document):
            if is_credit(finding):
                audit.passed.append(f"{finding.place}: {finding.detail} in an author's credit")
            else:
                audit.findings.append(finding)
        for sentence in document.sentences:
            text = statement(sentence)
            if text.startswith(("The user ", "用户")) and is_working_preference(text):
                audit.passed.append(f"{sentence.place}: a working preference")
        if not document.in_known_language:
            audit.unchecked.append(
                f"{document.name}: statements and facts, as it is not in English or Chinese"
            )
    audit.passed = list(dict.fromkeys(audit.passed))
    return audit


def _cleaned(audit: Audit) -> list[Document]:
    found = defaultdict(list)
    for finding in audit.findings:
        found[finding.document].append(finding)
    return [
        Document(each.name, clean(each, found[each]), each.folder) if each in found else each
        for each in audit.documents
    ]
