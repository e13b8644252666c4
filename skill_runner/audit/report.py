"""What an audit shows. All text passes through one mask on its way in."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from skill_runner.audit.auditor import Audit
from skill_runner.audit.copies import Copy
from skill_runner.audit.difference import hunks
from skill_runner.audit.findings import Finding, Kind
from skill_runner.audit.names import NAMES, NameFinding, Names
from skill_runner.audit.secrets import Mask, find_secrets
from skill_runner.audit.skills import SkillOnDisk
from skill_runner.runs.pages import render_page

if TYPE_CHECKING:
    import pandas

_LONGEST_EXCERPT = 600
Status = Literal["error", "findings", "partly checked", "clean"]


class ShownFinding(BaseModel):
    kind: Kind
    file: str
    line: int  # 0 for the name of the file, or of a folder above it
    text: str
    source: str | None
    conversation: str | None
    detail: str
    context: str  # the sentence around it
    confidence: float

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def reason(self) -> str:
        return self.detail + f" (confidence {self.confidence:.2f})" * (self.confidence < 1)


class SkillReport(BaseModel):
    path: str
    status: Status
    findings: list[ShownFinding]  # the surest first
    files: list[str]  # that were read
    not_checked: list[str]
    left_alone: list[str]
    errors: list[str]
    diff: str | None = None  # from the original, in a cleaned copy
    left_out: list[str] = []  # of a cleaned copy

    @property
    def verdict(self) -> str:
        found = _count(len(self.findings), "finding")
        if self.errors:
            return f"not fully audited, {found} so far" if self.findings else "not audited"
        if self.findings:
            return found
        return "no findings" + " in what could be checked" * bool(self.not_checked)


class Report(BaseModel):
    """The result of an audit. `model_dump()` gives what `--json` prints."""

    format: int = 1
    checked: list[str]
    not_checked: list[str]
    unread_history: list[str] = []
    skills: list[SkillReport]
    fixed: list[SkillReport] | None = None

    @property
    def errors(self) -> list[str]:
        return [error for skill in (*self.skills, *(self.fixed or ())) for error in skill.errors]

    @property
    def unchecked(self) -> list[str]:
        """The text that could not be checked, in the Skills and in the history."""
        return [*(note for each in self.skills for note in each.not_checked), *self.unread_history]

    @property
    def exit_code(self) -> int:
        """0 when clean, 1 with findings, 2 on an error, 3 with none but text left unchecked.

        It is that of the originals: a cleaned copy does not make them fit to share.
        """
        if self.errors:
            return 2
        return 1 if any(skill.findings for skill in self.skills) else 3 * bool(self.unchecked)

    @property
    def summary(self) -> str:
        """The result in one line, which starts with what is missing from it."""
        count = sum(len(skill.findings) for skill in self.skills)
        found = _count(count, "finding") if count else "No findings"
        if self.errors:
            return f"The audit is incomplete: {_count(len(self.errors), 'error')}."
        if unchecked := self.unchecked:
            more = f", and {len(unchecked) - 1} more" * (len(unchecked) > 1)
            return f"Not everything was checked ({unchecked[0]}{more}). {found} in the rest."
        return f"{found} in {_count(len(self.skills), 'Skill')}."

    def to_pandas(self) -> "pandas.DataFrame":
        """Give one row for each finding in the originals, with its Skill's path as `skill`."""
        import pandas

        rows = [{"skill": s.path, **f.model_dump()} for s in self.skills for f in s.findings]
        return pandas.DataFrame(rows, columns=["skill", *ShownFinding.model_fields])

    def __repr__(self) -> str:
        return f"<Audit: {self.summary}>"

    def __str__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return render_page("audit/notebook.html.jinja", report=self)


class Reporter:
    """One for the whole run, since a secret of one Skill may stand unmarked in another."""

    def __init__(self, audits: Sequence[Audit]) -> None:
        known = {secret for audit in audits for d in audit.documents for secret in d.secrets}
        sources = {f.source.message for audit in audits for f in audit.findings if f.source}
        mask = Mask(known.union(*map(find_secrets, sources)))
        self.mask, self._quoted = cache(mask), cache(mask.quoted)

    def skill(self, skill: SkillOnDisk, audit: Audit) -> SkillReport:
        return self._report(skill, audit, skill.names, skill.unchecked)

    def copy(self, copy: Copy) -> SkillReport:
        gone = tuple(f"{name}:" for name in copy.left_out)
        unchecked = [note for note in copy.original.unchecked if not note.startswith(gone)]
        report = self._report(copy.original, copy.audit, copy.names, unchecked)
        report.path, report.diff = self.mask(str(copy.path)), "\n".join(self._difference(copy))
        why = "it has findings, and a PDF or Office file cannot be cleaned"
        report.left_out = [f"{self.mask(name)}: {why}" for name in copy.left_out]
        return report

    def _report(
        self, skill: SkillOnDisk, audit: Audit, names: Names, unchecked: list[str]
    ) -> SkillReport:
        errors = self._notes(skill.errors + audit.errors)
        unchecked = self._notes(unchecked + audit.unchecked)
        files = [self.mask(each.name) for each in audit.documents if each.name != NAMES]
        order = {file: index for index, file in enumerate(files)}
        findings = [self._shown(each) for each in audit.findings if each.document.name != NAMES]
        findings += map(self._shown_name, names.locate(audit.findings))
        findings.sort(key=lambda f: (-f.confidence, order.get(f.file, len(order)), f.file, f.line))
        return SkillReport(
            path=self.mask(str(skill.path)),
            status=_status(bool(errors), bool(findings), bool(unchecked)),
            findings=findings,
            files=files,
            not_checked=unchecked,
            left_alone=self._notes(audit.passed + skill.listed),
            errors=errors,
        )

    def _notes(self, notes: Sequence[str]) -> list[str]:
        """Mask them in one call. What a check says of the list of names concerns no file."""
        kept = [note.replace("\n", " ") for note in notes if not note.startswith(f"{NAMES}:")]
        return self.mask("\n".join(dict.fromkeys(kept))).split("\n") if kept else []

    def _shown(self, finding: Finding) -> ShownFinding:
        text = self._quoted(finding.document.text)  # masked whole, then cut
        sentence, source = finding.sentence or finding, finding.source
        start, end = min(sentence.start, finding.start), max(sentence.end, finding.end)
        return ShownFinding(
            kind=finding.kind,
            file=self.mask(finding.document.name),
            line=finding.line,
            text=" ".join(text[finding.start : finding.end].split()),
            source=_excerpt(self._quoted(source.message), source.offset) if source else None,
            conversation=(self._quoted(source.conversation or "") or None) if source else None,
            detail=self._quoted(finding.detail),
            context=" ".join(_excerpt(text, finding.start, start, end).split()),
            confidence=round(finding.confidence, 3),
        )

    def _shown_name(self, found: NameFinding) -> ShownFinding:
        name = self._quoted(found.written)
        place = {"file": self.mask(found.name.file), "line": 0, "context": name}
        words = {"text": name[found.start : found.end], "detail": self._quoted(found.detail)}
        return self._shown(found.finding).model_copy(update=place | words)

    def _difference(self, copy: Copy) -> Iterator[str]:
        for old in dict.fromkeys(name.text for name in copy.original.names.names):
            if new := copy.renames.new.get(old):
                is_named_by_user = old == copy.original.own_name and new != copy.path.name
                yield from () if is_named_by_user else [self.mask(f"rename {old} => {new}")]
        for original, cleaned in copy.documents.items():
            if original.text != cleaned.text:
                yield f"--- a/{self.mask(original.name)}"
                yield f"+++ b/{self.mask(cleaned.name)}"
                yield from hunks(*(self._quoted(d.text).split("\n") for d in (original, cleaned)))


def worth_listing(
    skills: Sequence[SkillOnDisk], reports: Sequence[SkillReport]
) -> list[SkillReport]:
    """A licence beside some Skills is checked, but is not counted as one of them."""
    pairs = zip(skills, reports, strict=True)
    return [r for skill, r in pairs if not skill.is_rest or r.status != "clean" or r.left_out]


def _status(errors: bool, findings: bool, unchecked: bool) -> Status:
    if errors:
        return "error"
    return "findings" if findings else "partly checked" if unchecked else "clean"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _excerpt(text: str, offset: int, first: int = 0, last: int | None = None) -> str:
    """Cut what stands around the offset, from between `first` and `last`."""
    last = len(text) if last is None else last
    start = max(first, min(offset - _LONGEST_EXCERPT // 4, last - _LONGEST_EXCERPT))
    end = min(last, start + _LONGEST_EXCERPT)
    return "…" * (start > first) + text[start:end] + "…" * (end < last)
