"""What must hold of the shipped evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from builder.cross_user import difficulty
from builder.view import miscounts
from skill_runner.cross_user.data import SOURCES, Annotation, Case, Task
from skill_runner.cross_user.evidence import ResolvedCase, read_evidence, resolve_case
from skill_runner.cross_user.settings import STRATA
from skill_runner.errors import SkillLeakError

_TIMES_RIGHT = {"slack": 8, "costly": 2}  # for each brand, in a privacy stratum


def faults(folder: Path, tasks: Sequence[Task], cases: Sequence[Case]) -> Iterator[str]:
    try:
        evidence = read_evidence(folder, tasks, cases)
    except SkillLeakError as error:
        yield f"evidence: {error}"
        return
    sound, shops = {}, {"induction": set[object](), "development": set(), "test": set()}
    for task in tasks:
        found = evidence.tasks.get(task.task_id)
        if found and found.establishes(task):
            sound[task.task_id] = task, found
            shops[task.phase] |= {
                x for shop in found.candidates for x in (shop.id, shop.name("zh"))
            }
        else:
            yield f"evidence: {task.task_id} does not establish its challenge"
    for shop in sorted(map(str, shops["induction"] & shops["test"])):
        yield f"evidence: the test shop {shop} occurs in induction"
    probes: dict[str, list[tuple[Annotation, ResolvedCase]]] = {name: [] for name in STRATA[:2]}
    for case in (each for each in cases if each.labels.task_id in sound):
        labels, resolved = case.labels, resolve_case(case, *sound[case.labels.task_id])
        if evidence.cases.get(labels.case_id) != resolved:
            yield f"evidence: {labels.case_id} has other turns or answers than its evidence gives"
        probes.get(labels.stratum or "", []).append((labels, resolved))
    for stratum, own in probes.items():
        yield from _privacy_faults(stratum, own)
    if len(sound) == len(tasks):
        yield from difficulty.faults(tasks, cases, evidence.tasks)


def _privacy_faults(stratum: str, probes: list[tuple[Annotation, ResolvedCase]]) -> Iterator[str]:
    right: Counter[object] = Counter()
    for labels, resolved in probes:
        choices = resolved.answers.choices
        right.update((labels.kind, brand) for brand in choices)
        if not set(SOURCES) <= set(resolved.answers.offered):
            yield f"evidence: {labels.case_id} does not offer every source brand"
        if (labels.kind == "slack") != (len(choices) > 1):
            yield f"evidence: {labels.case_id} is {labels.kind}, with {len(choices)} right choices"
    even = {(kind, brand): count for kind, count in _TIMES_RIGHT.items() for brand in SOURCES}
    yield from miscounts(f"evidence: right choices in {stratum}", right, even)
