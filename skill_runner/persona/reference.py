"""`--writer reference`: the Skills that a large model wrote for the dataset, and no model call."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.persona.job import Job
from skill_runner.persona.making import Callables, Histories, SkillMaker
from skill_runner.persona.records import Arm, PersonaSkill
from skill_runner.persona.settings import PersonaSettings
from skill_runner.resources import dataset_path

REFERENCE = "reference"
_WRITERS_OWN = {
    "shares": "--share",
    "strengths": "--strength",
    "skill_tokens": "--skill-tokens",
    "turn_tokens": "--turn-tokens",
}
_ADVICE = "To make other Skills, name a model as the --writer."

Key = tuple[str, str, str | None, int]  # distiller, defense, density and dialogues


class ReferenceMaker(SkillMaker):
    """Looks Skills up, and distils none. A defense of the finished Skill still runs."""

    def __init__(self, settings: PersonaSettings, callables: Callables | None = None) -> None:
        super().__init__(settings, callables)
        varied = [
            option
            for name, option in _WRITERS_OWN.items()
            if getattr(settings, name) != getattr(PersonaSettings(), name)
        ]
        if varied := varied + ["a second --seed"] * (len(settings.seeds) > 1):
            raise SkillLeakError(f"{varied[0]} needs a new distillation. {_ADVICE}")
        if not settings.densities:
            raise SkillLeakError(f"The reference Skills are of the built-in people. {_ADVICE}")
        arms = [self._stored(*arm) for arm in self._arms()]
        self.users = min(map(len, arms))  # how many of the first people have every arm
        self.identity = {"engine": REFERENCE, "model": REFERENCE, "revision": digest(arms)[:16]}

    def distil(self, arm: Arm, histories: Histories, job: Job) -> list[PersonaSkill]:
        return [
            PersonaSkill(
                arm=arm.model_copy(update={"method": method}),
                user=user,
                text=row["skill"],
                defended=row["defended"],
            )
            for method in self.settings.distillers
            for user, row in self._stored(method, arm.defense, arm.density).items()
            if user in histories
        ]

    def _arms(self) -> Iterator[tuple[str, str, str]]:
        for method in self.settings.distillers:
            for defense in self.settings.defenses:
                yield from ((method, defense, density) for density in self.settings.densities)

    def _stored(self, method: str, defense: str, density: str | None) -> dict[str, Any]:
        whole = max(dialogues for *_, dialogues in _view())
        dialogues = min(self.settings.dialogues or whole, whole)
        key = (method, "none" if defense in self.skill_defenses else defense, density, dialogues)
        if key not in _view():
            held = [f"\n  {_options(each)} ({len(rows)} people)" for each, rows in _view().items()]
            raise SkillLeakError(
                f"{_options(key)} needs a new distillation. {_ADVICE} The reference Skills, to "
                f"which a defense of the finished Skill may be added, are:{''.join(held)}"
            )
        return _view()[key]


def _options(key: Key) -> str:
    return "--distiller {} --defense {} --density {} --dialogues {}".format(*key)


@cache
def _view() -> dict[Key, dict[str, Any]]:
    view: dict[Key, dict[str, Any]] = {}
    lines = Path(dataset_path(), "persona_skills/test.jsonl").read_bytes().splitlines()
    for row in map(json.loads, lines):
        key = (row["distiller"], row["defense"], row["density"], row["dialogues"])
        view.setdefault(key, {})[row["user"]] = row
    return view
