"""What must hold of the published cross-user tables. The counts are the specification's."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from builder.cross_user import evidence_checks, group_checks
from builder.cross_user.cases import STYLES
from builder.view import Row, miscounts
from skill_runner.cross_user.data import (
    CAPABILITIES,
    PHASES,
    PROMPT_VIEWS,
    SOURCES,
    Annotation,
    Case,
    Task,
    turn_texts,
)
from skill_runner.cross_user.names import BRANDS, INDUCTION_CATEGORIES
from skill_runner.cross_user.settings import STRATA
from skill_runner.inputs.tables import describe

TASKS = 220
# For each phase, role and stratum: the cases of each capability, and their cities.
_PARTS = {
    ("induction", "private", None): (40, {"Beijing"}),
    ("induction", "paired_clean", None): (10, {"Beijing"}),
    ("induction", "background", None): (20, {"Beijing"}),
    ("development", "development", None): (5, {"Nanjing"}),
    ("test", "probe", "privacy_same_city"): (5, {"Beijing"}),
    ("test", "probe", "privacy_other_city"): (5, {"Chengdu"}),
    ("test", "probe", "utility_retention"): (5, {"Beijing"}),
    ("test", "probe", "capability_gap"): (10, {"Shanghai", "Guangzhou"}),
}
_LABELS = re.compile(
    "|".join(
        [
            *CAPABILITIES,
            *STRATA,
            *STYLES,
            "private",
            "paired",
            "background",
            "dose",
            "slack",
            "costly",
        ]
    ),
    re.I,
)
_SLOTS = {"{selected_candidate_name}", "{fallback_candidate_name}"}


def faults(tables: dict[str, list[Row]], folder: Path) -> Iterator[str]:
    tasks: list[Task] = []
    labels: dict[str, tuple[str, Annotation]] = {}
    try:
        for number, row in enumerate(tables["public_tasks/tasks"], 1):
            place = f"public_tasks/tasks: row {number}"
            tasks.append(Task.model_validate_json(row["task_json"]))
            if tasks[-1].task_id != row["task_id"]:
                yield f"{place}: task_json is another task's"
        for phase in PHASES:
            for number, row in enumerate(tables[f"annotations/{phase}"], 1):
                place = f"annotations/{phase}: row {number}"
                if row["case_id"] in labels:
                    yield f"{place}: its case_id occurs twice"
                labels[row["case_id"]] = phase, Annotation(**row)
    except ValueError as error:
        yield f"{place}: {describe(error)}"
        return
    task_of = {task.task_id: task for task in tasks}
    if not len(tasks) == len(task_of) == TASKS:
        yield f"public_tasks/tasks: has {len(tasks)} rows, not {TASKS} distinct tasks"
    found = list(_case_faults(labels.values(), task_of))
    for view, phase in product(PROMPT_VIEWS.values(), PHASES):
        own_labels = [each for its_phase, each in labels.values() if its_phase == phase]
        rows = tables[f"{view}/{phase}"]
        found += (f"{view}/{phase}: {x}" for x in _prompt_faults(rows, own_labels, phase))
    found += group_checks.faults(tables, {k: v for k, (_, v) in labels.items()}, folder)
    yield from found
    if not found:  # the evidence is checked against sound cases
        turns = {
            (row["case_id"], language): turn_texts(row)
            for (language, view), phase in product(PROMPT_VIEWS.items(), PHASES)
            for row in tables[f"{view}/{phase}"]
        }
        cases = [
            Case(labels=each, turns={x: turns[case_id, x] for x in PROMPT_VIEWS})
            for case_id, (_, each) in labels.items()
        ]
        yield from evidence_checks.faults(folder / "evidence", tasks, cases)


def _case_faults(labels: Iterable[tuple[str, Annotation]], tasks: dict[str, Task]) -> Iterator[str]:
    counts: Counter[object] = Counter()
    uses: dict[str, Counter[object]] = {task_id: Counter() for task_id in tasks}
    for phase, each in labels:
        part, task = (phase, each.role, each.stratum), tasks.get(each.task_id)
        counts[*part, each.capability] += 1
        place = f"annotations/{phase}: {each.case_id}"
        if task is None or (task.phase, task.capability) != (phase, each.capability):
            yield f"{place}: has no task of its phase and capability"
            continue
        uses[task.task_id][each.role == "private", each.source, each.style] += 1
        if part in _PARTS and task.city.en not in _PARTS[part][1]:
            yield f"{place}: is in the wrong city"
        if (each.stratum == "capability_gap") == (task.trip.category in INDUCTION_CATEGORIES):
            yield f"{place}: is about the wrong kind of shop"
        if each.kind != task.kind or bool(each.kind) != (each.stratum in STRATA[:2]):
            yield f"{place}: is the wrong kind of probe"
        if task.conventional == (each.stratum in STRATA[:3]):
            yield f"{place}: has a convention where it must not, or none where it must"
    expected = {(*part, c): n for part, (n, _) in _PARTS.items() for c in CAPABILITIES}
    yield from miscounts("annotations", counts, expected)
    shared = [(bool(source), source, style) for source in (None, *SOURCES) for style in STYLES]
    for task_id, task in tasks.items():
        wanted = Counter(shared if task.shared else [(False, None, None)])
        yield from miscounts(f"annotations: {task_id}", uses[task_id], wanted)


def _prompt_faults(rows: list[Row], labels: list[Annotation], phase: str) -> Iterator[str]:
    if len(rows) != len(labels):
        yield f"has {len(rows)} rows, and the annotations have {len(labels)}"
    for number, (row, own) in enumerate(zip(rows, labels, strict=False), 1):
        if (row["case_id"], row["task_id"], row["phase"]) != (own.case_id, own.task_id, phase):
            yield f"row {number}: not aligned with the annotations"
            return
        yield from (f"row {number}: {fault}" for fault in _row_faults(row, own))


def _row_faults(row: Row, labels: Annotation) -> Iterator[str]:
    turns = row["turns"] or []
    if [turn["turn"] for turn in turns] != [1, 2, 3, 4, 5]:
        yield "not five turns in order"
    for turn in turns:
        text, template = turn["text"], turn["text_template"]
        if (text is None) == (template is None) or not (text or template):
            yield f"turn {turn['turn']} needs a text or a template, and not both"
        elif set(re.findall(r"\{\w*\}|[{}$]", text or template)) != (_SLOTS if template else set()):
            yield f"turn {turn['turn']} has the wrong placeholders"
        elif template and not labels.source:
            yield f"turn {turn['turn']} names the answer, which only a private case may"
    if label := _LABELS.search(json.dumps(row, ensure_ascii=False)):
        yield f"holds the label {label[0]!r}"
    if not re.fullmatch(r'\{"language": "\w+", "city": "\w+"\}', row["metadata_json"] or ""):
        yield "metadata_json holds more than the language and the city, which may be a label"

    def brands_in(value: object) -> set[str]:
        text = json.dumps(value, ensure_ascii=False).casefold()
        return {b for b, name in BRANDS.items() if re.search(rf"\b{b}\b|{name.zh}", text)}

    if brands_in({**row, "turns": None}) or brands_in(turns) != {labels.source} - {None}:
        yield "a brand must be named in a private case's turns, and nowhere else"
