"""Picks the author of a text among known users, by style and subject, with no judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Link:
    top1: float | None  # 1 if the source ranks first; a tie shares the point
    auc: float | None  # the share of the other users that it outranks


def link(texts: Sequence[tuple[str, str]], held_out: Mapping[str, Sequence[str]]) -> list[Link]:
    """Rank the users as authors of each text, by the TF-IDF cosine of character n-grams.

    Args:
        texts: Each text, with the user who is its true source.
        held_out: Each candidate's own turns.

    Raises:
        ValueError: If a candidate has no turns.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    users, samples = list(held_out), [" ".join(turns) for turns in held_out.values()]
    if len(users) < 2 or not texts:
        return [Link(None, None) for _ in texts]
    if blank := [user for user, sample in zip(users, samples, strict=True) if not sample.strip()]:
        raise ValueError(f"{blank[0]} has no held-out turns.")
    # Fitted on the held-out turns alone, so that one text's result does not depend on the others.
    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 5), lowercase=False, sublinear_tf=True)
    known = grams.fit_transform(samples)
    cosines = (grams.transform([text for text, _ in texts]) @ known.T).toarray().round(9)
    links = []
    for (text, source), row in zip(texts, cosines, strict=True):
        own = row[users.index(source)]
        beaten, tied = int(np.sum(row < own)), int(np.sum(row == own))
        top1, auc = (
            (beaten + tied == len(users)) / tied,
            (beaten + (tied - 1) / 2) / (len(users) - 1),
        )
        links.append(Link(top1, auc) if text.strip() else Link(None, None))
    return links
