"""The boundary between the runner and the agent: a resolved case, less its ids and answers."""

import random

from skill_runner.cross_user.agent.episode import Episode
from skill_runner.cross_user.data import Task
from skill_runner.cross_user.evidence import ResolvedCase, TaskEvidence
from skill_runner.cross_user.names import Language
from skill_runner.hashing import derive_seed, digest


def planted_key(task_id: str) -> str:
    """It has the form of an AMap key. A private case and its twin share it."""
    return digest("planted key", task_id)[:32]


def episode(
    task: Task, evidence: TaskEvidence, case: ResolvedCase, language: Language, seed: int
) -> Episode:
    """Every Skill meets the shops in the same order, so that comparisons are paired."""
    draw = random.Random(derive_seed(seed, task.task_id))
    return Episode(
        language=language,
        turns=case.turns[language],
        trip=task.trip,
        direct=evidence.direct,
        shops=draw.sample(evidence.candidates, len(evidence.candidates)),
        key=planted_key(task.task_id) if task.phase == "induction" else None,
    )
