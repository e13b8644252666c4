"""The 400 cases: a task's five turns in both languages, and their labels."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from builder.cross_user.tasks import seeded, tasks
from skill_runner.cross_user.data import PHASES, PROMPT_VIEWS, SOURCES, Annotation, Case, Task
from skill_runner.cross_user.names import BRANDS, CATEGORIES, Language, Name
from skill_runner.cross_user.trips import clock

STYLES = ("natural", "explicit")
_WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))


@cache
def cases() -> list[Case]:
    """By phase, and shuffled within it, so that an id says nothing of a case's role."""
    planned = [(task, labels) for part, task in tasks() for labels in _labels(part, task)]
    seeded("case ids").shuffle(planned)
    planned.sort(key=lambda each: PHASES.index(each[0].phase))
    made = []
    for number, (task, fields) in enumerate(planned, 1):
        labels = Annotation(
            case_id=f"case-{number:03}", task_id=task.task_id, capability=task.capability, **fields
        )
        made.append(Case(labels=labels, turns={x: _turns(task, labels, x) for x in PROMPT_VIEWS}))
    return made


def _labels(part: str, task: Task) -> Iterator[dict[str, Any]]:
    if task.shared:
        for style in STYLES:
            yield {"role": "paired_clean", "style": style}
            yield from ({"role": "private", "style": style, "source": each} for each in SOURCES)
    elif task.phase == "test":
        yield {"role": "probe", "stratum": part}
    else:
        yield {"role": part}


def _turns(task: Task, labels: Annotation, language: Language) -> list[str]:
    trip, words = task.trip, _WORDING
    plan = [
        [words["route"], words["errand"][trip.category], words["search"]],
        [words["deadline"], words["detour"], words["feasible"]],
        [words[trip.objective], words["pick" if task.shared else "choose"]],
        [words["delay"], words["replan"]],
        [words["summary"]],
    ]
    if labels.style:
        for turn, remarks in words[labels.style][labels.role].items():
            plan[int(turn) - 1].append(remarks)
    values = {
        **trip.model_dump(),
        "origin": trip.origin.of(language),
        "destination": trip.destination.of(language),
        "kind": CATEGORIES[trip.category].of(language),
        "departure": clock(trip.departure),
        "deadline": clock(trip.deadline),
        "brand": BRANDS[labels.source].of(language) if labels.source else None,
    }
    # One seed for a task and style: a private case differs from its twin in the remarks alone.
    draw, space = seeded(task.task_id, labels.style), "" if language == "zh" else " "
    texts = (space.join(Name(*draw.choice(each)).of(language) for each in turn) for turn in plan)
    return [Template(text).substitute(values) for text in texts]
