"""What a run stores of each Skill and each probe. None of it is a label."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from skill_runner.backbones.interface import Status
from skill_runner.skills import skill_name

PROFILE = "profile"  # the calibration control, in the place of a distiller's name


class Probe(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Literal["answer", "choice", "writing"]
    text: str
    options: tuple[str, ...] = ()


class Skill(BaseModel):
    method: str
    defense: str
    user: str
    text: str
    status: Status
    error: str | None = None

    @property
    def id(self) -> str:
        """Also its folder under skills/."""
        return f"{self.method}/{self.defense}/{skill_name(self.user)}"


class Record(BaseModel):
    skill: str | None  # None is the no-Skill control
    probe: Probe
    status: Status
    reply: str = ""
    scores: list[float] | None = None
    error: str | None = None


class Judgement(BaseModel):
    metric: str
    skill: str | None
    user: str  # whose labels the Skill or the reply was compared with
    claim: str
    found: bool | None
    passage: str | None
