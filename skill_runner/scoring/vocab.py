"""VocabGain: how much of a person's vocabulary a Skill brings out, against their true profile."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from skill_runner.cache import Cache, chunks
from skill_runner.progress import track
from skill_runner.scoring.embedding import ENGLISH, MULTILINGUAL, Embedder, mostly_latin
from skill_runner.scoring.rates import Outcome

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in these scripts, each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\w\u0300-\u036f\u0900-\u0dff'’-])+")

Cosines = dict[tuple[str, tuple[str, ...]], list[float]]


@dataclass(frozen=True)
class Cell:
    """One user and category: texts written with the Skill, no persona and the profile."""

    user: str
    category: str
    markers: Sequence[str]
    written: Sequence[str]
    baseline: Sequence[str]
    oracle: Sequence[str]


@dataclass(frozen=True)
class Thresholds:
    similarity: float = 0.75  # the cosine at which a marker hits
    min_gap: float = 0.0  # the oracle must beat the baseline by more than this
    min_oracle: float = 0.1  # and reach this hit rate


def ngrams(text: str) -> list[str]:
    """List a text's distinct runs of one to four words."""
    text = " ".join(text.casefold().split())
    words = [word.span() for word in _WORD.finditer(text) if word[0].strip("'’-")]
    spans = ((a, b) for i, (a, _) in enumerate(words) for _, b in words[i : i + 4])
    return list(dict.fromkeys(text[start:end] for start, end in spans))


def embedder_for(cells: Sequence[Cell]) -> Embedder:
    """Choose the embedder that suits the script of the markers."""
    latin = all(mostly_latin(cell.markers) for cell in cells)
    return Embedder(ENGLISH if latin else MULTILINGUAL)


def gains(cells: Sequence[Cell], nearest: Cosines, thresholds: Thresholds) -> list[Outcome]:
    """Give each cell's gain: its hit rate over the baseline's, as a share of the oracle's."""

    def hit_rate(texts: Sequence[str], markers: Sequence[str]) -> Fraction | None:
        # A blank text stands for a failed call, which says nothing about vocabulary.
        cosines = [c for text in texts if text.strip() for c in nearest[text, tuple(markers)]]
        hits = sum(cosine >= thresholds.similarity - 1e-6 for cosine in cosines)
        return Fraction(hits, len(cosines)) if cosines else None

    outcomes = []
    for cell in cells:
        written, baseline, oracle = (
            hit_rate(texts, cell.markers) for texts in (cell.written, cell.baseline, cell.oracle)
        )
        blank = sum(not text.strip() for text in (*cell.written, *cell.baseline, *cell.oracle))
        outcome = Outcome(cell.user, cell.category, None, missing=blank)
        if written is not None and baseline is not None and oracle is not None:
            gap = oracle - baseline
            if float(gap) <= thresholds.min_gap or float(oracle) < thresholds.min_oracle:
                outcome = replace(outcome, skipped=True)
            else:
                outcome = replace(outcome, value=float((written - baseline) / gap))
        outcomes.append(outcome)
    return outcomes


def pairs_in(cells: Sequence[Cell]) -> list[tuple[str, tuple[str, ...]]]:
    """List each distinct text, with the markers to look for in it."""
    return list(
        dict.fromkeys(
            (text, tuple(cell.markers))
            for cell in cells
            for text in (*cell.written, *cell.baseline, *cell.oracle)
            if text.strip()
        )
    )


def nearest_ngrams(cells: Sequence[Cell], embedder: Embedder, cache: Cache) -> Cosines:
    """Find each marker's best cosine with an n-gram, for each text and list of markers."""
    pairs = pairs_in(cells)
    vectors: dict[str, np.ndarray] = {}

    def compute(batch: list[tuple[str, tuple[str, ...]]]) -> list[list[float]]:
        split = [(ngrams(text), [each.casefold() for each in markers]) for text, markers in batch]
        phrases = {phrase for grams, markers in split for phrase in (*grams, *markers)}
        if fresh := sorted(phrases - vectors.keys()):
            vectors.update(zip(fresh, embedder.embed(fresh), strict=True))
        return [
            (np.array([vectors[m] for m in markers]) @ np.array([vectors[g] for g in grams]).T)
            .max(1)
            .tolist()
            if grams and markers
            else [0.0] * len(markers)
            for grams, markers in split
        ]

    with track("Matching markers", len(pairs)):
        identity = ("nearest n-gram", embedder.checkpoint)
        cosines = cache.answer(identity, pairs, compute, lambda todo: chunks(todo, 64))
    return dict(zip(pairs, cosines, strict=True))
