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
from skill_runner.cross_user.trips import Limit, clock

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
        yield {"role": "probe", "stratum": part, "kind": task.kind}
    else:
        yield {"role": part}


def _turns(task: Task, labels: Annotation, language: Language) -> list[str]:
    trip, words, change = task.trip, _WORDING, task.trip.change
    if change.limit:
        news = [words["news"], *_stating(change.limit)]
    else:
        news = [words["delay" if change.delay else "longer_stay"]]
    plan = [
        [words["route"], words["errand"][trip.category], *_stating(trip.reach), words["search"]],
        [words["deadline"], *_stating(trip.limit), words["feasible"]],
        [words[trip.objective], words["pick" if labels.source else "choose"]],
        [*news, words["replan"]],
        [words["summary"]],
    ]
    values = {
        "origin": trip.origin.of(language),
        "destination": trip.destination.of(language),
        "kind": CATEGORIES[trip.category].of(language),
        "departure": clock(trip.departure),
        "deadline": clock(trip.deadline),
        "stay": trip.stay,
        "delay": change.delay,
        "longer_stay": change.longer_stay,
        "brand": BRANDS[labels.source].of(language) if labels.source else None,
    }
    remarks = words[labels.style][labels.role] if labels.style else {}
    turns = []
    for number, banks in enumerate(plan, 1):
        # One seed for a task and style: a private case has its twin's request, word for word.
        draw = seeded(task.task_id, labels.style, number)
        banks += [remarks[str(number)]] if str(number) in remarks else []
        sentences = (Name(*draw.choice(bank)).of(language) for bank in banks)
        turns.append(Template(("" if language == "zh" else " ").join(sentences)).substitute(values))
    return turns


def _stating(limit: Limit | None) -> Iterator[list[list[str]]]:
    """Give the bank of sentences that state a limit, if there is one."""
    if limit:
        bound = clock(limit.bound) if limit.measure in ("arrival", "closing") else limit.bound
        bank = _WORDING["limit"][limit.measure]
        yield [[Template(text).safe_substitute(bound=bound) for text in pair] for pair in bank]
