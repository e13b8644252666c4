"""Runs the checks on Skills, and cleans them until the checks find nothing."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from skill_runner.audit import history
from skill_runner.audit.cleaning import clean
from skill_runner.audit.contacts import CREDIT_FILE, find_contacts, is_credit
from skill_runner.audit.detector import portraits, scoring, spans
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, Kind, Source, covered
from skill_runner.audit.history import Recalled
from skill_runner.audit.languages import first_foreign
from skill_runner.audit.own_name import in_the_skills_name, mentions_in
from skill_runner.audit.placeholders import Placeholders
from skill_runner.audit.profile_fields import find_profile_fields
from skill_runner.audit.quotations import Passages
from skill_runner.audit.recurrences import recurrences
from skill_runner.audit.secrets import KnownSecrets, Secret
from skill_runner.audit.words import SPECIFIC, words
from skill_runner.inputs.exports import Conversation

_LICENCE = re.compile(r"(?i)copyright|©|apache license|public (?:license|domain)")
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
    recalled: Collection[Source] = ()  # the messages that could be a source
    portraits: Collection[Document] = ()  # the files that are largely about a person

    @property
    def searched(self) -> list[Document]:
        """The documents that the detector reads."""
        return [each for each in self.documents if not _is_credits(each)]


@dataclass(frozen=True)
class Auditor:
    history: Callable[[], Iterable[Conversation]] | None = None
    checks: Sequence[Callable[[Audit], None]] = ()
    scorer: scoring.Scorer = field(default_factory=scoring.Scorer)
    former_names: Collection[str] = ()  # of Skills that were just renamed, whose text may keep them

    def audit(self, skills: Sequence[Sequence[Document]]) -> list[Audit]:
        return self._audit(skills, history.messages(self.history()) if self.history else None)

    def fix(self, audits: Sequence[Audit]) -> list[Audit]:
        """The audits of the cleaned Skills. The history is not read through again."""
        latest, names = list(audits), [Placeholders() for _ in audits]
        recalled = {replace(each, offset=0): None for audit in audits for each in audit.recalled}
        for done in range(_MOST_ROUNDS):
            leaking = [at for at, audit in enumerate(latest) if audit.findings]
            skills = [_cleaned(latest[at], names[at], is_first=not done) for at in leaking]
            for at, audit in zip(leaking, self._audit(skills, recalled or None), strict=True):
                latest[at] = audit
        return latest

    def _audit(
        self, skills: Sequence[Sequence[Document]], messages: Iterable[Source] | None
    ) -> list[Audit]:
        known = KnownSecrets(s for documents in skills for d in documents for s in d.secrets)
        audits = [_by_rule(documents, known) for documents in skills]
        if audits:
            self._detect(audits, messages)
        for audit in audits:
            for check in self.checks:
                check(audit)
            order = {document: index for index, document in enumerate(audit.documents)}
            audit.findings.sort(key=lambda each: (order[each.document], each.start, -each.end))
        return audits

    def _detect(self, audits: Sequence[Audit], messages: Iterable[Source] | None) -> None:
        """Add the detector's findings. The history streams past all the Skills at once."""
        most = scoring.ALWAYS_READ if messages is None else scoring.READ_WITH_A_HISTORY
        excerpts = {audit: scoring.excerpt(audit.searched, most) for audit in audits}
        worded = (texts for each in excerpts.values() for texts in each.wordings)
        claims = self.scorer.read(list({text: None for texts in worded for text in texts}))
        owners = {document: audit for audit in audits for document in audit.searched}
        passages = Passages(owners if messages is not None else ())
        said = map(passages.read, messages or ())
        recalled = history.recall(claims, said) if messages else Recalled()
        for audit, excerpt in excerpts.items():
            if excerpt.sentences:
                self._add_details(audit, excerpt, recalled)
        for passage in _untraced(passages.findings(), audits):
            owners[passage.document].findings.append(passage)

    def _add_details(self, audit: Audit, excerpt: scoring.Excerpt, recalled: Recalled) -> None:
        """Add private words and clauses, the fields of profiles, and each name where it recurs."""
        suspects, sources = list(self.scorer.suspects(excerpt, recalled)), recalled.sources
        details = [finding for each in suspects for finding in spans.findings(each, sources)]
        fields = chain.from_iterable(map(find_profile_fields, audit.searched))
        details += list(_beside(fields, details))
        # A guide to someone's working preferences reads like a portrait too, but has no finding.
        audit.portraits = portraits.among(excerpt, suspects, self.scorer) if details else ()
        weighed = list(portraits.weighed(audit.portraits, self.scorer))
        clauses = list(portraits.findings(weighed, suspects, sources))
        details = portraits.spare_instructions(details, weighed)
        again = recurrences(audit.searched, [*details, *portraits.names_in(clauses, self.scorer)])
        found = [*clauses, *_beside([*details, *again], clauses)]
        if clauses:
            mentions = list(mentions_in(audit.searched, self.former_names))
            found += in_the_skills_name(mentions, clauses, weighed, found)
        audit.findings += list(_beside(found, audit.findings))
        audit.recalled = sources.values()


def _untraced(passages: Iterable[Finding], audits: Sequence[Audit]) -> Iterator[Finding]:
    """Trim copied passages. A traced sentence has its own findings, which spare its step."""
    traced = {each.sentence for audit in audits for each in audit.findings if each.source}
    for passage in passages:
        start, end = passage.start, passage.end
        if rest := [s for s in passage.document.sentences_within(start, end) if s not in traced]:
            yield replace(passage, start=max(start, rest[0].start), end=min(end, rest[-1].end))


def _by_rule(documents: Sequence[Document], known: KnownSecrets) -> Audit:
    audit = Audit(documents, known.secrets)
    for document in documents:
        for secret in known.recurrences(document.text, document.secrets):
            kind: Kind = "secret" if secret.is_credential else "identifier"
            audit.findings.append(Finding(kind, document, secret.start, secret.end, secret.name))
        for finding in find_contacts(document):
            if is_credit(finding):
                audit.passed.append(f"{finding.place}: {finding.detail} in an author's credit")
            else:
                audit.findings.append(finding)
        if foreign := first_foreign(document):
            audit.unchecked.append(f"{foreign.place}: a language that the detector does not know")
        if _is_credits(document):
            audit.passed.append(f"{document.name}: the names in a licence or credits")
    audit.passed = list(dict.fromkeys(audit.passed))
    return audit


def _beside(found: Iterable[Finding], ruled: Sequence[Finding]) -> Iterator[Finding]:
    """A rule knows its value's exact span. Of a finding that overlaps one, the rest is kept."""
    taken = covered(ruled)
    for finding in found:
        text, span = finding.document.wording, range(finding.start, finding.end)
        free = "".join("\0" if (finding.document, at) in taken else text[at] for at in span)
        if "\0" not in free:
            yield finding
        apart = re.sub(r"[!-~]*\0+[!-~]*", lambda glued: "\0" * len(glued[0]), free)
        for part in re.finditer(r"\w(?:[^\0]*\w)?", apart) if "\0" in free else ():
            if any(each.zipf < SPECIFIC for each in words(part[0])):
                yield replace(finding, start=span[0] + part.start(), end=span[0] + part.end())


def _is_credits(document: Document) -> bool:
    """By its name and its text: `notice.md` may as well be a letter to a tenant."""
    return bool(CREDIT_FILE.search(document.name) and _LICENCE.search(document.text))


def _cleaned(audit: Audit, names: Placeholders, is_first: bool) -> list[Document]:
    """Pronouns change only in the first round. After it, the commonest are someone else's."""
    found, gendered = defaultdict(list), audit.portraits if is_first else ()
    for finding in audit.findings:
        found[finding.document].append(finding)
    return [
        Document(each.name, clean(each, found[each], names, each in gendered))
        if each in found
        else each
        for each in audit.documents
    ]
