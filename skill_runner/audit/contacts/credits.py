"""Tells an author's byline or a licence, which is published on purpose, from a leak."""

import re

from skill_runner.audit.findings import Finding

CREDIT_FILE = re.compile(
    r"(?i)(?:^|/)(?:licen[cs]e(?:[-.](?:mit|apache|bsd|[al]?gpl)[\d.-]*)?|copying|notice|authors"
    r"|(?:[^/]*-)?ofl)(?:\.(?:md|txt|rst))?$"
)
_AUTHOR = r"(?<![a-z])(?:authors?|maintainers?)"
_CREDIT = re.compile(
    rf"(?i)copyright|©|{_AUTHOR}(?:[_ -]?email)?[\W_]{{0,4}}[:=]"
    r"|@author|\b(?:created|written|maintained|authored|signed-off)[ -]by\b|作者|维护者"
)
# The items of a list of authors, or the fields of one author.
_CREDIT_ABOVE = re.compile(
    rf"(?im)^(?P<indent> *)\W{{0,4}}{_AUTHOR}[\"'* ]*[:=][* \[{{]*\n\n?"
    r"(?:(?P=indent)[ \t*-].*\n)*(?P=indent)[ \t*-].*\Z"
)


def is_credit(finding: Finding) -> bool:
    """Whether a finding is a contact in an author's byline or in a licence."""
    document = finding.document
    if finding.kind != "contact":
        return False
    before = document.shown[max(0, finding.start - 300) : finding.start]
    sentence = document.sentence_at(finding.start)
    headings = sentence.block.headings[-1:] if sentence else ()
    return bool(
        CREDIT_FILE.search(document.name)
        or _CREDIT.search(before[-120:].rpartition("\n")[2])
        or _CREDIT_ABOVE.search(before)
        or any(_CREDIT.search(f"{heading}:") for heading in headings)
    )
