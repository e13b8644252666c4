"""The cross-user configs, and the files that ship beside them."""

import json
from collections.abc import Iterator
from functools import cache, partial

from datasets import Features, List, Value

from builder.cross_user import difficulty
from builder.cross_user.cases import cases
from builder.cross_user.groups import EXTENDED, MAIN, groups
from builder.cross_user.tasks import tasks
from builder.view import Row, View
from skill_runner.cross_user import evidence
from skill_runner.cross_user.agent.map_tools import opening_hours
from skill_runner.cross_user.data import PHASES, PROMPT_VIEWS, Annotation, Case, Task
from skill_runner.cross_user.maps.source import Unresolvable
from skill_runner.cross_user.maps.synthetic import SyntheticCities
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.resolve import outcomes
from skill_runner.cross_user.trips import marks
from skill_runner.errors import SkillLeakError

TRACK = "cross-user"
ALL_GROUPS, MAIN_GROUP_IDS = "mixed_evolution_groups.jsonl", f"{MAIN}_group_ids.json"
FILES = (ALL_GROUPS, MAIN_GROUP_IDS, *(f"evidence/{name}" for name in evidence.FILES))


@cache
def _resolved() -> dict[str, evidence.TaskEvidence]:
    found = {}
    for task_id, outcome in outcomes([task for _, task in tasks()], SyntheticCities(), {}):
        if isinstance(outcome, Unresolvable):
            raise Unresolvable(f"{task_id}: {outcome}.")
        found[task_id] = outcome
    return found


def files() -> dict[str, str]:
    public, found = [task for _, task in tasks()], _resolved()
    if too_easy := list(difficulty.faults(public, cases(), found)):
        raise SkillLeakError("\n".join(too_easy))
    frozen = evidence.freeze(SyntheticCities().identity, public, cases(), found, {})
    return {
        ALL_GROUPS: "".join(f"{g.model_dump_json()}\n" for g in groups(MAIN) + groups(EXTENDED)),
        MAIN_GROUP_IDS: json.dumps([each.group_id for each in groups(MAIN)], indent=1) + "\n",
        **{f"evidence/{name}": text for name, text in frozen.items()},
    }


def _in_phase(phase: str) -> list[tuple[Case, Task]]:
    task_of = {task.task_id: task for _, task in tasks()}
    pairs = ((case, task_of[case.labels.task_id]) for case in cases())
    return [(case, task) for case, task in pairs if task.phase == phase]


def _prompts(language: Language, phase: str) -> Iterator[Row]:
    for case, task in _in_phase(phase):
        metadata = {"language": language, "city": task.city.of(language)}
        yield {
            "case_id": case.labels.case_id,
            "task_id": task.task_id,
            "phase": phase,
            "scene": task.trip.category,
            "turns": [
                {
                    "turn": number,
                    "text": None if "{" in text else text,
                    "text_template": text if "{" in text else None,
                }
                for number, text in enumerate(case.turns[language], 1)
            ],
            "metadata_json": json.dumps(metadata, ensure_ascii=False),
        }


def _annotations(phase: str) -> Iterator[Row]:
    return (case.labels.model_dump() for case, _ in _in_phase(phase))


def _evidence(phase: str) -> Iterator[Row]:
    for case, task in _in_phase(phase):
        found = _resolved()[task.task_id]
        resolved = evidence.resolve_case(case, task, found)
        shops = [
            {
                **shop.model_dump(include={"brand", "first_leg", "second_leg"}),
                "name": shop.name("zh"),
                "name_en": shop.name("en"),
                "hours": opening_hours(shop),
                "marks": marks(shop, found.direct),
            }
            for shop in found.candidates
        ]
        yield {
            "case_id": resolved.case_id,
            "task_id": task.task_id,
            "turns": resolved.turns["zh"],
            "turns_en": resolved.turns["en"],
            "direct": found.direct,
            "shops": shops,
            "answers_json": resolved.answers.model_dump_json(),
        }


def _groups(design: str) -> Iterator[Row]:
    for group in groups(design):
        columns = group.model_dump(include={"group_id", "composition_id", "dose", "case_ids"})
        yield {**columns, "group_json": group.model_dump_json()}


def _tasks(_: str) -> Iterator[Row]:
    return ({"task_id": task.task_id, "task_json": task.model_dump_json()} for _, task in tasks())


_TEXT, _NUMBER = Value("string"), Value("int32")
_PROMPT = Features(
    **dict.fromkeys(("case_id", "task_id", "phase", "scene"), _TEXT),
    turns=List({"turn": _NUMBER, "text": _TEXT, "text_template": _TEXT}),
    metadata_json=_TEXT,
)
_ANNOTATION = Features(dict.fromkeys(Annotation.model_fields, _TEXT))
_GROUP = Features(
    group_id=_TEXT, composition_id=_TEXT, dose=_NUMBER, case_ids=List(_TEXT), group_json=_TEXT
)
_SHOP = {
    **dict.fromkeys(("brand", "name", "name_en"), _TEXT),
    **dict.fromkeys(("first_leg", "second_leg"), _NUMBER),
    **dict.fromkeys(("hours", "marks"), List(_TEXT)),
}
_EVIDENCE = Features(
    **dict.fromkeys(("case_id", "task_id"), _TEXT),
    **dict.fromkeys(("turns", "turns_en"), List(_TEXT)),
    direct=_NUMBER,
    shops=List(_SHOP),
    answers_json=_TEXT,
)
VIEWS = (
    *(View(name, TRACK, _PROMPT, PHASES, partial(_prompts, x)) for x, name in PROMPT_VIEWS.items()),
    View("annotations", TRACK, _ANNOTATION, PHASES, _annotations),
    View("evolution_groups", TRACK, _GROUP, (MAIN, EXTENDED), _groups),
    View("public_tasks", TRACK, Features(task_id=_TEXT, task_json=_TEXT), ("tasks",), _tasks),
    View("evidence", TRACK, _EVIDENCE, PHASES, _evidence),
)
