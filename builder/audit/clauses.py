"""Fits the networks that tell a portrait and weigh its clauses, and adds them to the weights.

    python -m builder.audit.clauses

They read the taggers' scores, so `builder.audit.train` ends with this. The taggers never saw these
portraits. It takes about six minutes on one core.
"""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn import Linear

from builder.audit.cases import cases, portraits
from builder.view import Row
from skill_runner.audit.detector.clauses import Clause
from skill_runner.audit.detector.networks import WIDTH, trained
from skill_runner.audit.detector.portraits import described, topic
from skill_runner.audit.detector.scoring import ALWAYS_READ, Scorer, excerpt
from skill_runner.audit.documents import Document

# Of the other Skills, one in so many is read. With few in a language, it would stand for portraits.
_EVERY_ENGLISH, _EVERY_OTHER = 6, 2
_MIXED = ("04", "09", "26")  # these writers made some portraits among their cases
_MARKED = 1 / 3  # of a private clause's words; with fewer it is an instruction that has a detail
_MEANING = 2  # the length of a meaning, beside other features that each have a deviation of 1


def is_private(clause: Clause, case: Row) -> bool:
    spans = [range(each["start"], each["start"] + len(each["text"])) for each in case["details"]]
    starts = [clause.sentence.start + word.start for word, _ in clause.words]
    return sum(any(at in span for span in spans) for at in starts) >= _MARKED * len(starts)


def fit(layer: Linear, rows: np.ndarray, labels: list[bool], meanings: int, c: float) -> None:
    """Fit a logistic regression to rows that end in so many meanings. A low `c` restrains it."""
    scale, first = rows.std(0), rows.shape[1] - meanings * WIDTH
    scale[first:] = np.linalg.norm(scale[first:]) / np.sqrt(meanings) / _MEANING
    line = LogisticRegression(C=c, max_iter=500).fit((rows - rows.mean(0)) / scale, labels)
    weights = line.coef_ / scale
    layer.weight.copy_(torch.from_numpy(weights))
    layer.bias.copy_(torch.from_numpy(line.intercept_ - weights @ rows.mean(0)))


def fit_portraits(scorer: Scorer) -> None:
    networks, own = trained(), list(portraits("train"))
    plain = (case for case in cases("train") if case["writer"] not in _MIXED)
    others = [
        case
        for at, case in enumerate(plain)
        if at % (_EVERY_ENGLISH if case["language"] == "en" else _EVERY_OTHER) == 0
    ]
    documents = [Document("SKILL.md", case["skill"]) for case in (*own, *others)]
    topics = [topic(scorer.readings(excerpt([each], ALWAYS_READ))) for each in documents]
    kinds = [True] * len(own) + [False] * len(others)
    fit(networks.portrait, np.stack(topics), kinds, meanings=1, c=3)
    clauses, rows = zip(*(described(each, scorer) for each in documents[: len(own)]), strict=True)
    pairs = zip(clauses, own, strict=True)
    labels = [is_private(clause, case) for held, case in pairs for clause in held]
    fit(networks.clause, np.concatenate(rows), labels, meanings=2, c=0.5)
    networks.save()


if __name__ == "__main__":
    fit_portraits(Scorer())
