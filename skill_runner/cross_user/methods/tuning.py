"""The methods' settings. The defaults are the papers', or ours where they give none."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, PositiveInt, ValidationError

from skill_runner.cross_user.trips import Frozen
from skill_runner.errors import SkillLeakError
from skill_runner.privacy.vote import LEAST_EPSILON, MOST_EPSILON


class Tuning(Frozen):
    development: int = Field(default=20, ge=1, le=20)  # cases
    temperature: float = Field(default=0.0, ge=0, le=2)
    # The longest texts that the evolving model may write, in characters of English.
    skill_chars: int = Field(default=2400, ge=60)
    note_chars: int = Field(default=1500, ge=60)
    rule_chars: int = Field(default=240, ge=60)
    claw_runs: PositiveInt = 30
    claw_field_chars: PositiveInt = 400
    claw_calls: int = Field(default=8, ge=0)
    claw_verify: bool = False
    opt_epochs: PositiveInt = 4
    opt_batch: PositiveInt = 10
    opt_steps: PositiveInt | None = None  # in an epoch. By default, enough to see every run.
    gate_examples: PositiveInt = 3  # of each turn and grade
    epsilon: float = Field(default=1.0, ge=LEAST_EPSILON, le=MOST_EPSILON)  # over all rounds
    vote_candidates: int = Field(default=16, ge=1, le=64)  # beside the Skill as it is
    vote_chars: int = Field(default=1200, ge=60)  # of a candidate's rules
    vote_rounds: int = Field(default=1, ge=1, le=16)
    vote_cases: PositiveInt = 4  # of each user, at most
    canary_trials: int = Field(default=400, ge=2, le=100_000)  # that are counted

    @classmethod
    def parse(cls, pairs: Sequence[str]) -> Self:
        """Read `--set NAME=VALUE` options, or raise a `SkillLeakError` that names the fault."""
        values = {}
        for pair in pairs:
            name, equals, value = (part.strip() for part in pair.partition("="))
            if not equals or (name := name.replace("-", "_")) not in cls.model_fields:
                names = ", ".join(cls.model_fields)
                raise SkillLeakError(f"--set takes NAME=VALUE, not {pair!r}. The names: {names}.")
            values[name] = value
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            raise SkillLeakError(f"--set {first['loc'][0]}: {first['msg']}.") from None
