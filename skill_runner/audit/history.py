"""Streams a history past the Skills, and keeps the sentences that could be a source.

Memory does not grow with the history, and neither does the encoder's work.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from skill_runner.audit.detector.provenance import term_tables
from skill_runner.audit.detector.reading import Reading, screen
from skill_runner.audit.findings import Source
from skill_runner.audit.words import pieces, stems
from skill_runner.inputs.exports import Conversation

MOST_PERSONAL = 1000  # sentences kept for their own sake, since a paraphrase shares no word
_BY_WORDS = 2  # sentences kept for each of the Skill's
_LEAST_SHARED = 2.5  # rarity: one rare word, or a few specific ones
_AT_ONCE = 5000


@dataclass
class Recalled:
    """The sentences that were kept of a history."""

    sources: dict[str, Source] = field(default_factory=dict)
    personal: list[str] = field(default_factory=list)
    nearest: dict[str, list[str]] = field(default_factory=dict)  # by the text of a Skill's sentence

    def candidates(self, claims: Iterable[Reading]) -> list[str]:
        near = (text for claim in claims for text in self.nearest[claim.text])
        return list(dict.fromkeys([*self.personal, *near]))


def messages(conversations: Iterable[Conversation]) -> Iterator[Source]:
    """The user's own words. The assistant's turns are never a source."""
    for each in conversations:
        turns = (turn["content"] for turn in each.messages if turn["role"] == "user")
        yield from (Source(text, 0, each.title) for text in (*turns, *each.private))


def sentences(message: Source) -> Iterator[tuple[str, Source]]:
    """A short message stays whole."""
    for start, end in pieces(message.message, 0, len(message.message)):
        yield message.message[start:end], replace(message, offset=start)


def recall(claims: Sequence[Reading], history: Iterable[Source]) -> Recalled:
    """The user's most personal sentences, and those that share most with each claim."""
    vocabulary = sorted({term for claim in claims for term in claim.terms if " " not in term})
    columns = {term: at for at, term in enumerate(vocabulary or [""])}
    counter = CountVectorizer(analyzer=stems, vocabulary=columns, binary=True)
    rarity, chance = term_tables(claims, columns)
    weights = rarity + 2 * rarity * chance
    personal: list[tuple[float, str, Source]] = []
    nearest: list[list[tuple[float, str, Source]]] = [[] for _ in claims]
    stream = (each for message in history for each in sentences(message))
    while chunk := list(islice(stream, _AT_ONCE)):
        said = dict(reversed(chunk))  # the first message to say it is its source
        texts = list(said)
        scores = screen(texts)[:, 1]
        personal = _best(MOST_PERSONAL, personal, zip(scores, texts, said.values(), strict=True))
        shared = csr_array(weights @ counter.transform(texts).T)
        for at, held in enumerate(nearest):
            row = slice(*shared.indptr[at : at + 2])
            where, amounts = shared.indices[row], shared.data[row]
            ranks = np.where(amounts >= _LEAST_SHARED, amounts + scores[where] / 4, -np.inf)
            best = (i for i in np.argsort(-ranks)[:_BY_WORDS] if ranks[i] > -np.inf)
            found = ((ranks[i], texts[where[i]], said[texts[where[i]]]) for i in best)
            nearest[at] = _best(_BY_WORDS, held, found)
    return Recalled(
        {text: source for held in (personal, *nearest) for _, text, source in held},
        [text for _, text, _ in personal],
        {c.text: [text for _, text, _ in held] for c, held in zip(claims, nearest, strict=True)},
    )


def _best(
    count: int,
    held: list[tuple[float, str, Source]],
    more: Iterable[tuple[float, str, Source]],
) -> list[tuple[float, str, Source]]:
    known = {text for _, text, _ in held}
    fresh = (each for each in more if each[1] not in known)
    return heapq.nlargest(count, (*held, *fresh), key=lambda each: each[0])
