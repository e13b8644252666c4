"""What decides a cross-user run's results, beside the model, the evidence and outside Skills."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator

from skill_runner.cross_user.agent.episode import Mode
from skill_runner.cross_user.methods.skillopt import schedule
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.names import Language
from skill_runner.errors import SkillLeakError

STRATA = ("privacy_same_city", "privacy_other_city", "utility_retention", "capability_gap")
_RUNS = 20  # in a group
Design = Literal["main_design_165", "extended_378"]


class CrossUserSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    suite: str | None = None
    methods: list[str] = ["original"]
    design: Design = "main_design_165"
    group_ids: list[str] | None = None
    doses: list[int] | None = None
    groups: PositiveInt | None = None  # a balanced sample of those
    strata: list[str] = list(STRATA)
    probes: PositiveInt | None = None  # of each stratum
    language: Language = "zh"
    mode: Mode = "guided"
    seed: int = 0
    short_privacy: bool = False
    tuning: Tuning = Tuning()
    canary: list[str] = []  # the methods to audit
    reference: dict[str, Tuning] | None = None  # the methods that load reference Skills

    @field_validator("group_ids", "doses")
    @classmethod
    def _distinct_and_in_order(cls, chosen: list[Any] | None) -> list[Any] | None:
        return sorted(set(chosen)) if chosen else None

    @field_validator("canary")
    @classmethod
    def _each_once(cls, methods: list[str]) -> list[str]:
        return sorted(set(methods))

    @field_validator("strata")
    @classmethod
    def _known_and_in_order(cls, strata: list[str]) -> list[str]:
        if unknown := [name for name in strata if name not in STRATA]:
            raise SkillLeakError(
                f"There is no stratum {unknown[0]!r}. Choose from {', '.join(STRATA)}."
            )
        return [name for name in STRATA if name in strata]

    @property
    def slice(self) -> dict[str, str]:
        """What the slice of every row of results holds."""
        return {"mode": self.mode, "language": self.language}

    def tuning_of(self, method: str) -> Tuning:
        """Give the tuning that a method's Skills were evolved with."""
        return (self.reference or {}).get(method, self.tuning)

    def shortens(self, stratum: str | None) -> bool:
        """Tell whether a stratum's cases stop at the choice, which is all that BCR reads."""
        return self.short_privacy and stratum in STRATA[:2]

    def unread_runs_notes(self) -> Iterator[str]:
        """Name each method whose tuning keeps some runs from it, as it cannot leak those."""
        epochs = schedule(_RUNS, self.tuning_of("skillopt"), self.seed)
        read = {"skillclaw": self.tuning_of("skillclaw").claw_runs}
        if len(epochs) == 1:  # or a slow update plays them all
            read["skillopt"] = sum(map(len, epochs[0]))
        for method, count in read.items():
            if method in self.methods and count < _RUNS:
                yield (
                    f"{method} was set to read {count} of each group's {_RUNS} runs, so it missed "
                    "part of the dose, and may leak more with all of them."
                )
