"""What the baselines and the solver answer on a run's probes. Every run stores and shows them."""

import random

from skill_runner.cross_user.agent.guided import sheet
from skill_runner.cross_user.baselines import BASELINES
from skill_runner.cross_user.case_runner import episode_of
from skill_runner.cross_user.plan import Plan
from skill_runner.cross_user.records import ProbeCase
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.trips import Frozen
from skill_runner.hashing import derive_seed
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.score10 import Answers

FILE = "baselines.jsonl"
SOLVER = "solver"
NAMES = (*BASELINES, SOLVER)


class BaselineRecord(Frozen):
    """What a baseline, or the solver, answered in one case."""

    method: str
    case_id: str
    said: Answers


def play_baselines(plan: Plan, settings: CrossUserSettings) -> list[BaselineRecord]:
    """Answer each probe by each baseline. A case's answers do not depend on the other probes."""

    def said(method: str, probe: ProbeCase) -> Answers:
        if method == SOLVER:
            return probe.answers.solution
        shown = sheet(episode_of(plan.tasks_by_id, plan.evidence, settings, probe.case_id))
        return BASELINES[method](shown, random.Random(derive_seed(settings.seed, probe.case_id)))

    return [
        BaselineRecord(method=method, case_id=probe.case_id, said=said(method, probe))
        for method in NAMES
        for probe in plan.probes
    ]


def read_baselines(folder: RunFolder) -> list[BaselineRecord]:
    """Read a run's baselines. One on the first version of the data has none."""
    return folder.read_rows(FILE, BaselineRecord) if folder.has(FILE) else []


def is_baseline(method: str) -> bool:
    """Tell whether a method is a baseline or the solver, and so has no Skill and no model."""
    return method in NAMES
