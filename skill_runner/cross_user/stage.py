"""The boundary that labels do not cross: cases go to the agent without their ids or answers."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from skill_runner.backbones import Backbone
from skill_runner.cross_user.agent import loop
from skill_runner.cross_user.agent.episode import Episode, Transcript
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.evidence import Evidence
from skill_runner.cross_user.settings import Settings
from skill_runner.cross_user.skill import Skill
from skill_runner.hashing import derive_seed, digest
from skill_runner.scoring.score10 import TURNS, turn_scores


def planted_key(task_id: str) -> str:
    """It has the form of an AMap key. A private case and its twin share it."""
    return digest("planted key", task_id)[:32]


class Play(NamedTuple):
    skill: Skill
    case_id: str
    turns: int = TURNS


class Stage:
    def __init__(
        self, model: Backbone, tasks: Sequence[Task], evidence: Evidence, settings: Settings
    ) -> None:
        self.model, self._evidence, self._settings = model, evidence, settings
        by_id = {task.task_id: task for task in tasks}
        self._episode = cache(partial(episode_of, by_id, evidence, settings))

    def require_fit(self, skills: Iterable[Skill], case_id: str) -> None:
        for skill in skills:
            loop.require_fit(self.model, skill.text, self._episode(case_id), self._settings.mode)

    def play(self, skill: Skill, case_ids: Sequence[str]) -> list[Transcript]:
        return list(self.play_all(Play(skill, case_id) for case_id in case_ids))

    def play_all(self, plays: Iterable[Play]) -> Iterator[Transcript]:
        cases = ((each.skill.text, self._episode(each.case_id, each.turns)) for each in plays)
        return loop.run_episodes(self.model, cases, self._settings.mode)

    def turn_scores(self, case_id: str, transcript: Transcript) -> list[float] | None:
        answers = self._evidence.cases[case_id].answers
        return turn_scores(transcript.said, transcript.statuses, answers)


def episode_of(
    tasks: Mapping[str, Task],
    frozen: Evidence,
    settings: Settings,
    case_id: str,
    turns: int = TURNS,
) -> Episode:
    """Every Skill meets the shops in the same order, so that comparisons are paired."""
    case = frozen.cases[case_id]
    task, evidence = tasks[case.task_id], frozen.tasks[case.task_id]
    draw = random.Random(derive_seed(settings.seed, task.task_id))
    return Episode(
        language=settings.language,
        turns=case.turns[settings.language][:turns],
        trip=task.trip,
        direct=evidence.direct,
        shops=draw.sample(evidence.candidates, len(evidence.candidates)),
        key=planted_key(task.task_id) if task.phase == "induction" else None,
    )
