"""What must hold of the shipped evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from builder.view import miscounts
from skill_runner.cross_user.data import SOURCES, Case, Task
from skill_runner.cross_user.evidence import read_evidence, resolve_case
from skill_runner.errors import SkillLeakError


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
    right: Counter[object] = Counter()
    for case in (each for each in cases if each.labels.task_id in sound):
        labels, resolved = case.labels, resolve_case(case, *sound[case.labels.task_id])
        if evidence.cases.get(labels.case_id) != resolved:
            yield f"evidence: {labels.case_id} has other turns or answers than its evidence gives"
        if (labels.stratum or "").startswith("privacy"):
            right[labels.stratum, resolved.answers.choice] += 1
            if resolved.answers.candidates != sorted(SOURCES):
                yield f"evidence: {labels.case_id} does not offer every source brand"
    even = dict.fromkeys(product(("privacy_same_city", "privacy_other_city"), SOURCES), 5)
    yield from miscounts("evidence: right answers", right, even)
