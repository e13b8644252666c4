"""Names what a fix took out. A value gets the same placeholder wherever it stands."""

import re
from collections import defaultdict

from skill_runner.audit.findings import Finding
from skill_runner.audit.outline import Block
from skill_runner.audit.subjects import SUBJECTS
from skill_runner.audit.words import tokens

_BY_KIND = {"secret": "secret", "identifier": "id", "copied": "quote", "term": "term"}
_NAMES = "|".join((*SUBJECTS, *_BY_KIND.values(), "email", "phone", "account", "detail"))
LEFT_BY_A_FIX = re.compile(rf"(?:<|&lt;)(?:{_NAMES})(?:-\d+)?(?:>|&gt;)|(?i:redacted)(?:[_-]\w+)+")


class Placeholders:
    """Of one Skill: `<client>`, then `<client-2>` for another."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], str] = {}
        self._counts: dict[str, int] = defaultdict(int)

    def name(self, value: str, subject: str) -> str:
        key = (value,) if subject == "secret" else _spelling(value, subject)
        if key not in self._given:
            self._counts[subject] += 1
            count = self._counts[subject]
            self._given[key] = f"{subject}-{count}" if count > 1 else subject
            for part in key if subject == "name" else ():  # "Priya" is then "Priya Nair"
                self._given.setdefault((part,), self._given[key])
        return self._given[key]


def _spelling(value: str, subject: str) -> tuple[str, ...]:
    """A name is the same whatever it is taken for. An age of 12 is not a price of 12."""
    parts = tuple(value[each.start : each.end].casefold() for each in tokens(value))
    return (subject, *parts) if "".join(parts).isdigit() else parts


def subject_of(finding: Finding) -> str:
    return _BY_KIND.get(finding.kind) or finding.subject or "detail"


def spelt(name: str, block: Block | None) -> str:
    """In a form that is plain text where it stands."""
    if block and block.format == "markup":
        return f"&lt;{name}&gt;"
    if block and (block.format, block.key) == ("front", "name"):
        return f"redacted-{name}"  # a Skill's name is in lower case, with hyphens
    # Angle brackets are syntax in code and file names, and some hosts refuse them in front matter.
    if not block or block.format in ("code", "names", "front") or block.form in ("code", "key"):
        return f"REDACTED_{name.upper().replace('-', '_')}"
    return f'"<{name}>"' if block.form == "number" else f"<{name}>"
