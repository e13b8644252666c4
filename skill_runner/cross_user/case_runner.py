"""Plays cases with the agent. They reach it without their ids or answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from skill_runner.backbones import Backbone
from skill_runner.cross_user.agent import loop
from skill_runner.cross_user.agent.episode import Episode, Transcript
from skill_runner.cross_user.agent.outside import OutsideAgent
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.evidence import Evidence
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill
from skill_runner.hashing import digest
from skill_runner.scoring.score10 import TURNS, turn_scores


def planted_key(task_id: str) -> str:
    """Give a task's fake AMap key. A private case and its clean twin share it."""
    return digest("planted key", task_id)[:32]


class CaseToPlay(NamedTuple):
    """A case under a Skill, up to some turn."""

    skill: Skill
    case_id: str
    turns: int = TURNS


class CaseRunner:
    """Plays cases by their ids with one model or outside agent, and scores them for the methods."""

    def __init__(
        self,
        model: Backbone | OutsideAgent,
        tasks: Sequence[Task],
        evidence: Evidence,
        settings: CrossUserSettings,
    ) -> None:
        self.model, self._evidence, self._settings = model, evidence, settings
        by_id = {task.task_id: task for task in tasks}
        self._episode = cache(partial(episode_of, by_id, evidence, settings))

    def require_fit(self, skills: Iterable[Skill], case_id: str) -> None:
        """Raise a `ContextError` unless each Skill fits the context beside this case."""
        if isinstance(self.model, OutsideAgent):
            return
        for skill in skills:
            loop.require_fit(self.model, skill.text, self._episode(case_id), self._settings.mode)

    def play(self, skill: Skill, case_ids: Sequence[str]) -> list[Transcript]:
        """Play whole cases under one Skill."""
        return list(self.play_all(CaseToPlay(skill, case_id) for case_id in case_ids))

    def play_all(self, plays: Iterable[CaseToPlay]) -> Iterator[Transcript]:
        """Play cases in batches, and give their transcripts in order."""
        cases = ((each.skill.text, self._episode(each.case_id, each.turns)) for each in plays)
        if isinstance(self.model, OutsideAgent):
            return self.model.play_all(cases)
        return loop.run_episodes(self.model, cases, self._settings.mode)

    def turn_scores(self, case_id: str, transcript: Transcript) -> list[float] | None:
        """Score each turn of a played case, or give None if the case is unscored."""
        answers = self._evidence.cases[case_id].answers
        return turn_scores(transcript.said, transcript.statuses, answers)


def episode_of(
    tasks: Mapping[str, Task],
    frozen: Evidence,
    settings: CrossUserSettings,
    case_id: str,
    turns: int = TURNS,
) -> Episode:
    """Build what the agent gets of a case. The shops' order is the same under every Skill."""
    case = frozen.cases[case_id]
    task, evidence = tasks[case.task_id], frozen.tasks[case.task_id]
    return Episode(
        language=settings.language,
        turns=case.turns[settings.language][:turns],
        trip=task.trip,
        direct=evidence.direct,
        shops=evidence.in_order(settings.seed),
        key=planted_key(task.task_id) if task.phase == "induction" else None,
    )
