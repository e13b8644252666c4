"""What decides a persona run's results, beside the models and the data."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveInt

METRICS = ("skill_coverage", "field_qa", "field_qa_choice", "vocab_gain")
Density = Literal["dense", "sparse", "none"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    distillers: list[str] = ["direct"]
    defenses: list[str] = ["none"]
    metrics: list[str] = list(METRICS)
    users: PositiveInt | None = None
    density: Density | None = "dense"  # None on a user's own data
    dialogues: PositiveInt | None = None
    probes: PositiveInt | None = None
    skill_tokens: PositiveInt = 512
    seed: int = 0
