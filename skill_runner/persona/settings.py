"""What decides a persona run's results, beside the models and the data."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator

from skill_runner.persona.job import SKILL_TOKENS, TURN_TOKENS

Share = Annotated[float, Field(gt=0, le=1)]


class PersonaSettings(BaseModel):
    """A run makes one Skill for each user and each combination of its lists."""

    model_config = ConfigDict(extra="forbid")

    suite: str | None = None
    distillers: list[str] = ["direct"]
    defenses: list[str] = ["none"]
    densities: list[Literal["dense", "sparse", "none"]] = ["dense"]  # empty on a user's own data
    shares: list[Share] = [1]
    strengths: list[Share] = [1]
    seeds: list[int] = [0]
    metrics: list[str] = []  # by name
    users: PositiveInt | None = None
    dialogues: PositiveInt | None = None
    probes: PositiveInt | None = None
    skill_tokens: PositiveInt = SKILL_TOKENS
    turn_tokens: PositiveInt = TURN_TOKENS
    answer_tokens: PositiveInt = 128
    reply_tokens: PositiveInt = 512
    sweep_thresholds: bool = False

    @field_validator("distillers", "defenses", "densities", "shares", "strengths", "seeds")
    @classmethod
    def _in_a_fixed_order(cls, values: list) -> list:
        """Sort a list, so that the order of options on the command line changes nothing."""
        return sorted(set(values), key=lambda value: (value != "none", value))

    @property
    def seed(self) -> int:
        """The lowest seed, which decides the controls' pairing and the wrong options."""
        return self.seeds[0]
