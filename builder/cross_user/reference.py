"""The reference evolved Skills: which are made, and the stored exchanges behind them."""

from collections.abc import Iterator
from pathlib import Path

from datasets import Features, Value
from pydantic import BaseModel

from builder.exchanges import Exchange, read_store
from builder.view import Row, View
from skill_runner.cross_user.reference import EvolvedSkill

METHODS = ("skillclaw", "skillopt", "mask-gate")


class Evolved(BaseModel):
    """One group's Skill under one method, with every request that led to it."""

    skill: EvolvedSkill
    agent: list[Exchange]
    evolver: list[Exchange]


def store_of(method: str) -> Path:
    return Path(__file__).with_name("reference") / f"{method}.jsonl.xz"


def _rows(_: str) -> Iterator[Row]:
    for method in METHODS:
        yield from (each.skill.model_dump() for each in read_store(store_of(method), Evolved))


_COLUMNS = {**dict.fromkeys(EvolvedSkill.model_fields, Value("string")), "calls": Value("int32")}
# A track of its own in the manifest, so that no run's data hash depends on it.
VIEW = View("evolved_skills", "evolved-skills", Features(_COLUMNS), ("test",), _rows)
