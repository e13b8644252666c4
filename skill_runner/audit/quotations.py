"""Finds the user's very words in a Skill: copied passages and catchphrases."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Finding, Source
from skill_runner.audit.words import RARE, SPECIFIC, Token, Word, is_chinese, tokens
from skill_runner.audit.working import is_working_preference

_PASSAGE_WORDS = 8
_CODE_WORDS = 30  # everyone writes the same imports and commands
_QUOTED = re.compile(r"""["“「]([^"“”「」]{2,80})["”」]|(?<!\w)['‘]([^"]{2,80}?)['’](?!\w)""")
_CALLED_A_CATCHPHRASE = re.compile(
    r"(?i)catch-?phrase|(?:signature|pet|stock) phrase|口头禅|高频词"
)
_SAYING = re.compile(
    r"(?i)\b(?:say(?:s|ing)?|(?:sign|open|start|begin|end|close|finish|greet)s?(?: \w+){0,4} with"
    r"|signs? off|phrases?|expressions?|exclaims?)\b:? ?|常说|会说|爱说|结尾|开头"
)
_USING = re.compile(r"\b(?:uses?|writes?)\b")
_NOT_A_HABIT = re.compile(r"(?i)\b(?:if|when|never|not|don['’]t|avoid|trigger\w*)\b|不要|如果|当")


class Passages:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._tokens = {document: list(tokens(document.wording)) for document in documents}
        self._places: dict[tuple[str, ...], list[tuple[Document, int]]] = defaultdict(list)
        for document, held in self._tokens.items():
            for index, run in enumerate(_runs([each.word.stem for each in held])):
                self._places[run].append((document, index))
        self._sources: dict[tuple[Document, int], Source] = {}

    def read(self, stems: list[str], source: Source) -> None:
        offsets: list[int] = []
        for index, run in enumerate(_runs(stems)):
            for place in self._places.pop(run, ()):  # the first message to say it is its source
                offsets = offsets or [each.start for each in tokens(source.message)]
                self._sources[place] = replace(source, offset=offsets[index])

    def findings(self) -> Iterator[Finding]:
        for document, held in self._tokens.items():
            starts = [index for index in range(len(held)) if (document, index) in self._sources]
            first = 0
            for at, index in enumerate(starts):
                if starts[at + 1 : at + 2] != [index + 1]:
                    run = held[starts[first] : index + _PASSAGE_WORDS]
                    source, first = self._sources[document, starts[first]], at + 1
                    span = run[0].start, run[-1].end
                    found = Finding("copied", document, *span, "a copied passage", source)
                    if _is_telling(found, run):
                        yield found


@dataclass
class _Catchphrase:
    sentence: Sentence
    tokens: list[Token]
    uses_needed: int
    uses: int = 0
    source: Source | None = None


class Catchphrases:
    def __init__(self, sentences: Iterable[Sentence], personal: Collection[Sentence]) -> None:
        self._by_first_stem: dict[str, list[_Catchphrase]] = defaultdict(list)
        for sentence in sentences:
            for phrase in _candidates(sentence, sentence in personal):
                self._by_first_stem[phrase.tokens[0].word.stem].append(phrase)

    def read(self, stems: list[str], source: Source) -> None:
        for first in self._by_first_stem.keys() & set(stems):
            message = f" {' '.join(stems)} "
            for phrase in self._by_first_stem[first]:
                at = message.find(f" {' '.join(each.word.stem for each in phrase.tokens)} ")
                phrase.uses += at >= 0
                if at >= 0 and not phrase.source:
                    token = list(tokens(source.message))[message.count(" ", 0, at)]
                    phrase.source = replace(source, offset=token.start)

    def findings(self) -> Iterator[Finding]:
        for phrase in (each for held in self._by_first_stem.values() for each in held):
            if phrase.uses >= phrase.uses_needed:
                start = phrase.sentence.start
                span = start + phrase.tokens[0].start, start + phrase.tokens[-1].end
                detail = f"a catchphrase, in {phrase.uses} of the user's messages"
                yield Finding("catchphrase", phrase.sentence.document, *span, detail, phrase.source)


def _runs(stems: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(stems[shift:] for shift in range(_PASSAGE_WORDS)), strict=False)


def _is_telling(found: Finding, run: Sequence[Token]) -> bool:
    sentence = found.sentence
    spaced = found.text.count(" ") + sum(is_chinese(each.word.stem) for each in run)
    if (sentence and sentence.block.form == "code") or spaced < _PASSAGE_WORDS - 2:
        return len(run) >= _CODE_WORDS
    telling = sum(each.word.tells for each in run)
    return (telling >= 3 or len(run) >= 12) and not is_working_preference(found.text)


def _candidates(sentence: Sentence, personal: bool) -> Iterator[_Catchphrase]:
    raw = sentence.raw
    named = bool(_CALLED_A_CATCHPHRASE.search(f"{sentence.topic} {raw}"))
    saying = _SAYING.search(raw) or (
        _USING.search(raw) if personal and '"' in sentence.text else None
    )
    spans = [match.span(match.lastindex or 0) for match in _QUOTED.finditer(raw)]
    quoted = bool(spans)
    if not quoted and (named or saying):
        spans = [(saying.end() if saying else sentence.block.label_length, len(raw))]
    lead = f"{sentence.topic} {raw[: spans[0][0]]}" if spans else ""
    if sentence.block.form == "code" or (_NOT_A_HABIT.search(lead) and not personal):
        return
    said = list(tokens(raw)) if spans else []
    for start, end in spans:
        held = [each for each in said if start <= each.start < end]
        phrase = [each.word for each in held]
        if not held or is_working_preference(raw[start:end]):
            continue
        theirs, habit = personal and quoted, saying and held[1:] and not sentence.is_example
        if named or (theirs and saying and (held[1:] or _has(phrase, RARE))):
            yield _Catchphrase(sentence, held, 1)
        elif (theirs or habit) and _has(phrase, SPECIFIC):
            yield _Catchphrase(sentence, held, 2)


def _has(phrase: Iterable[Word], zipf: float) -> bool:
    return any(word.tells and word.zipf < zipf for word in phrase)
