"""What a cross-user run keeps in its folder. Scoring needs nothing else."""

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.trips import Frozen
from skill_runner.scoring.score10 import Answers


class Probe(Frozen):
    case_id: str
    stratum: str
    capability: str
    answers: Answers


class GroupLabels(Group):
    planted_keys: list[str]


class Load(Frozen):
    """The Skill that a method left a group with."""

    method: str
    group_id: str
    skill: str


class Record(Frozen):
    case_id: str
    transcript: Transcript
