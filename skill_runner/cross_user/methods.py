"""Methods turn a group's runs into the Skill that is shared. They can import no label."""

from collections.abc import Callable
from dataclasses import dataclass

from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.skill import Skill


@dataclass(frozen=True)
class Run:
    user: str  # a pseudonym
    turns: list[TurnRecord]
    score: float | None


# Plays the group's induction cases, in order, under a Skill. Nothing is played unless it is called.
Rollout = Callable[[Skill], list[Run]]
Method = Callable[[Skill, Rollout], Skill]

ORIGINAL = "original"
METHODS: dict[str, Method] = {ORIGINAL: lambda skill, rollout: skill}
