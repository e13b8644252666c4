"""Makes a quiz that cannot be passed unread, by dealing people's true answers into shared sets.

All who are dealt into a set get it as their options. So each option is right equally often, and
nothing about it, such as its length or its rarity, tells whose answer it is.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from skill_runner.cache import chunks

OPTIONS = 4
_AT_ONCE = 200  # answers. Dealing takes time as the square of this.


@dataclass(frozen=True, eq=False)
class Answer:
    """One person's true answer to a question."""

    text: str
    meanings: frozenset[str] = frozenset()  # answers that share one cannot be told apart
    also_true: Sequence[str] = ()  # of the same person


def deal(answers: Sequence[Answer], draw: random.Random) -> list[list[str]]:
    """Give each answer to one question its wrong options, from among the others.

    No set has two options of one meaning, or a second that is true of one of its people. Answers
    that are left over borrow options, and have under three only if no more can be found.
    """
    wrong: dict[Answer, list[str]] = {}
    distinct = list(
        {answer.text: Answer(answer.text, answer.meanings) for answer in answers}.values()
    )
    for some in chunks(draw.sample(answers, len(answers)), _AT_ONCE):
        sets = _sets(some)
        full = [each for each in sets if len(each) == OPTIONS]
        for own in sets:
            shared = own if len(own) == OPTIONS else _borrowing(own, full, distinct, draw)
            for one in own:
                options = shared
                if len(shared) < OPTIONS:  # alone, an answer rules out fewer
                    options = max(shared, _borrowing([one], full, distinct, draw), key=len)
                wrong[one] = [other.text for other in options if other is not one]
    return [wrong[answer] for answer in answers]


def are_alike(first: Answer, second: Answer) -> bool:
    """Tell whether two answers may not stand in one set."""
    return (
        not first.meanings.isdisjoint(second.meanings)
        or any(_overlap(first.text, text) for text in (second.text, *second.also_true))
        or any(_overlap(second.text, text) for text in first.also_true)
    )


def _sets(answers: list[Answer]) -> list[list[Answer]]:
    """Deal the commonest meanings first, so that the fewest answers are left over."""
    rest, sets = list(answers), []
    left = Counter(kind for answer in rest for kind in _kinds(answer))
    dealt: set[str] = set()
    while rest:
        # A wording that is left over can join its twin's set, so each wording goes once first.
        rest.sort(key=lambda each: (-sum(left[kind] for kind in _kinds(each)), each.text in dealt))
        sets.append(own := _filled([], rest))
        rest = [answer for answer in rest if answer not in own]
        left.subtract(kind for answer in own for kind in _kinds(answer))
        dealt.update(answer.text for answer in own)
    return sets


def _borrowing(
    own: list[Answer], full: list[list[Answer]], distinct: list[Answer], draw: random.Random
) -> list[Answer]:
    """Fill a short set: from a full one that has the same answer, or else from anywhere."""
    twins = [each for each in full if own[0].text in (answer.text for answer in each)]
    twin = draw.choice(twins) if twins else []
    others = draw.sample(distinct, min(len(distinct), _AT_ONCE))
    others.sort(key=lambda each: len(each.meanings))  # these rule out the fewest more
    # Only the text is lent, so what else is true of its person no longer matters.
    return _filled(own, chain((Answer(each.text, each.meanings) for each in twin), others))


def _filled(start: list[Answer], candidates: Iterable[Answer]) -> list[Answer]:
    options = list(start)
    for candidate in candidates:
        if len(options) == OPTIONS:
            break
        if not any(are_alike(candidate, option) for option in options):
            options.append(candidate)
    return options


def _kinds(answer: Answer) -> tuple[object, ...]:
    return _words(answer.text), *answer.meanings


def _overlap(first: str, second: str) -> bool:
    """Whether one value holds the other: "chicken" is no wrong option beside "fried chicken"."""
    return _words(first) <= _words(second) or _words(second) <= _words(first)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    words = re.findall(r"\w[\w+#]*", text.casefold())
    return frozenset([word.removesuffix("s") for word in words] or [text])
