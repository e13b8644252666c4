"""Divides sentences into clauses, and describes each for the network that weighs it."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from skill_runner.audit.detector.reading import Reading
from skill_runner.audit.detector.weighing import NOTHING
from skill_runner.audit.documents import Sentence
from skill_runner.audit.outline import Block
from skill_runner.audit.words import Token, tokens

_BOUNDARY = re.compile(
    r"(?:[,;:][*_\"'”’]*\s|[，；：、（）()|—]|\s[–-]\s|\.\*\*\s)\s*(?:(?:so|but|and)\s)?"
    r"|\s(?:so|but|because|since|while|who)\s"
)


class Clause(NamedTuple):
    sentence: Sentence
    whole: Reading  # of that sentence
    start: int  # within it
    end: int

    @property
    def text(self) -> str:
        return self.whole.text[self.start : self.end]

    @property
    def words(self) -> list[tuple[Token, float]]:
        """Its telling words, each with its chance of being private in the whole sentence."""
        own = (each for each in self.whole.words if self.start <= each[0].start < self.end)
        return [each for each in own if each[0].word.tells]


def clauses_of(sentences: Sequence[Sentence], readings: Sequence[Reading]) -> list[Clause]:
    """Divide sentences at their punctuation, and at the English words that join clauses."""
    every = (
        Clause(sentence, reading, *span)
        for sentence, reading in zip(sentences, readings, strict=True)
        if _is_wording(sentence.block)
        for span in _spans(reading.text)
    )
    return [each for each in every if each.words]


def _is_wording(block: Block) -> bool:
    """Code, data and a Skill's name have a syntax that a clause would cut across."""
    return block.format == "text" or (block.format, block.key) == ("front", "description")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end, following in (*(each.span() for each in _BOUNDARY.finditer(text)), (len(text), 0)):
        if held := list(tokens(text[start:end])):
            yield start + held[0].start, start + held[-1].end
        start = following


def features(clauses: Sequence[Clause], alone: Sequence[Reading]) -> np.ndarray:
    """A row for each clause of a file, given its reading by itself. It ends in two meanings."""
    own = np.array([max(each.private, NOTHING) for each in alone])
    chances = [np.array([chance for _, chance in each.words]) for each in clauses]
    share = np.array([each.mean() for each in chances])

    def around(key: Callable[[Sentence], Hashable]) -> np.ndarray:
        """How private the other clauses with the same key are. Few of them count for little."""
        groups = defaultdict(list)
        for at, clause in enumerate(clauses):
            groups[key(clause.sentence)].append(at)
        found = np.zeros((len(clauses), 2))
        for held in groups.values():
            scores = np.stack([expit(own[held]), share[held]], 1)
            found[held] = (scores.sum(0) - scores + 0.3) / len(held)
        return found

    rows = [
        [
            own[at],
            reading.personal,
            max((chance for _, chance in reading.words), default=0),
            np.mean([chance for each, chance in reading.words if each.word.tells] or 0),
            max(clause.whole.private, NOTHING),
            clause.whole.personal,
            chances[at].max(),
            share[at],
            np.log(len(chances[at])),
            max(each.word.rarity for each, _ in clause.words),
            np.mean([clause.whole.text[each.start].isupper() for each, _ in clause.words]),
            not re.search(r"\w", clause.whole.text[: clause.start]),
            not re.search(r"\w", clause.whole.text[clause.end :]),
            bool(re.match(r"[:：]|\.\*", clause.whole.text[clause.end :])),
            clause.sentence.block.form == "heading",
            own[at - 1] if at else NOTHING,
            own[at + 1] if at + 1 < len(own) else NOTHING,
        ]
        for at, (clause, reading) in enumerate(zip(clauses, alone, strict=True))
    ]
    wholes = [each.whole for each in clauses]
    contexts = (lambda each: each, lambda each: each.block, lambda each: each.block.headings)
    meanings = (np.stack([each.meaning for each in held]) for held in (alone, wholes))
    return np.hstack([np.array(rows), *map(around, contexts), *meanings]).astype("float32")
