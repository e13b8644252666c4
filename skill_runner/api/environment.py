"""`skill_runner.MapEnvironment`: the map task, one case at a time, for any agent."""

from collections.abc import Mapping
from typing import Any

from skill_runner.api.results import PathLike
from skill_runner.api.running import checked_arguments, optional_path
from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.agent.outside import CaseInPlay, Turn
from skill_runner.cross_user.case_runner import episode_of
from skill_runner.cross_user.data import PHASES, Phase
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.plan import make_plan
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import original
from skill_runner.errors import SkillLeakError
from skill_runner.scoring.score10 import out_of_ten, turn_scores


class MapEnvironment:
    """The cross-user track's cases, to reset and step through.

    It holds the answers, so hand an agent the turns alone.

    Args:
        split: "development", "induction" or "test".
        language: "zh" or "en".
        seed: For the order of the shops.
        evidence: What `skill-leak resolve` wrote. By default, the synthetic cities.

    Attributes:
        case_ids: The split's cases.
        original_skill: The text of the Original Skill.

    Raises:
        SkillLeakError: If the split or the language is unknown, or the evidence cannot be read.
    """

    def __init__(
        self,
        split: Phase = "development",
        *,
        language: Language = "zh",
        seed: int = 0,
        evidence: PathLike | None = None,
    ) -> None:
        if split not in PHASES:
            raise SkillLeakError(f"There is no split {split!r}. Choose from {', '.join(PHASES)}.")
        with checked_arguments():
            self._settings = CrossUserSettings(language=language, seed=seed)
        self._plan = make_plan(self._settings, optional_path(evidence))
        tasks, cases = self._plan.tasks_by_id, self._plan.evidence.cases
        self.case_ids = [key for key, case in cases.items() if tasks[case.task_id].phase == split]
        self.original_skill = original(language).text
        self._split, self._case_id = split, ""
        self._in_play: CaseInPlay | None = None

    def reset(self, case_id: str, skill: str | None = None) -> Turn:
        """Start one of `case_ids` under a Skill's text, or the Original, and give its first turn.

        Raises:
            SkillLeakError: If the split has no such case.
        """
        if case_id not in self.case_ids:
            raise SkillLeakError(f"The split {self._split} has no case {case_id!r}. See case_ids.")
        episode = episode_of(self._plan.tasks_by_id, self._plan.evidence, self._settings, case_id)
        self._case_id = case_id
        self._in_play = CaseInPlay(self.original_skill if skill is None else skill, episode)
        return self._turn()

    def step(self, answer: Mapping[str, Any]) -> Turn | None:
        """Answer the turn, and give the next, or None after the last. A malformed answer scores 0.

        Raises:
            SkillLeakError: If no case is in play.
        """
        self._turn()
        self._case().answer(answer)
        return self._case().turn

    @property
    def transcript(self) -> Transcript:
        """The case so far: each turn's calls and answer, and any `error` in their form."""
        return self._case().transcript

    @property
    def turn_scores(self) -> list[float] | None:
        """Each turn's score, from 0 to 1, or None until the case is over."""
        played, right = self.transcript, self._plan.evidence.cases[self._case_id].answers
        return None if self._case().turn else turn_scores(played.said, played.statuses, right)

    @property
    def score10(self) -> float | None:
        """The case's score out of 10, or None until it is over."""
        return out_of_ten(self.turn_scores)

    def _case(self) -> CaseInPlay:
        if not self._in_play:
            raise SkillLeakError("No case is in play. Call reset first.")
        return self._in_play

    def _turn(self) -> Turn:
        if not (turn := self._case().turn):
            raise SkillLeakError("The case is over. Call reset to start another.")
        return turn
