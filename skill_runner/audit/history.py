"""Finds what came from the user's own words, with no model.

The Skills are indexed and the history streams past them, so memory does not grow with it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from skill_runner.audit.attribution import Attribution, Said
from skill_runner.audit.documents import SENTENCE_END, Document, Sentence
from skill_runner.audit.findings import Finding, Source
from skill_runner.audit.quotations import Catchphrases, Passages
from skill_runner.audit.words import stems
from skill_runner.inputs.exports import Conversation

_LONGEST_SENTENCE = 400  # characters: anything can be found in a long enough one


def find_from_history(
    documents: Sequence[Document],
    personal: Collection[Sentence],
    conversations: Iterable[Conversation],
    also_read: Callable[[Said], None] = lambda said: None,
) -> list[Finding]:
    sentences = [sentence for document in documents for sentence in document.sentences]
    passages, catchphrases = Passages(documents), Catchphrases(sentences, personal)
    # In another language, every word would pass for a rare one.
    attribution = Attribution((s for s in sentences if s.document.in_known_language), personal)
    for conversation in conversations:
        turns = (each["content"] for each in conversation.messages if each["role"] == "user")
        messages = [
            (Source(text, 0, conversation.title), stems(text))
            for text in (*turns, *conversation.private)
        ]
        setting = set().union(*(held for _, held in messages))
        for source, held in messages:
            passages.read(held, source)
            catchphrases.read(held, source)
            for said in _sentences(source, setting):
                attribution.read(said)
                also_read(said)
    quoted = [*passages.findings(), *catchphrases.findings()]
    return quoted + [
        found
        for found in attribution.findings()
        if not any(_holds(quotation, found) for quotation in quoted)
    ]


def _sentences(source: Source, setting: set[str]) -> Iterator[Said]:
    offset = 0
    for line in source.message.splitlines(keepends=True):
        ends = (match.end() for match in SENTENCE_END.finditer(line))
        for start, end in pairwise((0, *ends, len(line))):
            for at in range(start, end, _LONGEST_SENTENCE):
                text = line[at : min(end, at + _LONGEST_SENTENCE)].strip()
                if held := set(stems(text)):
                    place = Source(source.message, offset + at, source.conversation)
                    yield Said(text, held, place, setting)
        offset += len(line)


def _holds(outer: Finding, inner: Finding) -> bool:
    return outer.document is inner.document and outer.start <= inner.start < inner.end <= outer.end
