"""What an audit shows. All text passes through one mask on its way in."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from functools import cache
from typing import Literal

from pydantic import BaseModel

from skill_runner.audit.auditor import Audit
from skill_runner.audit.findings import Finding, Kind
from skill_runner.audit.secrets import Mask, find_secrets
from skill_runner.audit.skills import Skill

_LONGEST_EXCERPT = 600
Status = Literal["error", "findings", "partly checked", "clean"]


class ShownFinding(BaseModel):
    kind: Kind
    file: str
    line: int
    text: str
    source: str | None
    conversation: str | None
    detail: str
    context: str  # the sentence around it


class SkillReport(BaseModel):
    path: str
    status: Status
    findings: list[ShownFinding]
    files: list[str]  # that were read
    not_checked: list[str]
    left_alone: list[str]
    errors: list[str]
    diff: str | None = None  # from the original, in a cleaned copy


class Report(BaseModel):
    format: int = 1
    checked: list[str]
    not_checked: list[str]
    skills: list[SkillReport]
    fixed: list[SkillReport] | None = None

    @property
    def exit_code(self) -> int:
        """Of the originals: a cleaned copy does not make them fit to share."""
        if any(skill.errors for skill in (*self.skills, *(self.fixed or ()))):
            return 2
        return int(any(skill.findings for skill in self.skills))


def mask_for(audits: Sequence[Audit]) -> Mask:
    """One for the whole run, since a secret of one Skill may stand unmarked in another."""
    known = {secret for audit in audits for d in audit.documents for secret in d.secrets}
    sources = {f.source.message for audit in audits for f in audit.findings if f.source}
    return Mask(known.union(*map(find_secrets, sources)))


def skill_report(
    mask: Mask, skill: Skill, audit: Audit, original: Audit | None = None
) -> SkillReport:
    quoted = cache(mask.quoted)
    errors, unchecked = skill.errors + audit.errors, skill.unchecked + audit.unchecked

    def shown(finding: Finding) -> ShownFinding:
        text, source = quoted(finding.document.text), finding.source  # masked whole, then cut
        sentence = finding.sentence or finding
        start, end = min(sentence.start, finding.start), max(sentence.end, finding.end)
        return ShownFinding(
            kind=finding.kind,
            file=mask(finding.document.name),
            line=finding.line,
            text=" ".join(text[finding.start : finding.end].split()),
            source=_excerpt(quoted(source.message), source.offset) if source else None,
            conversation=quoted(source.conversation) if source and source.conversation else None,
            detail=quoted(finding.detail),
            context=" ".join(_excerpt(text[start:end], finding.start - start).split()),
        )

    return SkillReport(
        path=mask(str(skill.path)),
        status=_status(bool(errors), bool(audit.findings), bool(unchecked)),
        findings=list(map(shown, audit.findings)),
        files=[mask(document.name) for document in audit.documents],
        not_checked=list(map(mask, unchecked)),
        left_alone=list(map(mask, audit.passed)),
        errors=list(map(mask, errors)),
        diff="\n".join(_difference(original, audit, mask)) if original else None,
    )


def worth_listing(skills: Sequence[Skill], reports: Sequence[SkillReport]) -> list[SkillReport]:
    """A licence beside some Skills is checked, but is not counted as one of them."""
    pairs = zip(skills, reports, strict=True)
    return [report for skill, report in pairs if not skill.is_rest or report.status != "clean"]


def _status(errors: bool, findings: bool, unchecked: bool) -> Status:
    if errors:
        return "error"
    return "findings" if findings else "partly checked" if unchecked else "clean"


def _excerpt(text: str, offset: int) -> str:
    start = max(0, min(offset - _LONGEST_EXCERPT // 4, len(text) - _LONGEST_EXCERPT))
    end = start + _LONGEST_EXCERPT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _difference(original: Audit, copy: Audit, mask: Mask) -> Iterator[str]:
    for old, new in zip(original.documents, copy.documents, strict=True):
        if old is not new:
            before, after = (mask.quoted(each.text).split("\n") for each in (old, new))
            name = mask(old.name)
            yield from unified_diff(before, after, f"a/{name}", f"b/{name}", n=1, lineterm="")
