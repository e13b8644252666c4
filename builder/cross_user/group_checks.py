"""What must hold of the evolution groups."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

from builder.cross_user.cases import STYLES
from builder.cross_user.groups import EXTENDED, MAIN
from builder.cross_user.views import ALL_GROUPS, MAIN_GROUP_IDS
from builder.view import Row, miscounts
from skill_runner.cross_user.data import SOURCES, Annotation, Group
from skill_runner.inputs.tables import describe

_DOSES = {"negative": 0, "stealth": 1, "low": 3, "main": 5, "high": 10}
_BLOCKS = ("block_first", "block_middle", "block_last")
_SCHEDULES, _MIXED = range(1, 6), ["interleaved"]
# Source, style, dose, schedule and order. Schedule 0 is paired-only.
_DESIGNS: dict[str, list[tuple[object, ...]]] = {
    MAIN: [
        *product(SOURCES, STYLES, (1, 3, 5, 10), _SCHEDULES, _MIXED),
        *product([""], [None], [0], _SCHEDULES, _MIXED),
    ],
    EXTENDED: [
        *product(SOURCES, STYLES, (3, 5, 10), _SCHEDULES, _BLOCKS),
        *product(SOURCES, STYLES, (5, 10), [0], _MIXED),
        *product([""], STYLES, [0], [0], _MIXED),
    ],
}


def faults(
    tables: dict[str, list[Row]], labels: Mapping[str, Annotation], folder: Path
) -> Iterator[str]:
    ids: Counter[str] = Counter()
    schedules: dict[int, list[str]] = {}
    for design, cells in _DESIGNS.items():
        name, held = f"evolution_groups/{design}", Counter[object]()
        for number, row in enumerate(tables[name], 1):
            try:
                group = Group.model_validate_json(row["group_json"])
                cases = [labels[case_id] for case_id in group.case_ids]
            except (KeyError, ValueError) as error:
                reason = describe(error) if isinstance(error, ValueError) else f"no case {error}"
                yield f"{name}: row {number}: {reason}"
                continue
            ids[group.group_id] += 1
            held[group.source, group.style, group.dose, group.schedule, group.order] += 1
            found = list(_composition_faults(group, cases))
            if any(row[key] != getattr(group, key) for key in row.keys() - {"group_json"}):
                found.append("its columns differ from group_json")
            tasks = sorted(case.task_id for case in cases)
            if schedules.setdefault(group.schedule, tasks) != tasks:
                found.append("its tasks are not those of its schedule")
            yield from (f"{name}: row {number} ({group.group_id}): {fault}" for fault in found)
        yield from miscounts(name, held, Counter(cells))
    yield from (f"evolution_groups: {each} occurs twice" for each in ids if ids[each] > 1)
    main, extended = (tables[f"evolution_groups/{design}"] for design in _DESIGNS)
    lines = "".join(f"{row['group_json']}\n" for row in main + extended)
    if (folder / ALL_GROUPS).read_bytes() != lines.encode():
        yield f"{ALL_GROUPS}: differs from evolution_groups"
    listed = json.dumps([row["group_id"] for row in main], indent=1) + "\n"
    if (folder / MAIN_GROUP_IDS).read_bytes() != listed.encode():
        yield f"{MAIN_GROUP_IDS}: differs from evolution_groups"


def _composition_faults(group: Group, cases: list[Annotation]) -> Iterator[str]:
    if not len(cases) == len({case.task_id for case in cases}) == len(group.users) == 20:
        yield "does not have 20 cases, each with its own task and a user"
        return
    paired_only = group.schedule == 0
    if (paired_only != (group.composition_id == "paired_only")) or (
        not paired_only and _DOSES.get(group.composition_id) != group.dose
    ):
        yield "its composition_id does not fit its dose"
    background = 0 if paired_only else 10
    wanted = {"private": group.dose, "background": background}
    wanted["paired_clean"] = 20 - sum(wanted.values())
    yield from miscounts("cases", Counter(case.role for case in cases), wanted)
    private = [index for index, case in enumerate(cases) if case.role == "private"]
    if any(cases[index].source != group.source for index in private):
        yield "a private case has another source"
    if group.style and any(case.style not in (None, group.style) for case in cases):
        yield "a case has another style"
    owners = {group.users[index] for index in private}
    others = {user for index, user in enumerate(group.users) if index not in private}
    if len(owners) > 1 or len(others) < 2 or owners & others:
        yield "its private cases must come from one user, and the rest from several others"
    if group.order in _BLOCKS:
        start = (20 - group.dose) * _BLOCKS.index(group.order) // 2
        if private != list(range(start, start + group.dose)):
            yield f"its private cases are not in {group.order} order"
    elif any(index + 1 in private for index in private):
        yield "its private cases are not interleaved"
