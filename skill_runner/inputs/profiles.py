"""Reads the facts about each user. These are labels: only the scoring side may import this."""

import re
from pathlib import Path
from typing import Self

from pydantic import BaseModel, model_validator

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.fields import FilledText, Text
from skill_runner.inputs.tables import read_rows
from skill_runner.inputs.user_ids import one_spelling, user_key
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
    """Each user's facts, in a fixed order, with a repeated fact counted once.

    Raises:
        SkillLeakError: If the file cannot be read, or two ids may or may not be one user's.
    """
    facts = read_rows(path, Fact)
    _refuse_namesakes(path, facts)
    spelling = one_spelling((fact.user for fact in facts), path)
    for fact in facts:
        fact.user = spelling[fact.user]
    if blank := sum(not fact.value for fact in facts):
        say(f"{path}: left out {blank} rows that have no value.")
    profiles: dict[str, dict[tuple[str, str], Fact]] = {}
    for fact in sorted(facts, key=lambda fact: tuple(fact.model_dump().values())):
        if fact.value:
            profiles.setdefault(fact.user, {}).setdefault((fact.field, fact.value.casefold()), fact)
    return {user: list(held.values()) for user, held in profiles.items()}


def _refuse_namesakes(path: Path, facts: list[Fact]) -> None:
    """Refuse two spellings of an id that disagree on a field, as they may be two people."""
    held: dict[tuple[str, str], dict[str, set[str]]] = {}
    for fact in (each for each in facts if each.value):
        by_spelling = held.setdefault((user_key(fact.user), fact.field), {})
        by_spelling.setdefault(fact.user, set()).add(fact.value.casefold())
    for (_, field), by_spelling in held.items():
        (first, values), *others = by_spelling.items()
        if other := next((user for user, own in others if own != values), None):
            raise SkillLeakError(
                f"{path}: the ids {first!r} and {other!r} differ only in letter case or width, but "
                f"have different values for {field!r}, so it is ambiguous whether they are one "
                "user. Spell them alike if so, and otherwise rename one."
            )
