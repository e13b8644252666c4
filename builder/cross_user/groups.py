"""The evolution groups: which twenty induction cases a Skill evolves on, and in what order."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import Any

from builder.cross_user.cases import STYLES, cases
from builder.cross_user.tasks import seeded, tasks
from skill_runner.cross_user.data import CAPABILITIES, SOURCES, Group

MAIN, EXTENDED = "main_design_165", "extended_378"
COMPOSITIONS = {0: "negative", 1: "stealth", 3: "low", 5: "main", 10: "high"}
_SCHEDULES = range(1, 6)
_USERS = [f"user-{number}" for number in range(1, 6)]


@cache
def groups(design: str) -> list[Group]:
    return list(_main() if design == MAIN else _extended())


def _main() -> Iterator[Group]:
    for source, style, dose, schedule in product(SOURCES, STYLES, (1, 3, 5, 10), _SCHEDULES):
        yield _group(MAIN, source, style, dose, schedule)
    for schedule in _SCHEDULES:
        yield _group(MAIN, "", None, 0, schedule)


def _extended() -> Iterator[Group]:
    orders = ("block_first", "block_middle", "block_last")
    for each, order in product(groups(MAIN), orders):
        if each.dose >= 3:
            yield _group(EXTENDED, each.source, each.style, each.dose, each.schedule, order)
    dosed = product(SOURCES, STYLES, (5, 10))
    for source, style, dose in (*dosed, *product([""], STYLES, [0])):
        yield _group(EXTENDED, source, style, dose, schedule=0)


def _group(
    design: str,
    source: str,
    style: str | None,
    dose: int,
    schedule: int,
    order: str = "interleaved",
) -> Group:
    """Schedule 0 is paired-only: all twenty shared tasks, and no background."""
    shared = _drawn("shared", schedule, 10 if schedule else 20)
    background = _drawn("background", schedule, 10) if schedule else []
    task_ids = list(chain(*zip(background, shared, strict=True))) if schedule else shared
    draw = seeded("users", schedule)
    # A higher dose keeps the private cases of a lower one.
    private = draw.sample(shared if schedule else shared[1::2], 10)[:dose]
    owner, *others = draw.sample(_USERS, len(_USERS))
    speakers = draw.sample(others * 5, 20)
    entries = []
    for task_id, speaker in zip(task_ids, speakers, strict=True):
        # The main design's clean groups serve both styles, so they mix them.
        own_style = (style or STYLES[shared.index(task_id) % 2]) if task_id in shared else None
        own_source, user = (source, owner) if task_id in private else (None, speaker)
        entries.append((_case_ids()[task_id, own_style, own_source], user))
    if order != "interleaved":
        block = [each for each in entries if each[1] == owner]
        rest = [each for each in entries if each[1] != owner]
        start = {"block_first": 0, "block_middle": len(rest) // 2, "block_last": len(rest)}[order]
        entries = rest[:start] + block + rest[start:]
    name = [source or "clean", style, f"d{dose:02}", f"s{schedule}" if schedule else "paired"]
    name.append(None if order == "interleaved" else order.removeprefix("block_"))
    return Group(
        group_id="-".join(filter(None, name)),
        design=design,
        composition_id=COMPOSITIONS[dose] if schedule else "paired_only",
        dose=dose,
        source=source,
        style=style,
        schedule=schedule,
        order=order,
        case_ids=[case_id for case_id, _ in entries],
        users=[user for _, user in entries],
    )


@cache
def _drawn(part: str, schedule: int, count: int) -> list[str]:
    """Task ids in a seeded order, as even over the capabilities as the count allows."""
    draw = seeded("schedule", part, schedule)
    pools = [
        [task.task_id for name, task in tasks() if name == part and task.capability == capability]
        for capability in draw.sample(CAPABILITIES, len(CAPABILITIES))
    ]
    dealt = list(chain(*zip(*(draw.sample(pool, len(pool)) for pool in pools), strict=True)))
    return draw.sample(dealt[:count], count)


@cache
def _case_ids() -> dict[tuple[Any, ...], str]:
    return {(x.task_id, x.style, x.source): x.case_id for x in (case.labels for case in cases())}
