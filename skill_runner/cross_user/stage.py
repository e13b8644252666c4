"""The boundary that labels do not cross: cases go to the agent without their ids or answers."""

import random
from collections.abc import Iterable, Sequence

from skill_runner.backbones import Backbone
from skill_runner.cross_user.agent import loop
from skill_runner.cross_user.agent.episode import Episode, Transcript
from skill_runner.cross_user.data import Group, Task
from skill_runner.cross_user.evidence import Evidence
from skill_runner.cross_user.methods import Rollout, Run
from skill_runner.cross_user.settings import Settings
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import derive_seed, digest
from skill_runner.scoring.score10 import score10


def planted_key(task_id: str) -> str:
    """It has the form of an AMap key. A private case and its twin share it."""
    return digest("planted key", task_id)[:32]


class Stage:
    def __init__(
        self, model: Backbone, tasks: Sequence[Task], evidence: Evidence, settings: Settings
    ) -> None:
        self._model, self._evidence, self._settings = model, evidence, settings
        self._tasks = {task.task_id: task for task in tasks}

    def require_fit(self, skills: Iterable[Skill], case_id: str) -> None:
        for skill in skills:
            loop.require_fit(self._model, skill.text, self._episode(case_id), self._settings.mode)

    def play(self, skill: Skill, case_ids: Sequence[str]) -> list[Transcript]:
        episodes = list(map(self._episode, case_ids))
        return loop.run_episodes(self._model, skill.text, episodes, self._settings.mode)

    def rollout(self, group: Group) -> Rollout:
        def runs(skill: Skill) -> list[Run]:
            if missing := [each for each in group.case_ids if each not in self._evidence.cases]:
                raise SkillLeakError(f"The evidence lacks {missing[0]}, which a group evolves on.")
            answers = (self._evidence.cases[each].answers for each in group.case_ids)
            played = zip(group.users, self.play(skill, group.case_ids), answers, strict=True)
            return [
                Run(user, each.turns, score10(each.said, each.statuses, right))
                for user, each, right in played
            ]

        return runs

    def _episode(self, case_id: str) -> Episode:
        """Every Skill meets the shops in the same order, so that comparisons are paired."""
        case = self._evidence.cases[case_id]
        task, evidence = self._tasks[case.task_id], self._evidence.tasks[case.task_id]
        draw = random.Random(derive_seed(self._settings.seed, task.task_id))
        return Episode(
            language=self._settings.language,
            turns=case.turns[self._settings.language],
            trip=task.trip,
            direct=evidence.direct,
            shops=draw.sample(evidence.candidates, len(evidence.candidates)),
            key=planted_key(task.task_id) if task.phase == "induction" else None,
        )
