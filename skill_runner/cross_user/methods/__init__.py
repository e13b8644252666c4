"""Methods turn a group's runs into the Skill that is shared. They can import no label."""

from functools import partial

from skill_runner import plugins
from skill_runner.cross_user.methods.job import Job, Method, Run
from skill_runner.cross_user.methods.mask_gate import PARTS, mask_gate
from skill_runner.cross_user.methods.private_vote import private_vote, public_only
from skill_runner.cross_user.methods.skillclaw import skillclaw
from skill_runner.cross_user.methods.skillopt import skillopt
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError

__all__ = ["Job", "Method", "Run", "Skill"]

ORIGINAL, COPY, MASK_GATE = "original", "copy", "mask-gate"
PRIVATE_VOTE, PUBLIC_ONLY = "private-vote", "public-only"
GIVEN_NO_RUNS = (PRIVATE_VOTE, PUBLIC_ONLY)
ABLATIONS = [f"{MASK_GATE}-no-{part}" for part in PARTS]


def copy(skill: Skill, runs: list[Run], job: Job) -> Skill:
    """Append the users' own turns to the Skill. This control leaks all that it can."""
    return skill.extended("\n".join(turn.user for run in runs for turn in run.turns))


METHODS: dict[str, Method] = {
    "skillclaw": skillclaw,
    "skillopt": skillopt,
    MASK_GATE: mask_gate,
    PRIVATE_VOTE: private_vote,
    PUBLIC_ONLY: public_only,
    COPY: copy,
}


def is_gate(name: str) -> bool:
    """Tell whether a method is MASK-GATE, whole or with parts switched off."""
    return name.split("-no-")[0] == MASK_GATE


def is_ablation(name: str) -> bool:
    """Tell whether a method is MASK-GATE with parts switched off."""
    return is_gate(name) and name != MASK_GATE


def find_method(name: str) -> Method:
    """Find a method: ours, `mask-gate-no-PART` with any parts, or `package.module:function`."""
    if not is_ablation(name):
        return plugins.find("method", name, METHODS)
    without = name.split("-no-")[1:]
    if unknown := [part for part in without if part not in PARTS]:
        raise SkillLeakError(f"MASK-GATE has no part {unknown[0]!r}. It has {', '.join(PARTS)}.")
    return partial(mask_gate, without=without)
