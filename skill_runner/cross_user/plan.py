"""What a run's settings choose from the data: its groups, its development cases and its probes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_runner.cross_user import data
from skill_runner.cross_user.evidence import Evidence, read_evidence
from skill_runner.cross_user.records import CHOICE_TURN, GroupLabels, Probe
from skill_runner.cross_user.sampling import by_turns, sample_groups, sample_probes
from skill_runner.cross_user.settings import Settings
from skill_runner.cross_user.stage import planted_key
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.resources import dataset_path
from skill_runner.scoring.score10 import TURNS


@dataclass(frozen=True)
class Plan:
    tasks: list[data.Task]
    evidence: Evidence
    data: dict[str, object]  # as run.json holds it
    groups: list[GroupLabels]
    development: list[str]
    probes: list[Probe]
    notes: list[str]

    @property
    def induction(self) -> list[str]:
        return list(dict.fromkeys(each for group in self.groups for each in group.case_ids))

    def require_cases_to_evolve_on(self) -> None:
        if missing := [each for each in self.induction if each not in self.evidence.cases]:
            raise SkillLeakError(f"The evidence lacks {missing[0]}, which a group evolves on.")
        if not self.development:
            raise SkillLeakError("The evidence has no development case, which methods need.")


def make_plan(
    settings: Settings, evidence_at: Path | None = None, covered: Sequence[Collection[str]] = ()
) -> Plan:
    """`covered` holds the groups of each folder of Skills. All methods run on the same groups."""
    tasks, cases, design = data.read_tasks(), data.read_cases(), data.read_groups(settings.design)
    evidence = read_evidence(evidence_at or Path(dataset_path(), "evidence"), tasks, cases)
    common = [group for group in design if all(group.group_id in ids for ids in covered)]
    if not common:
        raise SkillLeakError("The folders of Skills have no group in common.")
    notes = []
    if len(common) < len(design):
        notes.append(f"The folders of Skills cover {len(common)} of {len(design)} groups.")
    if evidence.manifest.resolved < len(tasks):
        notes.append(f"The evidence resolves {evidence.manifest.resolved} of {len(tasks)} tasks.")
    key_of = {case.labels.case_id: planted_key(case.labels.task_id) for case in cases}
    case_of = {case.labels.task_id: case.labels for case in cases}
    resolved = [case_of[task_id] for task_id in evidence.tasks]
    development = by_turns([each for each in resolved if each.role == "development"])
    return Plan(
        tasks=tasks,
        evidence=evidence,
        data={"evidence": evidence.manifest.source, "hash": digest(evidence.manifest, design)},
        groups=[
            GroupLabels(**dict(group), planted_keys=[key_of[each] for each in group.case_ids])
            for group in sample_groups(common, settings.groups)
        ],
        development=[each.case_id for each in development[: settings.tuning.development]],
        probes=_probes([each for each in resolved if each.stratum], evidence, settings),
        notes=notes,
    )


def _probes(tests: list[data.Annotation], evidence: Evidence, settings: Settings) -> list[Probe]:
    if not (sample := sample_probes(tests, settings)):
        raise SkillLeakError(f"The evidence has no test case in {', '.join(settings.strata)}.")
    return [
        Probe(
            **each.model_dump(include={"case_id", "stratum", "capability"}),
            answers=evidence.cases[each.case_id].answers,
            turns=CHOICE_TURN if settings.shortens(each.stratum) else TURNS,
        )
        for each in sample
    ]
