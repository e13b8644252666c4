"""Gives each sentence of a Skill its odds of being private, and its source."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from skill_runner.audit.detector import weighing
from skill_runner.audit.detector.entities import Entity, find_entities
from skill_runner.audit.detector.networks import trained
from skill_runner.audit.detector.provenance import matches
from skill_runner.audit.detector.reading import Reading, read, screen
from skill_runner.audit.detector.wordings import wordings
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.history import Recalled
from skill_runner.audit.placeholders import without_placeholders
from skill_runner.audit.words import RARE, Word

# Of a long Skill, the encoder reads this many, and any other that the screen does not rule out.
ALWAYS_READ, READ_WITH_A_HISTORY = 60, 600
_RULED_OUT = -3.5  # above it are some 95% of private sentences, and 8% of a published Skill
_PLAIN = 3.5  # a sentence with this logit is a finding, however dull the rest of its Skill
_MAY_BE_A_DETAIL = 0.3  # a word's chance of being private
_TRACED = 0.5  # log odds that a source must add, to be named
_BEFORE_PASSING = 1.0  # to pass a leaking Skill is the worst error, so its top sentence needs less


class Suspect(NamedTuple):
    sentence: Sentence
    reading: Reading
    entities: Sequence[Entity]
    margin: float  # log odds above the threshold
    source: Reading | None


class Excerpt(NamedTuple):
    """What the encoder reads of a Skill."""

    sentences: Sequence[Sentence]
    wordings: Sequence[Sequence[str]]  # of each
    size: int  # of the whole Skill, in sentences


def excerpt(documents: Sequence[Document], most: int) -> Excerpt:
    whole = [sentence for each in documents for sentence in each.sentences]
    texts = [wordings(each.raw) for each in whole]
    versions = set(zip(*texts, strict=True))  # the whole Skill, in each wording
    chosen = sorted({at for each in versions for at in worth_reading(each, most)})
    return Excerpt([whole[at] for at in chosen], [texts[at] for at in chosen], len(whole))


def worth_reading(texts: Sequence[str], most: int) -> list[int]:
    """The indexes of a Skill's sentences that go to the encoder."""
    if len(texts) <= most:
        return list(range(len(texts)))
    scores = screen(texts)[:, 0]
    return np.flatnonzero(scores >= min(_RULED_OUT, np.sort(scores)[-most])).tolist()


class Scorer:
    """It remembers what it has read, since a fix has the same sentences read again."""

    def __init__(self) -> None:
        self._readings: dict[str, Reading] = {}
        self._entities: dict[str, list[Entity]] = {}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        self._readings |= read([text for text in texts if text not in self._readings])
        return [self._readings[text] for text in texts]

    def readings(self, excerpt: Excerpt) -> list[Reading]:
        """Each sentence's reading, in the wording that counts."""
        self.read([text for texts in excerpt.wordings for text in texts])  # in full batches
        return list(map(self._likeliest, excerpt.sentences, excerpt.wordings))

    def suspects(self, excerpt: Excerpt, recalled: Recalled) -> Iterator[Suspect]:
        """Those of a Skill's sentences that pass the threshold alone, or that with a source."""
        sentences, readings, size = excerpt.sentences, self.readings(excerpt), excerpt.size
        named = self.named(weighing.worth_naming(readings))
        alone, with_history = trained().thresholds
        odds = trained().alone(
            torch.from_numpy(weighing.features(sentences, readings, named, size))
        )
        odds = odds.maximum(torch.tensor([each.private for each in readings]) - _PLAIN + alone)
        evidence, sources = self._evidence(readings, recalled)
        with_source = odds + evidence - with_history
        if evidence[likeliest := with_source.argmax()] > _TRACED:
            with_source[likeliest] += _BEFORE_PASSING
        margins = with_source.maximum(odds - alone)
        for at in margins.gt(0).nonzero().flatten().tolist():
            is_traced = evidence[at] > _TRACED or odds[at] <= alone
            source = (
                sources[at] if is_traced or _shares_a_detail(readings[at], sources[at]) else None
            )
            entities = named.get(readings[at].text, ())
            if not _is_spent(sentences[at], readings[at]):
                yield Suspect(sentences[at], readings[at], entities, float(margins[at]), source)

    def _likeliest(self, sentence: Sentence, texts: Sequence[str]) -> Reading:
        """Of a sentence's wordings, the first that is plainly private, or else the likeliest."""
        return max(
            self.read(texts),
            key=lambda each: (not _is_spent(sentence, each), min(each.private, _PLAIN)),
        )

    def _evidence(
        self, readings: Sequence[Reading], recalled: Recalled
    ) -> tuple[torch.Tensor, list[Reading | None]]:
        """The log odds that each sentence's best source adds, and that source."""
        evidence = torch.full((len(readings),), -np.inf)
        sources: list[Reading | None] = [None] * len(readings)
        for first in range(0, len(readings) if recalled.sources else 0, READ_WITH_A_HISTORY):
            claims = readings[first : first + READ_WITH_A_HISTORY]
            said = self.read(recalled.candidates(claims))
            found = matches(claims, said)
            added, best = trained().evidence(torch.from_numpy(found.features)).max(1)
            evidence[first : first + len(claims)] = added
            sources[first : first + len(claims)] = (
                said[own[at]] for own, at in zip(found.sources, best, strict=True)
            )
        return evidence, sources

    def named(self, texts: Sequence[str]) -> Mapping[str, Sequence[Entity]]:
        self._entities |= find_entities([text for text in texts if text not in self._entities])
        return {text: self._entities[text] for text in texts}


def _shares_a_detail(reading: Reading, source: Reading | None) -> bool:
    rare = {each.stem for each in _details(reading) if each.zipf < RARE}
    return bool(source and rare & source.terms.keys())


def _is_spent(sentence: Sentence, reading: Reading) -> bool:
    """Whether placeholders stand for all its details.

    What is left still has the shape of a private sentence, and resembles its source. If that
    counted, each round of a fix would eat another word.
    """
    has_placeholder = without_placeholders(sentence.raw) != sentence.raw
    return has_placeholder and not any(each.tells for each in _details(reading))


def _details(reading: Reading) -> Iterator[Word]:
    return (each.word for each, chance in reading.words if chance > _MAY_BE_A_DETAIL)
