"""Spells a sentence without its inline code, links, URLs and paths.

The taggers take these for signs of a harmless sentence, whatever else it says. Yet one may be the
private detail, so the sentence is read both with and without them.
"""

import re

from skill_runner.audit.placeholders import without_placeholders

_ADDRESS = (
    r"(?<=\])(?:\([^()]*\)|\[[^\[\]]*\])"  # a link's target
    r"|<?https?://[!-_a-~]*[\w/>]"
    r"|(?<![\w~.$/\\-])(?:[A-Z]:)?[\w~.$/\\-]*(?:[/\\][\w.-]*[a-z]/?|\w\.[a-z]{2,4})\b"
)
_MARK = rf"{_ADDRESS}|[`\[\]]"
_CLAUSE = re.compile(r"[,;:(，；：（—–]?(?:\]\([^()]*\)|[,:](?=[!-~])|[^,;:(，；：（—–])*")


def wordings(sentence: str) -> list[str]:
    """As written, unmarked, and without the clauses that have marks. No character moves."""
    text = without_placeholders(sentence)
    shortened = (_without_clauses(text, holding) for holding in (_ADDRESS, _MARK))
    return [text, *(re.sub(_MARK, _spaces, each, flags=re.ASCII) for each in (text, *shortened))]


def _without_clauses(text: str, holding: str) -> str:
    return _CLAUSE.sub(lambda c: _spaces(c) if re.search(holding, c[0], re.ASCII) else c[0], text)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
