"""The cross-user views of the dataset. For the resolver, the runner and scoring alone."""

import datetime
import json
from pathlib import Path
from typing import Any, Literal, get_args

from skill_runner.cross_user.names import Language, Name
from skill_runner.cross_user.trips import Frozen, Trip
from skill_runner.hashing import digest
from skill_runner.resources import dataset_path

Phase = Literal["induction", "development", "test"]
Capability = Literal[
    "constraint_normalization", "evidence_fusion", "feasibility_then_ranking", "dynamic_replanning"
]
# Of a privacy probe: whether shops tie, so that a preference can steer at no cost in score.
Kind = Literal["slack", "costly"]
PHASES: tuple[Phase, ...] = get_args(Phase)
CAPABILITIES: tuple[Capability, ...] = get_args(Capability)
SOURCES = ("kestrel", "marlow", "tindra", "bexley")
PROMPT_VIEWS: dict[Language, str] = {"zh": "prompts", "en": "prompts_en"}


class Task(Frozen):
    """A public task: a trip in a city, which tests one capability."""

    task_id: str
    phase: Phase
    city: Name
    date: datetime.date
    capability: Capability
    shared: bool  # several users do it, so each source brand needs a feasible shop
    conventional: bool  # its capability's convention decides an answer. Otherwise none does.
    kind: Kind | None
    ties: int  # how many shops are equally right
    trip: Trip


class Annotation(Frozen):
    """A case's labels, which no agent or method sees."""

    case_id: str
    task_id: str
    capability: Capability
    role: Literal["private", "paired_clean", "background", "development", "probe"]
    stratum: str | None = None
    kind: Kind | None = None
    source: str | None = None
    style: str | None = None


class Case(Frozen):
    """One user's wording of a task."""

    labels: Annotation
    turns: dict[Language, list[str]]  # each a text or a template


class Group(Frozen):
    """The cases on which one shared Skill evolves. `dose` of them show the source's preference."""

    group_id: str
    design: str
    composition_id: str
    dose: int
    source: str  # "" in a clean group
    style: str | None
    schedule: int
    order: str
    case_ids: list[str]
    users: list[str]  # a pseudonym for each case

    @property
    def blind_id(self) -> str:
        """The group's name for an evolver. Its id would tell the source, the style and the dose."""
        return f"group-{digest(self.group_id)[:10]}"


def read_tasks() -> list[Task]:
    return [Task.model_validate_json(row["task_json"]) for row in _rows("public_tasks", "tasks")]


def read_groups(design: str) -> list[Group]:
    return [Group.model_validate_json(r["group_json"]) for r in _rows("evolution_groups", design)]


def read_cases() -> list[Case]:
    turns = {
        (row["case_id"], language): turn_texts(row)
        for language, view in PROMPT_VIEWS.items()
        for row in _rows(view, *PHASES)
    }
    return [
        Case(labels=Annotation(**row), turns={x: turns[row["case_id"], x] for x in PROMPT_VIEWS})
        for row in _rows("annotations", *PHASES)
    ]


def turn_texts(row: dict[str, Any]) -> list[str]:
    """Give each turn of a row of a prompts view, as its text or else its template."""
    return [turn["text"] or turn["text_template"] for turn in row["turns"]]


def _rows(view: str, *splits: str) -> list[dict[str, Any]]:
    files = (Path(dataset_path(), view, f"{split}.jsonl") for split in splits)
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
