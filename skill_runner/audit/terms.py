"""Finds a team's own forbidden terms, in any case, width or spacing."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import ahocorasick

from skill_runner.audit.auditor import Audit
from skill_runner.audit.findings import Finding
from skill_runner.audit.names import NAMES
from skill_runner.errors import SkillLeakError

_IGNORED = re.compile("[\\s_*`.,'’·・\\\\\u0300-\u036f\u00ad\u200b-\u200d\u2010-\u2015\u2212-]")
_ESCAPE = re.compile(r"\\[nrt]|%20|&nbsp;|(?<=&)amp;|</?(?:b|i|u|em|strong|span|br) ?/?>")
_BREAK = re.compile(r"\n\s*(?:\n|[-*] )|(?<=\w{3})[.,]\s")  # between sentences, clauses or items
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af\uff66-\uff9f]")


class Terms:
    def __init__(self, terms: Sequence[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        for term in terms:
            if not (folded := "".join(map(_folded, term))):
                raise SkillLeakError(f"The term {term!r} has no letter or digit.")
            breaks = max(len(_BREAK.findall(term)), self._automaton.get(folded, (0, 0))[1])
            self._automaton.add_word(folded, (len(folded), breaks))
        self._automaton.make_automaton()

    def add_findings(self, audit: Audit) -> None:
        for document in audit.documents:
            text, done = document.text, 0
            # Both are searched, since "\n" is an escape in JSON and none in C:\northwind.
            readings = {text, _ESCAPE.sub(lambda escape: " " * len(escape[0]), text)}
            spans = {span for reading in readings for span in self._spans(reading)}
            for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
                if end > done and not (document.name == NAMES and "\n" in text[start:end]):
                    start, done = max(start, done), end
                    found = Finding("term", document, start, end, "a term on your list")
                    audit.findings.append(found)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        matches = list(self._automaton.iter("".join(map(_folded, text))))
        ends = list(accumulate(map(len, map(_folded, text)))) if matches else []
        for last, (length, breaks) in matches:
            start, end = bisect_right(ends, last - length + 1), bisect_right(ends, last) + 1
            while end < len(text) and unicodedata.combining(text[end]):
                end += 1
            is_whole = _is_edge(text, start) and _is_edge(text, end)
            if is_whole and len(_BREAK.findall(text[start:end])) <= breaks:
                yield start, end


@cache
def _folded(character: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold())


def _is_edge(text: str, at: int) -> bool:
    """Tell whether a word may start or end here, as it may in myAcmeClient and acme2024."""
    pair = text[max(0, at - 1) : at + 1]
    if len(pair) < 2 or _UNSPACED.search(pair) or not (pair.isalpha() or pair.isdigit()):
        return True
    return pair[1].isupper() and (pair[0].islower() or text[at + 1 : at + 2].islower())
