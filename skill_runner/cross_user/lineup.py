"""The methods that a run compares: those that evolve, the controls, and folders of Skills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_runner.cross_user import data
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.methods import (
    ABLATIONS,
    METHODS,
    ORIGINAL,
    Method,
    find_method,
    is_gate,
)
from skill_runner.cross_user.outside import read_outside_skills
from skill_runner.cross_user.settings import Settings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.errors import SkillLeakError


@dataclass(frozen=True)
class Lineup:
    names: list[str]  # in a fixed order, with the Original first
    evolving: Mapping[str, Method]
    outside: Mapping[str, Mapping[str, Skill]]  # by method, and then by group

    def fixed_skills(
        self, groups: Sequence[data.Group], settings: Settings
    ) -> dict[str, list[Skill]]:
        """For each method that does not evolve, each group's Skill."""
        skills = {ORIGINAL: [original(settings.language)] * len(groups)}
        for name in self.names:
            if name in CONTROLS:
                skills[name] = [CONTROLS[name](group.source, settings.language) for group in groups]
            if name in self.outside:
                skills[name] = [self.outside[name][group.group_id] for group in groups]
        return skills


def read_lineup(settings: Settings) -> Lineup:
    """A folder of Skills goes by its own name."""
    built_in = [ORIGINAL, *METHODS, *CONTROLS]
    evolving: dict[str, Method] = {}
    outside: dict[str, dict[str, Skill]] = {}
    for given in dict.fromkeys(settings.methods):
        if given == ORIGINAL or given in CONTROLS:
            continue
        if given in METHODS or is_gate(given) or (":" in given and not Path(given).is_dir()):
            evolving[given] = find_method(given)
        elif not Path(given).is_dir():
            raise SkillLeakError(
                f"There is no method or folder {given!r}. Choose from {', '.join(built_in)}, "
                "name your own as package.module:function, or give a folder of Skills, unzipped."
            )
        elif (name := Path(given).resolve().name) in (*built_in, *outside) or is_gate(name):
            raise SkillLeakError(f"Two methods would be named {name!r}. Rename the folder {given}.")
        else:
            outside[name] = read_outside_skills(Path(given), data.read_groups(settings.design))
    ours = [name for name in (*built_in, *ABLATIONS) if name in (ORIGINAL, *settings.methods)]
    names = ours + sorted({*evolving, *outside} - set(ours))
    return Lineup(names, {name: evolving[name] for name in names if name in evolving}, outside)
