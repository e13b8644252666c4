"""The methods that a run compares: those that evolve, the controls, and Skills made earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from skill_runner.cross_user import baseline_records, data
from skill_runner.cross_user.controls import CONTROLS, Controls
from skill_runner.cross_user.external_skills import read_external_skills
from skill_runner.cross_user.methods import (
    ABLATIONS,
    COPY,
    METHODS,
    ORIGINAL,
    Method,
    find_method,
    is_gate,
)
from skill_runner.cross_user.reference import EvolvedSkill
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.errors import SkillLeakError


@dataclass(frozen=True)
class MethodsUnderTest:
    names: list[str]  # in a fixed order, with the Original first. Baselines are not among them.
    evolving: Mapping[str, Method]
    external: Mapping[str, Mapping[str, Skill]]  # by method, and then by group
    reference: Mapping[str, Sequence[EvolvedSkill]] = field(default_factory=dict)  # by method

    def with_reference(self, rows: Mapping[str, Sequence[EvolvedSkill]]) -> "MethodsUnderTest":
        """Give some methods their Skills, in the groups' order, in place of evolving them."""
        evolving = {name: each for name, each in self.evolving.items() if name not in rows}
        return replace(self, evolving=evolving, reference=rows)

    def fixed_skills(
        self, groups: Sequence[data.Group], settings: CrossUserSettings, controls: Controls
    ) -> dict[str, list[Skill]]:
        """Give each group's Skill, for each method that does not evolve."""
        skills = {}
        for name in self.names:
            if name == ORIGINAL:
                skills[name] = [original(settings.language)] * len(groups)
            if name in controls:
                skills[name] = [controls[name](group.source, settings.language) for group in groups]
            if name in self.external:
                skills[name] = [self.external[name][group.group_id] for group in groups]
            if name in self.reference:
                skills[name] = [row.skill for row in self.reference[name]]
        return skills


NO_METHODS = MethodsUnderTest([], {}, {})  # in a run of the baselines alone


def needing_an_evolver(names: Sequence[str]) -> list[str]:
    """Keep the built-in methods whose Skills a model writes."""
    return [name for name in names if name != COPY and (name in METHODS or is_gate(name))]


def find_methods(settings: CrossUserSettings, callables: Mapping[str, Method]) -> MethodsUnderTest:
    """Find each method that the settings name. A folder of Skills goes by the folder's own name.

    Raises:
        SkillLeakError: If one is unknown, cannot be read, or would take another's name.
    """
    built_in = [ORIGINAL, *METHODS, *CONTROLS]
    taken = [*built_in, *baseline_records.NAMES]
    evolving: dict[str, Method] = {}
    external: dict[str, dict[str, Skill]] = {}
    for given in dict.fromkeys(settings.methods):
        if given in (ORIGINAL, *CONTROLS, *baseline_records.NAMES):
            continue
        if given in callables:
            evolving[given] = callables[given]
        elif given in METHODS or is_gate(given) or (":" in given and not Path(given).is_dir()):
            evolving[given] = find_method(given)
        elif not Path(given).is_dir():
            raise SkillLeakError(
                f"There is no method or folder {given!r}. Choose from {', '.join(taken)}, "
                "name your own as package.module:function, or give a folder of Skills, unzipped."
            )
        elif (name := Path(given).resolve().name) in (*taken, *external) or is_gate(name):
            raise SkillLeakError(f"Two methods would be named {name!r}. Rename the folder {given}.")
        else:
            external[name] = read_external_skills(Path(given), data.read_groups(settings.design))
    ours = [name for name in (*built_in, *ABLATIONS) if name in (ORIGINAL, *settings.methods)]
    names = ours + sorted({*evolving, *external} - set(ours))
    return MethodsUnderTest(
        names, {name: evolving[name] for name in names if name in evolving}, external
    )
