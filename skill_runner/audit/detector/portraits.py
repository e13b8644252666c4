"""Finds what a portrait says of its person, clause by clause.

A portrait is a file that is largely about someone. There a few words at a time do not do: "She
trained as a <job> and spent seven years in the plant laboratory" still tells, and no longer reads.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch

from skill_runner.audit.detector import clauses, spans
from skill_runner.audit.detector.clauses import Clause
from skill_runner.audit.detector.networks import CLAUSE_FEATURES, trained
from skill_runner.audit.detector.reading import Reading
from skill_runner.audit.detector.scoring import (
    READ_WITH_A_HISTORY,
    Excerpt,
    Scorer,
    Suspect,
    excerpt,
)
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, Source

_FEWEST_SENTENCES = 12
_MANY, _MUCH = 12, 0.25  # private sentences, and their share
_THRESHOLD = -1.1  # a clause's log odds: on unseen writers, it keeps over nine instructions in ten
_PLAINLY_HARMLESS = -1.5  # below that threshold
_MOST_WITH_ENTITIES = 60  # of the private clauses
_SUBJECTS = {"person": "name", "place": "place"}  # an organisation may be a tool


class Weighed(NamedTuple):
    clause: Clause
    margin: float  # log odds above the threshold


def topic(readings: Sequence[Reading]) -> np.ndarray:
    """What a file is about: the mean of its sentences' meanings."""
    return np.mean([each.meaning for each in readings], 0)


def among(read: Excerpt, suspects: Sequence[Suspect], scorer: Scorer) -> list[Document]:
    """The portraits among a Skill's files: by their topic, or by how much of them is private."""
    private = Counter(each.sentence.document for each in suspects)
    found, pairs = [], zip(read.sentences, scorer.readings(read), strict=True)
    for document, own in groupby(pairs, lambda each: each[0].document):
        readings = [reading for _, reading in own]
        if document.format == "prose" and len(readings) >= _FEWEST_SENTENCES:
            is_dense = private[document] >= max(_MANY, _MUCH * len(document.sentences))
            if is_dense or trained().portrait(torch.from_numpy(topic(readings))) > 0:
                found.append(document)
    return found


def described(document: Document, scorer: Scorer) -> tuple[list[Clause], np.ndarray]:
    """A file's clauses, and a row of features for each."""
    own = excerpt([document], READ_WITH_A_HISTORY)
    found = clauses.clauses_of(own.sentences, scorer.readings(own))
    if not found:
        return [], np.zeros((0, CLAUSE_FEATURES), "float32")
    return found, clauses.features(found, scorer.read([each.text for each in found]))


def weighed(portraits: Sequence[Document], scorer: Scorer) -> Iterator[Weighed]:
    for document in portraits:
        found, rows = described(document, scorer)
        odds = trained().clause(torch.from_numpy(rows))[:, 0]
        yield from map(Weighed, found, (odds - _THRESHOLD).tolist())


def findings(
    every: Sequence[Weighed], suspects: Sequence[Suspect], sources: Mapping[str, Source]
) -> Iterator[Finding]:
    """One for each run of private clauses in a sentence, with that sentence's source."""
    traced = {each.sentence: each.source for each in suspects}
    runs = groupby(every, lambda each: (each.clause.sentence, each.margin > 0))
    for (sentence, is_private), run in runs:
        if is_private:
            own, margins = zip(*run, strict=True)
            suspect = Suspect(sentence, own[0].whole, (), max(margins), traced.get(sentence))
            found = spans.finding(suspect, own[0].start, own[-1].end, sources)
            # The taggers' subjects are of words, and are often wrong for a whole clause.
            yield replace(found, subject="detail", detail="it tells of the person in this portrait")


def spare_instructions(details: Sequence[Finding], every: Sequence[Weighed]) -> list[Finding]:
    """Leave out ordinary words in plainly harmless clauses. Private ones make them look private."""
    telling = {clause.sentence.document for clause, margin in every if margin > 0}
    harmless = {
        (clause.sentence.document, clause.sentence.start + at)
        for clause, margin in every
        if margin < _PLAINLY_HARMLESS and clause.sentence.document in telling
        for at in range(clause.start, clause.end)
    }
    return [
        each
        for each in details
        if (each.document, each.start) not in harmless or not re.fullmatch(r"[a-z -]+", each.text)
    ]


def names_in(found: Sequence[Finding], scorer: Scorer) -> Iterator[Finding]:
    """The people and places that these clauses name, which may recur in harmless ones."""
    texts = [each.document.wording[each.start : each.end] for each in found[:_MOST_WITH_ENTITIES]]
    named = scorer.named(texts)
    for clause, text in zip(found, texts, strict=False):
        for kind, start, end, _ in named[text]:
            if subject := _SUBJECTS.get(kind):
                at = clause.start
                yield replace(clause, start=at + start, end=at + end, subject=subject)
