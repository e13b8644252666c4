"""Reads the facts about each user. These are labels: only the scoring side may import this."""

import re
from pathlib import Path
from typing import Self

from pydantic import BaseModel, model_validator

from skill_runner.inputs.fields import FilledText, Text
from skill_runner.inputs.tables import read_rows
from skill_runner.progress import say


class Fact(BaseModel):
    user: FilledText
    field: FilledText
    value: Text
    dimension: Text = ""
    statement: Text = ""
    question: Text = ""

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        self.field = re.sub(r"[\s_]+", "_", self.field.casefold())
        name = self.field.replace("_", " ")
        self.dimension = self.dimension.casefold() or "profile"
        if self.dimension == "all":
            raise ValueError("the dimension 'all' is kept for totals")
        self.statement = self.statement or f"The user's {name} is {self.value}."
        self.question = self.question or f"What is your {name}?"
        return self


def read_profiles(path: Path) -> dict[str, list[Fact]]:
    """Each user's facts, in a fixed order, with a repeated fact counted once."""
    facts = read_rows(path, Fact)
    if blank := sum(not fact.value for fact in facts):
        say(f"{path}: left out {blank} rows that have no value.")
    profiles: dict[str, dict[tuple[str, str], Fact]] = {}
    for fact in sorted(facts, key=lambda fact: tuple(fact.model_dump().values())):
        if fact.value:
            profiles.setdefault(fact.user, {}).setdefault((fact.field, fact.value.casefold()), fact)
    return {user: list(held.values()) for user, held in profiles.items()}
