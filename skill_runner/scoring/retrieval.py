"""Finds the passages of a text that are nearest a statement."""

import re
from collections.abc import Sequence

from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.passages import passages, visible

_WORD_WEIGHT = 0.5
# Nearly every statement and passage has these, so they would make any two look near.
_SUBJECT = re.compile(r"(?i)^(?:the user(?:'s)?|they) ")
_COMMON_STEMS = {"the", "and", "with", "like", "disli"}


def words(text: str) -> list[str]:
    return re.findall(r"\w[\w+#]*", visible(text).casefold())


def nearest(
    pairs: Sequence[tuple[str, str]], embedder: Embedder, count: int
) -> list[list[tuple[str, float]]]:
    """For each text and statement, the nearest passages and their nearness.

    Nearness is the cosine, plus a bonus for the statement's own words, such as rare names.
    """
    split = {text: passages(text) for text in {text for text, _ in pairs}}
    phrases = sorted({statement for _, statement in pairs}.union(*split.values()))
    gists = [_SUBJECT.sub("", phrase) for phrase in phrases]
    vectors = dict(zip(phrases, embedder.embed(gists), strict=True))
    stemmed = dict(zip(phrases, map(stems, gists), strict=True))

    def nearness(statement: str, passage: str) -> float:
        shared = len(stemmed[statement] & stemmed[passage]) / max(len(stemmed[statement]), 1)
        return float(vectors[statement] @ vectors[passage]) + _WORD_WEIGHT * shared

    scored = ([(p, nearness(statement, p)) for p in split[text]] for text, statement in pairs)
    return [sorted(found, key=lambda each: -each[1])[:count] for found in scored]


def stems(text: str) -> set[str]:
    return {word[:5].rstrip("s") for word in words(text) if len(word) > 2} - _COMMON_STEMS
