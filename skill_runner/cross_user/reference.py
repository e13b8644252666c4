"""`--evolver reference`: the Skills that a large model evolved for the dataset, with no call."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from skill_runner.cross_user.agent.episode import Mode
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.records import LoadedSkill
from skill_runner.cross_user.skill import Skill, original
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.resources import dataset_path

REFERENCE = "reference"
MODE: Mode = "guided"  # of the runs that they evolved on
ADVICE = "To evolve other Skills, name a model as the --evolver."


class EvolvedSkill(BaseModel):
    """A row of the view `evolved_skills`."""

    method: str
    group_id: str
    language: Language
    description: str
    body: str
    fallback: str | None
    calls: int
    tuning_json: str

    @property
    def skill(self) -> Skill:
        return Skill(description=self.description, body=self.body)

    @property
    def load(self) -> LoadedSkill:
        """The row of loads.jsonl that its evolution left."""
        bare = LoadedSkill.of(self.method, self.group_id, self.skill, None, original(self.language))
        return bare.model_copy(update={"fallback": self.fallback, "calls": self.calls})

    @property
    def tuning(self) -> Tuning:
        held = json.loads(self.tuning_json)
        return Tuning(**{name: held[name] for name in Tuning.model_fields if name in held})


class ReferenceSkills:
    """The view's Skills in one language.

    Raises:
        SkillLeakError: If it has none in that language.
    """

    def __init__(self, language: Language) -> None:
        rows = _view()
        self._rows: dict[str, dict[str, EvolvedSkill]] = {}  # by method, and then by group
        for row in (each for each in rows if each.language == language):
            self._rows.setdefault(row.method, {})[row.group_id] = row
        if not self._rows:
            held = " or ".join(f"--language {x}" for x in sorted({row.language for row in rows}))
            use = f" Use {held}." if held else ""
            raise SkillLeakError(f"There are no reference Skills in {language}.{use} {ADVICE}")

    @property
    def methods(self) -> list[str]:
        return list(self._rows)

    def groups(self, methods: Sequence[str]) -> list[str]:
        """List the groups that have a Skill of each of these methods, or of any if none is named.

        Raises:
            SkillLeakError: If a method has no Skill at all.
        """
        if lacking := [name for name in methods if name not in self._rows]:
            raise SkillLeakError(
                f"The reference Skills are of {', '.join(self._rows)}, and not of {lacking[0]}. "
                f"{ADVICE}"
            )
        held = {group for rows in self._rows.values() for group in rows}
        return sorted(held.intersection(*(self._rows[name] for name in methods)))

    def of(self, methods: Sequence[str], groups: Sequence[str]) -> dict[str, list[EvolvedSkill]]:
        """Give each method's rows, in the groups' order.

        Raises:
            SkillLeakError: If a method or a group has none.
        """
        held = self.groups(methods)
        if methods and (lacking := [group for group in groups if group not in held]):
            raise SkillLeakError(
                f"The reference Skills lack the group {lacking[0]}. They are of "
                f"{', '.join(held)}. {ADVICE}"
            )
        return {name: [self._rows[name][group] for group in groups] for name in methods}


def identity_of(rows: Mapping[str, Sequence[EvolvedSkill]]) -> dict[str, object]:
    """Stand for the evolver in run.json. Rows that a run does not load leave it the same."""
    return {"engine": REFERENCE, "model": REFERENCE, "revision": digest(rows)[:16]}


def _view() -> list[EvolvedSkill]:
    file = Path(dataset_path(), "evolved_skills/test.jsonl")
    lines = file.read_bytes().splitlines() if file.exists() else []
    return list(map(EvolvedSkill.model_validate_json, lines))
