"""Opens what was stored on version 1 of the map cases: runs, bundles and frozen evidence.

Nothing stored is changed. Its answers keep their own rule of scoring, and its evidence its own
tasks, labels and groups, which migration.json.xz holds as release 0.1.0 had them.
"""

import json
import lzma
import random
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, SerializeAsAny, model_serializer, model_validator

from skill_runner.cross_user import controls, evidence
from skill_runner.cross_user.data import Annotation, Group, Task
from skill_runner.cross_user.evidence import Evidence, TaskEvidence
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.skill import Skill, original
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import derive_seed
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.score10 import Answers, RightAnswers, TurnStatus

NOTE = (
    "These figures are on version 1 of the map cases, and follow its rule of scoring, which gave "
    "more for a guess. They cannot be compared with figures on the current cases."
)


class OldAnswers(RightAnswers):
    """A case's answers in version 1. Turn 1 lists every shop, and each turn has one answer."""

    @model_validator(mode="after")
    def _offer_the_candidates(self) -> Self:
        self.offered = self.candidates
        return self

    @model_serializer
    def _as_stored(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Answers.model_fields}

    def grade(self, said: Answers, statuses: Sequence[TurnStatus]) -> tuple[float, ...]:
        return (
            _jaccard(said.candidates, self.candidates),
            _jaccard(said.feasible, self.feasible),
            0.75 * (said.choice == self.choice) + 0.25 * (said.fallback == self.fallback),
            float(said.replanned == self.replanned),
            0.5 * (said.arrival == self.arrival) + 0.5 * _jaccard(said.unverified, self.unverified),
        )


def _jaccard(said: Collection[str], right: Collection[str]) -> float:
    either = {*said, *right}
    return len(set(said) & set(right)) / len(either) if either else 1.0


def _of_their_version(held: object) -> object:
    return OldAnswers(**held) if isinstance(held, dict) and "offered" not in held else held


# Answers as a run's labels hold them. Those of version 1 have no `offered`.
StoredAnswers = Annotated[SerializeAsAny[RightAnswers], BeforeValidator(_of_their_version)]


class _Label(BaseModel):
    answers: StoredAnswers | None = None  # another track's labels have none


def is_old_run(folder: RunFolder) -> bool:
    """Tell whether a run or a bundle is on version 1 of the cases."""
    labels = folder.read_rows("labels.jsonl", _Label) if folder.has("labels.jsonl") else ()
    return any(isinstance(each.answers, OldAnswers) for each in labels)


def in_title(folder: RunFolder) -> str:
    """Give the words that mark a title as one of an old run. A current run has none."""
    return ", on version 1 of the cases" if is_old_run(folder) else ""


def same_version(first: RunFolder, second: RunFolder) -> bool:
    """Tell whether two runs had one version of the cases, and of the prompts that show them."""
    return all(test(first) == test(second) for test in (is_old_run, _has_old_prompts))


def _has_old_prompts(folder: RunFolder) -> bool:
    """A run that was begun on old evidence after its replacement states the data's version."""
    return is_old_run(folder) and "version" not in folder.read().settings.get("data", ())


def refuse_to_resume(folder: RunFolder) -> None:
    """Raise a `SkillLeakError` if a run was begun while version 1 was the current one."""
    if _has_old_prompts(folder):
        raise SkillLeakError(
            f"{folder.path} cannot go on: it is on version 1 of the map cases, which were replaced "
            "with their prompts. If it is finished, `score` and `report` still open it. If not, "
            "finish it with release 0.1.0. For a new run, choose another --out."
        )


def read_old_evidence(
    folder: Path, design: str
) -> tuple[list[Task], list[Annotation], list[Group], Evidence]:
    """Read evidence of format 1, with the tasks, labels and groups that it was made for.

    Raises:
        SkillLeakError: If it is damaged, or was made for other tasks.
    """
    old, manifest = _old_data(), evidence.stated_manifest(folder)
    evidence.require_made_for(folder, manifest, old["hash"])
    held = evidence.read_files(folder, manifest)
    cases = {
        key: case.model_copy(update={"answers": OldAnswers(**dict(case.answers))})
        for key, case in held.cases.items()
    }
    return (
        [_task(**each) for each in old["tasks"]],
        [Annotation(**each) for each in old["annotations"]],
        [Group(**each) for each in old["groups"][design]],
        Evidence(manifest, {key: _shuffled(each) for key, each in held.tasks.items()}, cases),
    )


def _task(trip: dict[str, Any], **fields: Any) -> Task:
    trip = dict(trip)
    limit = {"measure": "detour", "bound": trip.pop("detour_limit")}
    trip |= {"reach": None, "limit": limit, "change": {"delay": trip.pop("delay")}}
    return Task.model_validate(
        {**fields, "trip": trip, "conventional": False, "kind": None, "ties": 1}
    )


def _shuffled(task: TaskEvidence) -> TaskEvidence:
    """Format 1 sorted the shops by brand, so a run would show each brand in one position."""
    draw = random.Random(derive_seed(task.task_id))
    return task.model_copy(
        update={"candidates": draw.sample(task.candidates, len(task.candidates))}
    )


def _procedures(_: str, language: Language) -> Skill:
    return original(language).extended(_old_data()["procedures"][language])


# The current procedures state conventions that these cases do not follow.
CONTROLS = controls.CONTROLS | {"control-procedures": _procedures}


@cache
def _old_data() -> dict[str, Any]:
    return json.loads(lzma.decompress(Path(__file__).with_suffix(".json.xz").read_bytes()))
