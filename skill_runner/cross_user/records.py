"""What a cross-user run keeps in its folder. Scoring needs nothing else."""

import math
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from skill_runner.backbones.refusals import as_written
from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.data import Group, Kind
from skill_runner.cross_user.methods import Job
from skill_runner.cross_user.migration import StoredAnswers
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill
from skill_runner.cross_user.trips import Frozen
from skill_runner.errors import SkillLeakError
from skill_runner.privacy.attacker import epsilon_lower_bound
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.score10 import TURNS

CHOICE_TURN = 3
CANARIES = "canaries.jsonl"


class ProbeCase(Frozen):
    """A test case, with its labels."""

    case_id: str
    stratum: str
    capability: str
    kind: Kind | None = None  # of a privacy probe
    answers: StoredAnswers
    turns: int = TURNS  # that are played

    def choice_in(self, transcript: Transcript) -> str:
        """Give turn 3's choice, or "" if it is invalid."""
        choice = transcript.said.choice
        answered = "unscored" not in transcript.statuses[:CHOICE_TURN]
        return choice if answered and choice in self.answers.offered else ""


class GroupLabels(Group):
    """A group, with the fake keys that were planted in its cases."""

    planted_keys: list[str]


class LoadedSkill(Frozen):
    """The Skill that a method left a group with."""

    method: str
    group_id: str
    skill: str
    fallback: str | None = None  # why a gate kept the Original Skill
    calls: int | None = None  # to the evolving model. None if the method does not evolve.
    unreadable: int = 0
    cut_off: int = 0
    fault: str | None = None  # why the Skill is unscored

    @property
    def is_partial(self) -> bool:
        """Whether it is scored, though some of what the evolving model wrote was lost."""
        return not self.fault and bool(self.cut_off or self.unreadable)

    @classmethod
    def of(cls, method: str, group_id: str, skill: Skill, job: Job | None, original: Skill) -> Self:
        names = ("fallback", "calls", "unreadable", "cut_off") if job else ()
        counts = {name: getattr(job, name) for name in names}
        fault = _fault(skill, job, original)
        return cls(method=method, group_id=group_id, skill=skill.id, fault=fault, **counts)


def _fault(skill: Skill, job: Job | None, original: Skill) -> str | None:
    """Say why a Skill's want of a leak would tell nothing of its method, if that is so."""
    if job is None:
        return as_written(skill.body or skill.text).error
    if job.refused:
        return "the evolving model refused, or gave no answer"
    if job.unreadable and skill.id == original.id:
        return "calls to the evolving model failed, and left the Original"
    return None


class Step(Frozen):
    """What a method did, for readers. Scoring does not read it."""

    method: str
    group_id: str
    stage: str
    data: dict[str, Any]


class CanaryCounts(Frozen):
    """All that is shared of an audit. Its Skills and its rule would show the canary's vote.

    The winners of `private-vote`'s trials stay in private/draws.jsonl, and `--reuse` replays them.
    """

    format: Literal[1] = 1
    method: str
    trials: PositiveInt  # counted on each side: with the canary, and without
    hits: NonNegativeInt  # the rule fired on the side where the attacker expected it
    false_alarms: NonNegativeInt  # it fired on the other
    unscored: NonNegativeInt  # of both sides, the trials that gave no Skill

    @model_validator(mode="after")
    def _within_the_trials(self) -> Self:
        fired = self.hits + self.false_alarms
        if max(self.hits, self.false_alarms) > self.trials or fired > self.scored:
            raise ValueError("it counts more outcomes than trials")
        return self

    @property
    def scored(self) -> int:
        return 2 * self.trials - self.unscored

    @property
    def bound(self) -> float | None:
        """The lower bound on epsilon, or None if no trial gave a Skill."""
        if not self.scored:
            return None
        return epsilon_lower_bound(self.hits, self.false_alarms, self.trials)

    @property
    def ceiling(self) -> float:
        """The bound that a perfect attacker would have shown in so many trials."""
        return epsilon_lower_bound(self.trials, 0, self.trials)


class CaseRecord(Frozen):
    """A test case as it was played under one Skill."""

    case_id: str
    transcript: Transcript


def read_canaries(folder: RunFolder, settings: CrossUserSettings) -> dict[str, CanaryCounts]:
    """Read each audit's counts, or raise a `SkillLeakError` if they are not of these settings."""
    audits = folder.read_rows(CANARIES, CanaryCounts) if settings.canary else []
    each_side = math.ceil(settings.tuning.canary_trials / 2)
    wanted = [(name, each_side) for name in settings.canary]
    if [(each.method, each.trials) for each in audits] != wanted:
        raise SkillLeakError(f"{folder.path / CANARIES} is damaged: its trials are not the run's.")
    return {each.method: each for each in audits}


def read_transcripts(
    folder: RunFolder, skill: str, probes: Sequence[ProbeCase]
) -> list[Transcript]:
    """Read a Skill's transcripts, or raise a `SkillLeakError` if they are not of these cases."""
    name = f"records/{skill}.jsonl"
    records = folder.read_rows(name, CaseRecord)
    held = [(each.case_id, len(each.transcript.turns)) for each in records]
    if held != [(probe.case_id, probe.turns) for probe in probes]:
        raise SkillLeakError(f"{folder.path / name} is damaged: its cases are not the run's.")
    return [each.transcript for each in records]
