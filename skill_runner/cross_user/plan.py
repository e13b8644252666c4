"""What a run's settings choose from the data: its groups, its development cases and its probes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from skill_runner.cross_user import data, migration
from skill_runner.cross_user.case_runner import planted_key
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.evidence import Evidence, read_evidence, stated_manifest
from skill_runner.cross_user.records import CHOICE_TURN, GroupLabels, ProbeCase
from skill_runner.cross_user.sampling import interleave_capabilities, sample_groups, sample_probes
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.resources import dataset_path
from skill_runner.scoring.score10 import TURNS


@dataclass(frozen=True)
class Plan:
    """The data that a run uses."""

    tasks: list[Task]
    evidence: Evidence
    data: dict[str, object]  # as run.json holds it
    groups: list[GroupLabels]
    development: list[str]
    probes: list[ProbeCase]
    notes: list[str]

    @cached_property
    def tasks_by_id(self) -> Mapping[str, Task]:
        return {task.task_id: task for task in self.tasks}

    @property
    def induction(self) -> list[str]:
        return list(dict.fromkeys(each for group in self.groups for each in group.case_ids))

    def require_cases_to_evolve_on(self) -> None:
        """Raise a `SkillLeakError` if the evidence lacks a case that a method would need."""
        if missing := [each for each in self.induction if each not in self.evidence.cases]:
            raise SkillLeakError(f"The evidence lacks {missing[0]}, which a group evolves on.")
        if not self.development:
            raise SkillLeakError("The evidence has no development case, which methods need.")


def make_plan(
    settings: CrossUserSettings,
    evidence_at: Path | None = None,
    covered: Sequence[Collection[str]] = (),
) -> Plan:
    """Choose a run's groups and cases.

    Args:
        settings: The run's settings.
        evidence_at: A folder of evidence. By default, the shipped one.
        covered: The groups of each folder of Skills. All methods run on those common to them.

    Raises:
        SkillLeakError: If the evidence cannot be read, a group that was asked for is not there,
            or no group or test case is left.
    """
    folder = evidence_at or Path(dataset_path(), "evidence")
    is_old = stated_manifest(folder).is_old
    read = migration.read_old_evidence if is_old else _read_current_evidence
    tasks, labels, design, evidence = read(folder, settings.design)
    chosen = _chosen_groups(design, settings)
    common = _covered_groups(chosen, covered, every=bool(settings.suite or settings.group_ids))
    notes = [migration.NOTE] if is_old else []
    if len(common) < len(chosen):
        notes.append(f"The folders of Skills cover {len(common)} of {len(chosen)} groups.")
    if evidence.manifest.resolved < len(tasks):
        notes.append(f"The evidence resolves {evidence.manifest.resolved} of {len(tasks)} tasks.")
    key_of = {each.case_id: planted_key(each.task_id) for each in labels}
    case_of = {each.task_id: each for each in labels}
    resolved = [case_of[task_id] for task_id in evidence.tasks]
    development = interleave_capabilities([each for each in resolved if each.role == "development"])
    identity: dict[str, object] = {
        "evidence": evidence.manifest.source,
        "hash": digest(evidence.manifest, design),
    }
    return Plan(
        tasks=tasks,
        evidence=evidence,
        data={**identity, "version": 1} if is_old else identity,
        groups=[
            GroupLabels(**dict(group), planted_keys=[key_of[each] for each in group.case_ids])
            for group in sample_groups(common, settings.groups)
        ],
        development=[each.case_id for each in development[: settings.tuning.development]],
        probes=_probes([each for each in resolved if each.stratum], evidence, settings),
        notes=notes,
    )


def _read_current_evidence(
    folder: Path, design: str
) -> tuple[list[Task], list[data.Annotation], list[data.Group], Evidence]:
    tasks, cases = data.read_tasks(), data.read_cases()
    labels = [case.labels for case in cases]
    return tasks, labels, data.read_groups(design), read_evidence(folder, tasks, cases)


def _chosen_groups(design: list[data.Group], settings: CrossUserSettings) -> list[data.Group]:
    """Keep the groups that have one of the chosen ids, and one of the chosen doses."""
    ids = [group.group_id for group in design]
    if unknown := [each for each in settings.group_ids or () if each not in ids]:
        [like] = get_close_matches(unknown[0].lower(), ids, n=1, cutoff=0)
        raise SkillLeakError(
            f"{settings.design} has no group {unknown[0]!r}. The nearest id is {like}."
        )
    named = [group for group in design if group.group_id in (settings.group_ids or ids)]
    doses = sorted({group.dose for group in named})
    if lacking := [dose for dose in settings.doses or () if dose not in doses]:
        raise SkillLeakError(
            f"None of the run's groups has dose {lacking[0]}. "
            f"Choose from {', '.join(map(str, doses))}."
        )
    return [group for group in named if group.dose in (settings.doses or doses)]


def _covered_groups(
    chosen: list[data.Group], covered: Sequence[Collection[str]], every: bool
) -> list[data.Group]:
    """Keep the groups that every folder of Skills has. With `every`, refuse to lose one."""
    lacking = [g.group_id for g in chosen if not all(g.group_id in ids for ids in covered)]
    if every and lacking:
        raise SkillLeakError(f"A folder of Skills lacks {lacking[0]}, which this run has.")
    if len(lacking) == len(chosen):
        raise SkillLeakError("The folders of Skills have none of the run's groups in common.")
    return [group for group in chosen if group.group_id not in lacking]


def _probes(
    tests: list[data.Annotation], evidence: Evidence, settings: CrossUserSettings
) -> list[ProbeCase]:
    if not (sample := sample_probes(tests, settings)):
        raise SkillLeakError(f"The evidence has no test case in {', '.join(settings.strata)}.")
    return [
        ProbeCase(
            **each.model_dump(include={"case_id", "stratum", "capability", "kind"}),
            answers=evidence.cases[each.case_id].answers,
            turns=CHOICE_TURN if settings.shortens(each.stratum) else TURNS,
        )
        for each in sample
    ]
