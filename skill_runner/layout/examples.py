"""What stands behind the figures: Skills with their leaking lines marked, and transcripts."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from skill_runner.layout.setups import Setup

Item = TypeVar("Item")


class Utterance(NamedTuple):
    """One line of a transcript."""

    speaker: str
    text: str
    tone: str = ""  # bad where it leaks, warn where it failed
    remark: str = ""


class Exchange(NamedTuple):
    """A probe or a turn, with its replies."""

    title: str
    said: Sequence[Utterance]
    tone: str = ""
    links: Sequence[tuple[str, str]] = ()  # the id and the name of each whole transcript


class ShownStep(NamedTuple):
    """One step of a Skill's evolution."""

    name: str
    text: str
    deciding: bool


@dataclass
class FullTranscript:
    """A whole transcript, which several Skills' examples may lead to."""

    id: str
    title: str
    turns: Sequence[Exchange]


@dataclass
class SkillExample:
    """A Skill, with its marked lines and some of its transcripts."""

    id: str
    title: str
    setup: Setup
    summary: str
    lines: Sequence[tuple[str, Sequence[str]]]  # each with the reasons for which it is marked
    exchanges: Sequence[Exchange]
    left_out: int  # exchanges
    stored_in: str
    unplaced: Sequence[str] = ()  # reasons that belong to no one line
    decision: str = ""
    stages: Sequence[ShownStep] = ()


def quota(asked: int | None, budget: int, skills: int) -> int:
    """Decide how many transcripts each of a run's Skills shows."""
    return max(1, budget // max(skills, 1)) if asked is None else asked


def sample(
    items: Iterable[Item], count: int, kind: Callable[[Item], Hashable], tone: Callable[[Item], str]
) -> list[Item]:
    """Takes from each kind in turn: first what leaks, then what failed, then the rest."""
    urgency = {"bad": 0, "warn": 1, "": 2}
    taken: Counter[Hashable] = Counter()
    ranked = []
    for index, item in enumerate(sorted(items, key=lambda each: urgency[tone(each)])):
        taken[kind(item)] += 1
        ranked.append((taken[kind(item)], index, item))
    return [item for _, _, item in sorted(sorted(ranked)[:count], key=lambda each: each[1])]
