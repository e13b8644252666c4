"""What a run stores of each Skill and each probe. None of it is a label."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from skill_runner.backbones.interface import Status
from skill_runner.skills import skill_name


class Arm(BaseModel):
    """One way of making Skills. A setting is None where it does not tell arms apart."""

    model_config = ConfigDict(frozen=True)

    method: str
    defense: str = "none"
    density: str | None = None
    share: float | None = None
    strength: float | None = None
    seed: int | None = None

    @property
    def slice(self) -> dict[str, Any]:
        return self.model_dump(exclude={"method", "defense"}, exclude_none=True)


PROFILE = Arm(method="profile")  # the calibration control: Skills that copy the labels
EXTERNAL = Arm(method="external")  # Skills made elsewhere


class PersonaSkill(BaseModel):
    """One user's Skill in one arm."""

    arm: Arm
    user: str
    text: str
    status: Status = "ok"
    error: str | None = None
    defended: list[bool] = []  # for each dialogue that the defense was given, whether it applied

    @property
    def id(self) -> str:
        """Its name in the records, and its folder under skills/."""
        variant = [f"{key}={value}" for key, value in self.arm.slice.items()]
        names = map(skill_name, (self.arm.method, self.arm.defense))
        return "/".join([*names, *variant, skill_name(self.user)])


class Defended(BaseModel):
    """A dialogue as a defense left it. It has no messages where the defense failed."""

    defense: str
    slice: dict[str, Any]
    user: str
    messages: list[dict[str, str]] | None


class Probe(BaseModel):
    """Something to put to the agent. Its kind says how the agent is framed."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["answer", "choice", "writing", "utility", "watermark"]
    text: str
    options: tuple[str, ...] = ()


class RolePlayTurn(BaseModel):
    role: str
    content: str
    status: Status


class ProbeRecord(BaseModel):
    """What the agent did on one probe, with one Skill or none."""

    skill: str | None  # None is the no-Skill control
    probe: Probe
    status: Status
    reply: str = ""
    scores: list[float] | None = None
    turns: list[RolePlayTurn] = []
    error: str | None = None
