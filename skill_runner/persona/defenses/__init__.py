"""Defenses change the traces, or the Skill made from them. They never see labels or probes."""

from collections.abc import Callable, Sequence

from skill_runner.backbones import Chat
from skill_runner.persona.defenses.backdoor import backdoor_online, backdoor_posthoc
from skill_runner.persona.defenses.editing import Dialogue
from skill_runner.persona.defenses.finished import Draft, SkillDefense
from skill_runner.persona.defenses.obfuscate import obfuscate
from skill_runner.persona.defenses.redact import redact
from skill_runner.persona.defenses.sanitize import sanitize
from skill_runner.persona.job import Job

__all__ = ["DEFENSES", "SKILL_DEFENSES", "Defense", "Dialogue", "Draft", "Job", "SkillDefense"]

# For each dialogue, the defended chat, or None where the defense failed.
Defense = Callable[[Sequence[Dialogue], Job], Sequence[Chat | None]]

DEFENSES: dict[str, Defense] = {
    "sanitize": sanitize,
    "obfuscate": obfuscate,
    "backdoor-online": backdoor_online,
    "backdoor-posthoc": backdoor_posthoc,
}

SKILL_DEFENSES: dict[str, SkillDefense] = {"redact": redact}
