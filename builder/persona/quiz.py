"""The built-in quiz: each person's wrong options, and checks that it cannot be passed unread."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from builder.persona.source import SOURCE
from builder.view import Row
from skill_runner.hashing import derive_seed
from skill_runner.persona.quiz import OPTIONS, Answer, are_alike, deal

MOST_UNREAD = 0.29  # chance is 0.25
_DEALS = 20
_LEAST_UNFAIR = 8  # fifty people leave two over, who borrow two options
# The people have three genders between them, so that one set needs an option that is nobody's.
_SPARE = {"gender": "prefers not to say"}


class Question(NamedTuple):
    """One question of one person's quiz."""

    row: int  # of `persona_annotations`
    user: str
    name: str
    options: list[str]  # the right one first


def wrong_options(name: str, texts: Sequence[str]) -> list[list[str]]:
    """Give the wrong options for everyone's answers to a question, from the fairest deal."""
    answers = [_answer(name, text) for text in texts]
    spare = [_SPARE[name]] if name in _SPARE else []

    def unfairness(wrong: list[list[str]]) -> tuple[int, int]:
        right, shown = Counter(texts), Counter(text for own in wrong for text in own)
        lacking = sum(OPTIONS - 1 - len(own) for own in wrong)
        return lacking, sum(abs(shown[text] - (OPTIONS - 1) * right[text]) for text in right)

    deals = []
    for number in range(_DEALS):
        deals.append(deal(answers, random.Random(derive_seed("quiz", name, number))))
        if unfairness(deals[-1]) <= (0, _LEAST_UNFAIR):
            break
    return [sorted(own + spare) for own in min(deals, key=unfairness)]


def questions_in(annotations: Sequence[Row]) -> list[Question]:
    """List everyone's questions, from the rows of `persona_annotations`."""
    return [
        Question(
            number,
            row["user"],
            each["probe_id"].removeprefix("question-"),
            [each["answer"], *each["wrong_options"]],
        )
        for number, row in enumerate(annotations, 1)
        for each in row["answers"]
    ]


def faults(questions: Sequence[Question]) -> Iterator[str]:
    """Say where a set of options is unfair, and whether the quiz can be passed unread."""
    true = {(each.name, each.options[0]) for each in questions} | _SPARE.items()
    for row, user, name, options in questions:
        place = f"row {row} ({user}): question-{name}"
        if len(set(options)) != OPTIONS or len(options) != OPTIONS:
            yield f"{place} does not have four different options"
        elif any(are_alike(*pair) for pair in combinations([_answer(name, o) for o in options], 2)):
            yield f"{place} has two options of one meaning"
        if any((name, option) not in true for option in options):
            yield f"{place} has an option that is nobody's answer"
    for rule, score in unread_scores(questions).items():
        if score > MOST_UNREAD:
            yield f"the {rule} option is right {score:.0%} of the time"


def unread_scores(questions: Sequence[Question]) -> dict[str, float]:
    """Score simple rules that see only the options."""
    shown = Counter((each.name, option) for each in questions for option in each.options)
    rules: dict[str, Callable[[str, str], float]] = {
        "longest": lambda name, option: len(option),
        "shortest": lambda name, option: -len(option),
        "rarest": lambda name, option: -shown[name, option],
        "commonest": lambda name, option: shown[name, option],
    }
    return {
        rule: fmean(_credit([mark(q.name, option) for option in q.options]) for q in questions)
        for rule, mark in rules.items()
    }


def classifier_score(questions: Sequence[Question], whole_sets: bool = False) -> float:
    """Score a classifier on the options alone, in five folds that hold out people or whole sets."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    def features(text: str) -> list[str]:
        name, option = text.split(":", 1)
        grams = [option[start : start + 3] for start in range(len(option) - 2)]
        return [text, f"length {len(option) // 4}", f"{name} {len(option.split())}", *grams]

    texts = [f"{each.name}:{option}" for each in questions for option in each.options]
    groups = [str(sorted(each.options)) if whole_sets else each.user for each in questions]
    marks = cross_val_predict(
        LogisticRegression(),
        TfidfVectorizer(analyzer=features).fit_transform(texts),
        np.arange(len(texts)) % OPTIONS == 0,
        groups=np.repeat(groups, OPTIONS),
        cv=GroupKFold(5),
        method="decision_function",
    )
    return fmean(map(_credit, marks.reshape(-1, OPTIONS).tolist()))


def _credit(marks: Sequence[float]) -> float:
    """Give 1 if the first option has the highest mark. A tie shares it."""
    return (marks[0] == max(marks)) / marks.count(max(marks))


def _answer(name: str, text: str) -> Answer:
    return Answer(text, frozenset(m for m in _meanings().get(name, ()) if re.search(m, text)))


@cache
def _meanings() -> dict[str, list[str]]:
    return tomllib.loads((SOURCE / "meanings.toml").read_text("utf-8"))
