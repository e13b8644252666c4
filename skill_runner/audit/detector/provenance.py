"""Measures how well each of the user's sentences would explain each of a Skill's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from skill_runner.audit.detector.reading import Reading
from skill_runner.audit.words import EVERYDAY, RARE

_CANDIDATES = 3  # by shared words, and as many by meaning
_TRAINED_SIZES = (10, 1000)  # of histories, in sentences


class Matches(NamedTuple):
    """For each of a Skill's sentences, its likeliest sources."""

    sources: np.ndarray  # indexes of what was said
    features: np.ndarray


def matches(claims: Sequence[Reading], said: Sequence[Reading]) -> Matches:
    """A word counts for more the rarer it is, and the more private it looks on either side."""
    uses = Counter(term for claim in claims for term in claim.terms)
    columns = {term: at for at, term in enumerate(uses)}
    rarity, ours = term_tables(claims, columns)
    their_rarity, theirs = term_tables(said, columns)
    used = their_rarity.sign()
    is_pair = np.array([" " in term for term in uses], bool)
    weights = rarity * (np.array(list(uses.values())) ** -0.5)  # a Skill's topic tells little
    single, private = weights * ~is_pair, weights * ~is_pair * ours

    def shared(left: sparse.sparray, right: sparse.sparray = used) -> np.ndarray:
        return (left @ right.T).toarray()

    words, private_words = shared(single), shared(private)
    meaning, gist = (
        np.stack([getattr(each, name) for each in claims])
        @ np.stack([getattr(each, name) for each in said]).T
        for name in ("meaning", "gist")
    )
    personal = np.array([each.personal for each in said])
    tables = [
        np.log1p(words),
        np.log1p(private_words),
        np.log1p(shared(single, theirs)),
        np.log1p(shared(private, theirs)),
        np.log1p(shared(weights * is_pair)),
        np.log1p(shared(weights * is_pair, theirs)),
        np.log1p(shared(single * (rarity > EVERYDAY - RARE + 1))),
        words / (1 + single.sum(1))[:, None],
        private_words / (0.1 + private.sum(1))[:, None],
        words / (1 + words.max(0)),  # what was said may have gone to another sentence
        meaning,
        meaning - meaning.max(0),
        gist,
        gist - gist.max(0),
        personal,
        np.log(np.clip(len(said), *_TRAINED_SIZES)),
    ]
    chance = expit(personal)
    ranks = (words + 2 * private_words) * (0.3 + chance), 3 * meaning + gist + chance / 2
    sources = np.hstack([np.argsort(-rank, 1, "stable")[:, :_CANDIDATES] for rank in ranks])
    picked = (np.take_along_axis(np.broadcast_to(t, words.shape), sources, 1) for t in tables)
    return Matches(sources, np.stack(list(picked), 2).astype("float32"))


def term_tables(
    readings: Sequence[Reading], columns: dict[str, int]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Each term's rarity in each reading, and its chance of being private there."""
    cells = np.array(
        [
            (row, columns[term], *each.terms[term])
            for row, each in enumerate(readings)
            for term in each.terms.keys() & columns.keys()
        ]
    ).reshape(-1, 4)
    places, shape = tuple(cells[:, :2].T.astype(int)), (len(readings), len(columns))
    return sparse.csr_array((cells[:, 2], places), shape), sparse.csr_array(
        (cells[:, 3], places), shape
    )
