"""Turns a private sentence into findings: the words that must go, and why."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.special import expit

from skill_runner.audit.detector.reading import Reading
from skill_runner.audit.detector.scoring import Suspect
from skill_runner.audit.findings import Finding, Kind, Source
from skill_runner.audit.subjects import INTERNAL, SUBJECTS
from skill_runner.audit.words import RARE, Token, is_chinese, words

# A word's chance of being private. These keep the most steps while nine details in ten go.
_PRIVATE = 0.8
# These are shares of the likeliest word's chance.
_NEAR_THE_TOP = 0.88
_WITH_EVIDENCE = 0.15  # for a rare word from the user's message, or part of a name
_BREAK = re.compile(r"""[,;:|()\[\]"`，；：、（）<>{}=]""")
_TRACED_KINDS: dict[str, Kind] = {"phrase": "catchphrase", "preference": "default"}


def findings(suspect: Suspect, sources: Mapping[str, Source]) -> Iterator[Finding]:
    return (finding(suspect, *span, sources) for span in _spans(suspect))


def finding(suspect: Suspect, start: int, end: int, sources: Mapping[str, Source]) -> Finding:
    """Make a finding of this span of the sentence."""
    sentence, source = suspect.sentence, sources[suspect.source.text] if suspect.source else None
    subject = _subject(suspect.reading, start, end)
    untraced: Kind = "internal" if subject in INTERNAL else "person"
    return Finding(
        _TRACED_KINDS.get(subject, "fact") if source else untraced,
        sentence.document,
        sentence.start + start,
        sentence.start + end,
        f"it looks like {SUBJECTS[subject]}{_evidence(suspect, start, end)}",
        source and replace(source, offset=source.offset + _place_in_source(suspect)),
        round(float(expit(suspect.margin)), 3),
        subject,
    )


def _subject(reading: Reading, start: int, end: int) -> str:
    within = (reading.offsets[:, 0] < end) & (reading.offsets[:, 1] > start)
    return list(SUBJECTS)[np.argmax(expit(reading.tokens[within]) @ reading.subjects[within])]


def _spans(suspect: Suspect) -> list[tuple[int, int]]:
    text, spans = suspect.reading.text, list[tuple[int, int]]()
    for word in _private_words(suspect):
        span = _whole(text, word)
        if spans and _belong_together(suspect, spans[-1], span):
            span = spans.pop()[0], span[1]
        spans.append(span)
    return [span for span in spans if any(w.tells for w in words(text[slice(*span)]))]


def _private_words(suspect: Suspect) -> Iterator[Token]:
    reading = suspect.reading
    top = max((chance for each, chance in reading.words if each.word.tells), default=1)
    least = min(_PRIVATE, _NEAR_THE_TOP * top)
    said = suspect.source.terms if suspect.source else {}
    for each, chance in reading.words:
        spelling = reading.text[each.start : each.end]
        is_named = any(name.start <= each.start < name.end for name in suspect.entities)
        has_evidence = is_named or (each.word.zipf < RARE and each.word.stem in said)
        may_be_a_name = is_named or is_chinese(spelling) or (each.start and spelling.istitle())
        if chance >= (_WITH_EVIDENCE * top if has_evidence else least) and (
            each.word.tells or may_be_a_name
        ):
            yield each


def _whole(text: str, word: Token) -> tuple[int, int]:
    """With the rest of its address or number, where the script has spaces."""
    start, end = word.start, word.end
    if text[start:end].isascii():
        before = re.search(
            r"[$£€]?(?:[A-Za-z\d]+[.:@_-])*[$£€]?$", text[max(0, start - 80) : start]
        )
        after = re.match(r"(?:[.:@_-][A-Za-z\d]+)*%?", text[end:])
        start, end = start - len(before[0] if before else ""), end + len(after[0] if after else "")
    return start, end


def _belong_together(suspect: Suspect, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """They touch, or are of one subject with only grammar between them."""
    reading, gap = suspect.reading, suspect.sentence.raw[first[1] : second[0]]
    between = words(gap)
    if _BREAK.search(gap) or any(each.tells for each in between):
        return False
    return not between or _subject(reading, *first) == _subject(reading, *second)


def _shared(suspect: Suspect, start: int = 0, end: float = np.inf) -> list[Token]:
    """The words that the source has too, the rarest first."""
    said = suspect.source.terms if suspect.source else {}
    own = (each for each, _ in suspect.reading.words if start <= each.start < end)
    return sorted((each for each in own if each.word.stem in said), key=lambda e: e.word.zipf)


def _evidence(suspect: Suspect, start: int, end: int) -> str:
    if _shared(suspect, start, end):
        return ", and your message has the same words"
    if suspect.source:
        return ", and restates your message"
    kinds = [each.kind for each in suspect.entities if start <= each.start < end]
    return f", and names {'an' if kinds[0][0] == 'o' else 'a'} {kinds[0]}" if kinds else ""


def _place_in_source(suspect: Suspect) -> int:
    stems = [each.word.stem for each in _shared(suspect)[:1]]
    said = suspect.source.words if suspect.source else ()
    return next((each.start for each, _ in said if each.word.stem in stems), 0)
