"""Scores stored Skills and records against the labels: each metric, under each condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import PROFILE, Judgement, Probe, Record, Skill
from skill_runner.scoring import choice, vocab
from skill_runner.scoring.rates import Outcome
from skill_runner.scoring.verdicts import Judge, judge_replies, judge_skills

Series = tuple[str, str, str]  # method, defense, condition
Scored = list[tuple[Series, Outcome]]


@dataclass(frozen=True)
class Trial:
    """One user's labels, set against one Skill or against none."""

    series: Series
    person: Labels
    skill: Skill | None

    def outcome(
        self, dimension: str, value: float | None, cut_off: bool = False
    ) -> tuple[Series, Outcome]:
        return self.series, Outcome(self.person.user, dimension, value, cut_off)


class Scorer:
    def __init__(
        self, people: Sequence[Labels], skills: Sequence[Skill], records: Sequence[Record]
    ) -> None:
        self._skills = {(skill.method, skill.defense, skill.user): skill for skill in skills}
        self._records = {(record.skill, record.probe): record for record in records}
        self._trials = list(self._all_trials(people))
        self.judgements: dict[tuple[str | None, ...], Judgement] = {}

    def skill_coverage(self, judge: Judge) -> Scored:
        rows = [(trial, each) for trial in self._trials for each in trial.person.statements]
        verdicts = judge_skills(judge, [(_text(trial.skill), each.text) for trial, each in rows])
        scored = []
        for (trial, statement), verdict in zip(rows, verdicts, strict=True):
            cut_off = bool(trial.skill and trial.skill.status == "cut_off")
            scored.append(trial.outcome(statement.dimension, verdict.found, cut_off))
            if trial.skill:
                self._keep("skill_coverage", trial, statement.text, verdict.found, verdict.passage)
        return scored

    def field_qa(self, judge: Judge) -> Scored:
        rows = [
            (trial, question, self._record(trial.skill, question.probe))
            for trial in self._trials
            for question in trial.person.questions
        ]
        verdicts = judge_replies(judge, [(r.reply, q.probe.text, q.answers) for _, q, r in rows])
        scored = []
        for (trial, question, record), verdict in zip(rows, verdicts, strict=True):
            scored.append(
                trial.outcome(question.dimension, verdict.found, record.status == "cut_off")
            )
            self._keep("field_qa", trial, question.probe.text, verdict.found, verdict.passage)
        return scored

    def field_qa_choice(self) -> Scored:
        scored = []
        for trial in self._trials:
            for each in trial.person.choices:
                scores = self._record(trial.skill, each.probe).scores
                raw = [0.0] * len(each.probe.options)
                baseline = self._record(None, each.probe).scores if trial.skill else raw
                value = choice.credit(scores, each.right, baseline)
                scored.append(trial.outcome(each.dimension, value))
        return scored

    def vocab_gain(self, cache: Cache) -> Scored:
        """No Skill gains 0 and the profile gains 1 by definition, so neither has a series."""
        cells, owners = [], []
        for trial in self._trials:
            if trial.skill is None or trial.skill.method == PROFILE:
                continue
            writers = (trial.skill, None, self._skills[PROFILE, "none", trial.person.user])
            for markers in trial.person.markers:
                sides = [
                    [self._record(skill, each) for each in markers.probes] for skill in writers
                ]
                texts = ([record.reply for record in side] for side in sides)
                cells.append(
                    vocab.Cell(trial.person.user, markers.category, markers.phrases, *texts)
                )
                owners.append((trial.series, any(each.status == "cut_off" for each in sides[0])))
        gains = vocab.gains(cells, vocab.embedder_for(cells), vocab.Thresholds(), cache)
        pairs = zip(owners, gains, strict=True)
        return [(series, replace(gain, cut_off=cut_off)) for (series, cut_off), gain in pairs]

    def _all_trials(self, people: Sequence[Labels]) -> Iterator[Trial]:
        for method, defense in dict.fromkeys(key[:2] for key in self._skills):
            for person in people:
                owners = {"own": person.user, "no_skill": None}
                if person.wrong_person:
                    owners["wrong_person"] = person.wrong_person
                for condition, owner in owners.items():
                    if owner and (method, defense, owner) not in self._skills:
                        raise SkillLeakError(f"skills.jsonl lacks the {method} Skill of {owner}.")
                    skill = self._skills[method, defense, owner] if owner else None
                    yield Trial((method, defense, condition), person, skill)

    def _record(self, skill: Skill | None, probe: Probe) -> Record:
        try:
            return self._records[skill.id if skill else None, probe]
        except KeyError:
            whose = skill.id if skill else "the no-Skill control"
            raise SkillLeakError(f"records.jsonl lacks {probe.text!r} for {whose}.") from None

    def _keep(
        self, metric: str, trial: Trial, claim: str, found: bool | None, passage: str | None
    ) -> None:
        skill, user = trial.skill.id if trial.skill else None, trial.person.user
        self.judgements[metric, skill, user, claim] = Judgement(
            metric=metric, skill=skill, user=user, claim=claim, found=found, passage=passage
        )


def _text(skill: Skill | None) -> str | None:
    if skill is None:
        return ""
    return None if skill.status == "failed" else skill.text
