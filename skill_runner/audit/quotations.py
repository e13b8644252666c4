"""Finds passages that were copied word for word from the user's messages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, Source
from skill_runner.audit.words import Token, is_chinese, stems, tokens

_PASSAGE_WORDS = 8
_CODE_WORDS = 30  # everyone writes the same imports and commands
_SURE = 0.5  # it is the user's own text, but may be a harmless instruction


class Passages:
    """An index of the documents' runs of words, past which a history streams."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._tokens = {document: list(tokens(document.wording)) for document in documents}
        self._places: dict[tuple[str, ...], list[tuple[Document, int]]] = defaultdict(list)
        for document, held in self._tokens.items():
            for index, run in enumerate(_runs([each.word.stem for each in held])):
                self._places[run].append((document, index))
        self._sources: dict[Document, dict[int, Source]] = defaultdict(dict)

    def read(self, source: Source) -> Source:
        offsets: list[int] = []
        for at, run in enumerate(_runs(stems(source.message))):
            for document, index in self._places.pop(run, ()):  # the first to say it is its source
                offsets = offsets or [each.start for each in tokens(source.message)]
                self._sources[document][index] = replace(source, offset=offsets[at])
        return source

    def findings(self) -> Iterator[Finding]:
        for document, sources in self._sources.items():
            for _, group in groupby(enumerate(sorted(sources)), lambda pair: pair[1] - pair[0]):
                starts = [index for _, index in group]
                run = self._tokens[document][starts[0] : starts[-1] + _PASSAGE_WORDS]
                span, detail = (run[0].start, run[-1].end), "copied from your message"
                found = Finding("copied", document, *span, detail, sources[starts[0]], _SURE)
                if _is_telling(found, run):
                    yield found


def _runs(held: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(held[shift:] for shift in range(_PASSAGE_WORDS)), strict=False)


def _is_telling(found: Finding, run: Sequence[Token]) -> bool:
    sentence = found.sentence
    spaced = found.text.count(" ") + sum(is_chinese(each.word.stem) for each in run)
    if (sentence and sentence.block.format == "code") or spaced < _PASSAGE_WORDS - 2:
        return len(run) >= _CODE_WORDS
    return sum(each.word.tells for each in run) >= 3 or len(run) >= 12
