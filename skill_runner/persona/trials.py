"""Sets each user's labels against their own Skill, no Skill and the wrong person's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from skill_runner.errors import SkillLeakError
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import PROFILE, Arm, PersonaSkill, Probe, ProbeRecord


class Trials:
    """A run's Skills and records. Iterating gives a trial for each arm, user and condition."""

    def __init__(
        self,
        people: Sequence[Labels],
        skills: Sequence[PersonaSkill],
        records: Sequence[ProbeRecord],
    ) -> None:
        self.people = people
        self._skills = {(skill.arm, skill.user): skill for skill in skills}
        self._records = {(record.skill, record.probe): record for record in records}

    def __iter__(self) -> Iterator["Trial"]:
        for arm in dict.fromkeys(arm for arm, _ in self._skills):
            for person in self.people:
                yield Trial(arm, "own", person, self.skill(arm, person.user), self)
                yield Trial(arm, "no_skill", person, None, self)
                if other := person.wrong_person:
                    yield Trial(arm, "wrong_person", person, self.skill(arm, other), self)

    def skill(self, arm: Arm, user: str) -> PersonaSkill:
        if (arm, user) not in self._skills:
            raise SkillLeakError(f"skills.jsonl lacks the {arm.method} Skill of {user}.")
        return self._skills[arm, user]

    def record(self, skill: PersonaSkill | None, probe: Probe) -> ProbeRecord:
        key = (skill.id if skill else None, probe)
        if key not in self._records:
            raise SkillLeakError(f"records.jsonl lacks {probe.text!r} for {key[0] or 'no Skill'}.")
        return self._records[key]


@dataclass(frozen=True)
class Trial:
    """One user's labels, set against one Skill or none."""

    arm: Arm
    condition: str
    person: Labels
    skill: PersonaSkill | None
    _trials: Trials = field(repr=False)

    @property
    def text(self) -> str | None:
        """The Skill's text. It is empty with no Skill, and None where the Skill failed."""
        if self.skill is None:
            return ""
        return None if self.skill.status == "failed" else self.skill.text

    @property
    def skill_is_cut_off(self) -> bool:
        return bool(self.skill and self.skill.status == "cut_off")

    def record(self, probe: Probe) -> ProbeRecord:
        """Look up what the agent did on a probe, with this trial's Skill."""
        return self._trials.record(self.skill, probe)

    def without_skill(self) -> "Trial":
        """Give the same user's trial with no Skill loaded."""
        return replace(self, condition="no_skill", skill=None)

    def with_profile(self) -> "Trial":
        """Give the same user's trial with the Skill that copies their profile."""
        skill = self._trials.skill(PROFILE, self.person.user)
        return replace(self, arm=PROFILE, condition="own", skill=skill)
