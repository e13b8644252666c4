"""Names what a fix took out. A value gets the same placeholder wherever it stands."""

import re
from collections import defaultdict

from skill_runner.audit.findings import Finding
from skill_runner.audit.outline import Block
from skill_runner.audit.subjects import SUBJECTS
from skill_runner.audit.words import UNLISTED, tokens, words

_BY_KIND = {"secret": "secret", "identifier": "id", "copied": "quote", "term": "term"}
_NAMES = "|".join((*SUBJECTS, *_BY_KIND.values(), "email", "phone", "account", "detail"))
LEFT_BY_A_FIX = re.compile(
    rf"(?:<|&lt;)(?:{_NAMES})(?:-\d+)?(?:>|&gt;)"
    rf"|(?i:redacted[ _-](?:{_NAMES})(?:[_-]\d\d?)?(?![a-z\d]))"
)
_LABEL = r" ?[^\W\d_][\w .'’/-]{0,40}"
_AN_AUTHORS = (
    r"(?<![A-Za-z\d\])])"  # or else it is an index, or a type's argument
    rf"(?:<{_LABEL}>|&lt;{_LABEL}&gt;|\$?\{{{{1,3}}{_LABEL}\}}{{1,3}}|\$[A-Z][A-Z_]+\b"
    rf"|\[\[?{_LABEL}\]\]?+(?!\())"
)
_ANY = re.compile(rf"(?P<code>`)?(?:(?P<ours>{LEFT_BY_A_FIX.pattern})|{_AN_AUTHORS})(?(code)`)")
_MARKS = re.compile(r"&[lg]t;|[`<>{}\[\]$_]")
_ONE_CASE = re.compile(r"[a-z -]+|[A-Z -]+")


def without_placeholders(text: str) -> str:
    """The text at the same length, with spaces for placeholders, whether a fix's or an author's.

    The detector's taggers take any sentence with one to be harmless, whatever else it says.
    """
    return _ANY.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    """What may be a real value loses only its marks: `<Priya>`, or `allergies: [peanuts]`."""
    label = _MARKS.sub(lambda mark: " " * len(mark[0]), found[0])
    is_plain = _ONE_CASE.fullmatch(label) and all(each.zipf > UNLISTED for each in words(label))
    return " " * len(label) if found["ours"] or (is_plain and "[" not in found[0]) else label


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
