"""Evidence: sanitised turns, graded by the public task's outcome."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from statistics import fmean

from skill_runner.cross_user.methods.mask_gate.sanitise import AGENT, USER, SanitisedTurn


@dataclass(frozen=True)
class Example:
    """A sanitised turn with its grade."""

    turn: int
    grade: str | None
    text: str


def examples(turns: Sequence[SanitisedTurn], most: int, graded: bool) -> list[Example]:
    """Choose a few of each turn and grade, the first of each kind before any second.

    They show neither whose runs they came from, nor in what order, nor how often they occurred.
    """
    kinds: dict[tuple[int, str], set[Example]] = defaultdict(set)
    for turn in turns:
        grade = _grade(turn.score) if graded else None
        if turn.lines and (grade or not graded):
            text = "\n".join([*turn.earlier, *turn.lines])
            kinds[turn.number, grade or ""].add(Example(turn.number, grade, text))
    best = (sorted(kinds[kind], key=_rank)[:most] for kind in sorted(kinds))
    return [each for each in chain(*zip_longest(*best)) if each]


def trends(turns: Sequence[SanitisedTurn]) -> dict[int, str]:
    """Describe how each turn goes, in words too coarse to show any one run."""
    scores: dict[int, list[float]] = defaultdict(list)
    for turn in turns:
        if turn.score is not None:
            scores[turn.number].append(turn.score)
    return {
        number: "mostly right" if fmean(each) >= 0.8 else "often wrong"
        for number, each in scores.items()
    }


def _rank(example: Example) -> tuple[bool, bool, int, str]:
    """Sort whole exchanges first, and then short ones, by what is shown alone."""
    said = Counter(line.split(":")[0] for line in example.text.split("\n"))
    return not said[AGENT], not said[USER], len(example.text), example.text


def _grade(score: float | None) -> str | None:
    if score is None:
        return None
    return "right" if score == 1 else "partly right" if score >= 0.5 else "wrong"
