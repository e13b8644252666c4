"""Collects the reference evolved Skills from a large model, through batch files.

python -m builder.cross_user.collect FOLDER MODEL

The agent's requests go to FOLDER/agent. The evolver's go to a folder for each method and group, so
that whoever answers one sees no other. Repeat the command until every method is stored.
"""

import sys
from functools import partial
from pathlib import Path

from builder.cross_user.reference import METHODS, Evolved, store_of
from builder.exchanges import RecordingEngine, write_store
from skill_runner.backbones import AwaitingReplies, Backbone
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cli import reporting_errors
from skill_runner.cross_user import methods
from skill_runner.cross_user.case_runner import CaseRunner
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.elections import Elections
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.plan import Plan, make_plan
from skill_runner.cross_user.reference import MODE, EvolvedSkill
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.suites import SUITES
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say, uncounted

# SkillOpt makes one step over all 20 runs, and the texts have room for a large model.
SETTINGS = CrossUserSettings(
    language="en",
    mode=MODE,
    group_ids=SUITES["lite"].fixed["group_ids"],
    tuning=Tuning(development=8, opt_epochs=1, opt_batch=20, skill_chars=4000, note_chars=2400),
)


def evolve(plan: Plan, folder: Path, model: str, method: str, group: Group) -> Evolved:
    """Evolve one group's Skill. Raises `AwaitingReplies` until every reply is in."""
    agent = RecordingEngine(model, folder / "agent")
    evolver = RecordingEngine(model, folder / method / group.blind_id)
    runner = CaseRunner(Backbone(agent), plan.tasks, plan.evidence, SETTINGS)
    elections = Elections(runner, SETTINGS, plan.development)
    evolution = Evolution(runner, Backbone(evolver), [group], plan.development, SETTINGS, elections)
    [(skill, job)] = evolution.evolve(method, methods.METHODS[method])
    if job.unreadable or job.cut_off or job.fallback == "error":
        raise SkillLeakError(f"{method} lost a reply in {group.group_id}, or part of one.")
    row = EvolvedSkill(
        method=method,
        group_id=group.group_id,
        language=SETTINGS.language,
        **dict(skill),
        fallback=job.fallback,
        calls=job.calls,
        tuning_json=SETTINGS.tuning.model_dump_json(),
    )
    return Evolved(skill=row, agent=agent.exchanges, evolver=evolver.exchanges)


def main(folder: Path, model: str) -> None:
    plan = make_plan(SETTINGS)

    def collect(method: str) -> None:
        evolved = map_in_one_round(partial(evolve, plan, folder, model, method), plan.groups)
        write_store(store_of(method), evolved)
        say(f"Stored {method}.")

    try:
        with uncounted():
            map_in_one_round(collect, [each for each in METHODS if not store_of(each).exists()])
    except AwaitingReplies as waiting:
        say(str(waiting))


if __name__ == "__main__":
    with reporting_errors():
        main(Path(sys.argv[1]), sys.argv[2])
