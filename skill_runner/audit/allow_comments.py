"""Leaves alone the findings that a comment in the file allows."""

import re
from functools import cache
from typing import TYPE_CHECKING

from skill_runner.audit.documents import Document

if TYPE_CHECKING:
    from skill_runner.audit.auditor import Audit

# In backticks it is being spoken of, not used.
_COMMENT = re.compile(r"(?i)(?<![`!-])(?:<!--|#|//|/\*|--|;|%)[ \t]*skill-?leak: ?allow\b(?!-\w)")
_NEXT_LINE = re.compile(r".*\n\s*")


def leave_allowed(audit: "Audit") -> None:
    """Move them from the audit's findings to what it passed, so that no fix touches them."""
    allowed = cache(allowed_lines)
    kept = []
    for finding in audit.findings:
        ends = {finding.line, finding.document.line(finding.end - 1)}
        if ends.isdisjoint(allowed(finding.document)):
            kept.append(finding)
        else:
            audit.passed.append(f"{finding.place}: {finding.kind}, allowed by a comment")
    audit.findings[:] = kept


def allowed_lines(document: Document) -> set[int]:
    """A comment speaks for its own line. One that stands alone speaks for the next too."""
    text, lines = document.text, set()
    for comment in _COMMENT.finditer(text):
        lines.add(document.line(comment.start()))
        before = text[max(0, comment.start() - 200) : comment.start()].rpartition("\n")[2]
        rest = None if re.search(r"\w", before) else _NEXT_LINE.match(text, comment.end())
        if rest and not re.search(r"(?:-->|\*/).*\w", rest[0]):
            lines.add(document.line(rest.end()))
    return lines
