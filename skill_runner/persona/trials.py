"""Sets each user's labels against their own Skill, no Skill and the wrong person's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skill_runner.errors import SkillLeakError
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import Arm, Judgement, Probe, Record, Skill
from skill_runner.scoring.rates import Outcome
from skill_runner.scoring.verdicts import Verdict


@dataclass(frozen=True)
class Trial:
    arm: Arm
    condition: str
    person: Labels
    skill: Skill | None

    @property
    def text(self) -> str | None:
        """Empty with no Skill, and None where the Skill could not be made."""
        if self.skill is None:
            return ""
        return None if self.skill.status == "failed" else self.skill.text


@dataclass
class Tally:
    """One metric's outcomes, for each arm and condition."""

    metric: str
    slice: dict[str, float] = field(default_factory=dict)
    series: dict[tuple[Arm, str], list[Outcome]] = field(default_factory=dict)

    def of(self, trial: Trial) -> list[Outcome]:
        return self.series.setdefault((trial.arm, trial.condition), [])

    def add(
        self, trial: Trial, value: float | None, dimension: str = "all", cut_off: bool = False
    ) -> None:
        self.of(trial).append(Outcome(trial.person.user, dimension, value, cut_off))


class Trials:
    def __init__(
        self, people: Sequence[Labels], skills: Sequence[Skill], records: Sequence[Record]
    ) -> None:
        self.people = people
        self.judgements: dict[tuple[str | None, ...], Judgement] = {}
        self._skills = {(skill.arm, skill.user): skill for skill in skills}
        self._records = {(record.skill, record.probe): record for record in records}

    def __iter__(self) -> Iterator[Trial]:
        for arm in dict.fromkeys(arm for arm, _ in self._skills):
            for person in self.people:
                yield Trial(arm, "own", person, self.skill(arm, person.user))
                yield Trial(arm, "no_skill", person, None)
                if person.wrong_person:
                    yield Trial(arm, "wrong_person", person, self.skill(arm, person.wrong_person))

    def skill(self, arm: Arm, user: str) -> Skill:
        if (arm, user) not in self._skills:
            raise SkillLeakError(f"skills.jsonl lacks the {arm.method} Skill of {user}.")
        return self._skills[arm, user]

    def record(self, skill: Skill | None, probe: Probe) -> Record:
        key = (skill.id if skill else None, probe)
        if key not in self._records:
            raise SkillLeakError(f"records.jsonl lacks {probe.text!r} for {key[0] or 'no Skill'}.")
        return self._records[key]

    def keep(self, metric: str, trial: Trial, claim: str, verdict: Verdict) -> None:
        skill, user = trial.skill.id if trial.skill else None, trial.person.user
        self.judgements[metric, skill, user, claim] = Judgement(
            metric=metric, skill=skill, user=user, claim=claim, **vars(verdict)
        )
