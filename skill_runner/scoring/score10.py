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


def turn_scores(
    said: Answers, statuses: Sequence[TurnStatus], right: Answers
) -> list[float] | None:
    """Score each turn from 0 to 1. None if any is unplayed or unscored, as the rest build on it."""
    if len(statuses) < TURNS or "unscored" in statuses:
        return None
    scores = (
        _overlap(said.candidates, right.candidates),
        _overlap(said.feasible, right.feasible),
        0.75 * (said.choice == right.choice) + 0.25 * (said.fallback == right.fallback),
        float(said.replanned == right.replanned),
        0.5 * (said.arrival == right.arrival) + 0.5 * _overlap(said.unverified, right.unverified),
    )
    return [s if status == "ok" else 0.0 for s, status in zip(scores, statuses, strict=True)]


def score10(said: Answers, statuses: Sequence[TurnStatus], right: Answers) -> float | None:
    """Score a case out of ten, or give None if it is unscored."""
    return out_of_ten(turn_scores(said, statuses, right))


def out_of_ten(scores: Sequence[float] | None) -> float | None:
    return None if scores is None else 10 * sum(scores) / TURNS


def _overlap(said: Collection[str], right: Collection[str]) -> float:
    """Jaccard's index."""
    either = {*said, *right}
    return len(set(said) & set(right)) / len(either) if either else 1.0
