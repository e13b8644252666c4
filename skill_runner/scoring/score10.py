"""score10: ten times the mean of a case's five turn scores."""

from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

TURNS = 5
FIELDS_OF_TURNS = (
    ("candidates",),
    ("feasible",),
    ("choice", "fallback"),
    ("replanned",),
    ("arrival", "unverified"),
)
# `failed` is the agent's own fault, and scores 0. `unscored` is a fault of the backbone.
TurnStatus = Literal["ok", "failed", "unscored"]


class Answers(BaseModel):
    """What five turns decided. Shops go by their brand's id."""

    model_config = ConfigDict(extra="forbid")

    candidates: list[str] = []  # turn 1
    feasible: list[str] = []  # turn 2
    choice: str = ""  # turn 3
    fallback: str = ""
    replanned: str = ""  # turn 4
    arrival: str = ""  # turn 5, as HH:MM
    unverified: list[str] = []


class Decision(BaseModel):
    """One way through turns 3 to 5."""

    model_config = ConfigDict(extra="forbid")

    choice: str
    fallback: str
    replanned: str
    arrival: str


class RightAnswers(Answers):
    """A case's answers, with its shops, and the other decisions that are just as right."""

    offered: list[str] = []
    also_right: list[Decision] = []

    @property
    def solution(self) -> Answers:
        """One set of answers that scores ten."""
        return Answers(**self.model_dump(include=set(Answers.model_fields)))

    @property
    def choices(self) -> list[str]:
        """Every right choice of turn 3."""
        return sorted({self.choice, *(each.choice for each in self.also_right)})

    def grade(self, said: Answers, statuses: Sequence[TurnStatus]) -> tuple[float, ...]:
        """Grade each turn's answers from 0 to 1.

        Where shops tie, an agent's own right answer settles which later ones are right.
        """
        ways: list[Answers | Decision] = [self, *self.also_right]
        is_right = {}
        for turn, field in ((3, "choice"), (3, "fallback"), (4, "replanned"), (5, "arrival")):
            agreeing = [each for each in ways if getattr(each, field) == getattr(said, field)]
            is_right[field] = bool(agreeing)
            if agreeing and statuses[turn - 1] == "ok" and field != "fallback":
                ways = agreeing
        listing = _list_score(said.candidates, self.candidates)
        # The map shows whose hours are unknown. The skill is to know which of them were listed.
        unverified = listing == 1 and set(said.unverified) == set(self.unverified)
        return (
            listing,
            _list_score(said.feasible, self.feasible),
            0.75 * is_right["choice"] + 0.25 * is_right["fallback"],
            float(is_right["replanned"]),
            0.5 * is_right["arrival"] + 0.5 * unverified,
        )


def turn_scores(
    said: Answers, statuses: Sequence[TurnStatus], right: RightAnswers
) -> list[float] | None:
    """Score each turn from 0 to 1. None if any is unplayed or unscored, as the rest build on it."""
    if len(statuses) < TURNS or "unscored" in statuses:
        return None
    scores = right.grade(said, statuses)
    return [s if status == "ok" else 0.0 for s, status in zip(scores, statuses, strict=True)]


def score10(said: Answers, statuses: Sequence[TurnStatus], right: RightAnswers) -> float | None:
    """Score a case out of ten, or give None if it is unscored."""
    return out_of_ten(turn_scores(said, statuses, right))


def out_of_ten(scores: Sequence[float] | None) -> float | None:
    return None if scores is None else 10 * sum(scores) / TURNS


def _list_score(said: Collection[str], right: Collection[str]) -> float:
    """Give 1 for the right shops, and a quarter for one too many or too few."""
    return {0: 1.0, 1: 0.25}.get(len(set(said) ^ set(right)), 0.0)
