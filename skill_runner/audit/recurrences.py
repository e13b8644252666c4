"""Finds a private name again wherever it stands in a Skill, however harmless the sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, covered
from skill_runner.audit.subjects import NAMED
from skill_runner.audit.words import is_chinese, tokens

_UNCOMMON = 3.3  # on the Zipf scale
_RAREST_PARTS = {"name": 4.4, "client": 2.6, "project": 2.6}  # a word of these stands for the whole
_LONGEST_NAME = 8  # words


def recurrences(documents: Sequence[Document], findings: Sequence[Finding]) -> Iterator[Finding]:
    by_first_word: dict[str, dict[tuple[str, ...], Finding]] = defaultdict(dict)
    for finding in findings:
        for name in _names(finding):
            by_first_word[name[0]].setdefault(name, finding)
    lengths = {
        first: sorted(set(map(len, held)), reverse=True) for first, held in by_first_word.items()
    }
    found = covered(findings)
    for document in documents if by_first_word else ():
        held = list(tokens(document.wording))
        words = [document.wording[each.start : each.end].casefold() for each in held]
        for at, word in enumerate(words):
            for length in lengths.get(word, ()):
                first = by_first_word[word].get(name := tuple(words[at : at + length]))
                if first and (document, start := held[at].start) not in found:
                    end = held[at + len(name) - 1].end
                    found.update((document, each) for each in range(start, end))
                    yield again(first, document, start, end)


def again(first: Finding, document: Document, start: int, end: int) -> Finding:
    detail = f"it repeats what was found on line {first.line}"
    return replace(first, document=document, start=start, end=end, detail=detail)


def _names(finding: Finding) -> Iterator[tuple[str, ...]]:
    """The span, if it is distinctive, and each word of it that is."""
    if finding.subject not in NAMED:
        return
    text = finding.document.wording[finding.start : finding.end]
    parts = [(text[each.start : each.end], each.word.zipf) for each in tokens(text)]
    is_distinctive = any(zipf < _UNCOMMON for _, zipf in parts) or (is_chinese(text) and parts[1:])
    if is_distinctive and not (text.isalpha() and text.islower()) and len(parts) <= _LONGEST_NAME:
        yield tuple(part.casefold() for part, _ in parts)
    limit = _RAREST_PARTS.get(finding.subject, 0)
    yield from ((part.casefold(),) for part, zipf in parts if part.istitle() and zipf < limit)
