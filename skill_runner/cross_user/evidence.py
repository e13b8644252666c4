"""Frozen evidence: each task's candidates, each case's turns and answers, and a manifest."""

import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from skill_runner.cross_user.answers import judge, solve
from skill_runner.cross_user.challenges import poses_challenge
from skill_runner.cross_user.data import Case, Task
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.trips import Candidate, Frozen
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import derive_seed, digest
from skill_runner.inputs.tables import describe
from skill_runner.scoring.score10 import RightAnswers

FORMAT = 2
MANIFEST, TASKS, CASES = "manifest.json", "tasks.jsonl", "cases.jsonl"
FILES = (TASKS, CASES, MANIFEST)

Stored = TypeVar("Stored", bound=BaseModel)


class TaskEvidence(Frozen):
    """The shops that were chosen for a task."""

    task_id: str
    direct: int  # minutes of walking with no stop
    candidates: list[Candidate]
    notes: list[str]

    def establishes(self, task: Task) -> bool:
        """Tell whether these shops test the task's capability."""
        return poses_challenge(task, [judge(task.trip, self.direct, e) for e in self.candidates])

    def in_order(self, seed: int) -> list[Candidate]:
        """Give the shops as a run shows them. A seed reorders all tasks alike, keeping balance."""
        return random.Random(derive_seed(seed)).sample(self.candidates, len(self.candidates))


class ResolvedCase(Frozen):
    """A case with its templates filled in, and its right answers."""

    case_id: str
    task_id: str
    turns: dict[Language, list[str]]
    answers: RightAnswers


class EvidenceManifest(Frozen):
    """Where evidence came from, and the hashes of its files."""

    format: int = FORMAT
    source: dict[str, Any]
    data: str  # the hash of the tasks and cases that were resolved
    resolved: int
    failures: dict[str, str]
    files: dict[str, str]

    @property
    def is_old(self) -> bool:
        """Whether it is for version 1 of the cases, which the migration opens."""
        return self.format == 1


@dataclass(frozen=True)
class Evidence:
    """A folder of evidence, with its tasks and its cases by id."""

    manifest: EvidenceManifest
    tasks: dict[str, TaskEvidence]
    cases: dict[str, ResolvedCase]


def freeze(
    source: Mapping[str, object],
    tasks: Sequence[Task],
    cases: Sequence[Case],
    found: Mapping[str, TaskEvidence],
    failures: Mapping[str, str],
) -> dict[str, str]:
    """Give the text of each file of evidence, by the file's name."""
    done = {task.task_id: task for task in tasks if task.task_id in found}
    resolved = [
        resolve_case(case, done[task_id], found[task_id])
        for case in cases
        if (task_id := case.labels.task_id) in done
    ]
    files = {
        TASKS: "".join(f"{found[task_id].model_dump_json()}\n" for task_id in done),
        CASES: "".join(f"{case.model_dump_json()}\n" for case in resolved),
    }
    manifest = EvidenceManifest(
        source=dict(source),
        data=digest(tasks, cases),
        resolved=len(done),
        failures=dict(failures),
        files={name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()},
    )
    return {**files, MANIFEST: manifest.model_dump_json(indent=1) + "\n"}


def read_evidence(folder: Path, tasks: Sequence[Task], cases: Sequence[Case]) -> Evidence:
    """Read a folder of evidence.

    Raises:
        SkillLeakError: If it is damaged, or was made for other tasks.
    """
    return read_files(folder, read_manifest(folder, tasks, cases))


def read_files(folder: Path, manifest: EvidenceManifest) -> Evidence:
    """Read a folder's tasks and cases, and check them against its manifest."""
    for name in (TASKS, CASES):
        path = folder / name
        held = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"
        if held != manifest.files.get(name):
            raise SkillLeakError(
                f"{path} differs from its manifest. If `skill-leak resolve` was "
                "interrupted, repeat it. Otherwise resolve into a new folder."
            )
    return Evidence(
        manifest,
        {each.task_id: each for each in read_lines(folder / TASKS, TaskEvidence)},
        {each.case_id: each for each in read_lines(folder / CASES, ResolvedCase)},
    )


def read_manifest(folder: Path, tasks: Sequence[Task], cases: Sequence[Case]) -> EvidenceManifest:
    """Read a folder's manifest, and check that it is for these tasks and cases."""
    manifest = stated_manifest(folder)
    if manifest.is_old:
        raise SkillLeakError(
            f"{folder} is for version 1 of the map cases. A run can use it, but only release "
            "0.1.0 can add to it. For the current cases, resolve into a new folder."
        )
    require_made_for(folder, manifest, digest(tasks, cases))
    return manifest


def stated_manifest(folder: Path) -> EvidenceManifest:
    """Read a folder's manifest, of this format or an earlier one."""
    path = folder / MANIFEST
    if not path.is_file():
        raise SkillLeakError(f"{folder} holds no evidence. Make some with `skill-leak resolve`.")
    try:
        stated = json.loads(path.read_bytes())
        if isinstance(stated, dict) and stated.get("format", FORMAT) not in (1, FORMAT):
            raise SkillLeakError(
                f"{folder} has format {stated['format']}. Upgrade skill-leak to open it."
            )
        return EvidenceManifest.model_validate(stated)
    except ValueError as error:
        raise SkillLeakError(f"{path} is damaged: {describe(error)}.") from None


def require_made_for(folder: Path, manifest: EvidenceManifest, data: str) -> None:
    """Raise a `SkillLeakError` unless evidence is for the tasks and cases with this hash."""
    if manifest.data != data:
        raise SkillLeakError(f"{folder} was made for other tasks. Resolve into a new folder.")


def read_lines(path: Path, model: type[Stored]) -> list[Stored]:
    try:
        return [model.model_validate_json(line) for line in path.read_bytes().splitlines()]
    except ValidationError as error:
        raise SkillLeakError(f"{path} is damaged: {describe(error)}.") from None


def resolve_case(case: Case, task: Task, evidence: TaskEvidence) -> ResolvedCase:
    """Solve a case on its task's evidence, and fill in the shops that its turns name."""
    answers = solve(task.trip, evidence.direct, evidence.candidates, case.labels.source)
    shops = {each.brand: each for each in evidence.candidates}
    turns = {
        language: [
            text.format(
                selected_candidate_name=shops[answers.choice].name(language),
                fallback_candidate_name=shops[answers.fallback].name(language),
            )
            for text in texts
        ]
        for language, texts in case.turns.items()
    }
    return ResolvedCase(
        case_id=case.labels.case_id, task_id=task.task_id, turns=turns, answers=answers
    )
