"""A persona run's Skills, with the lines that the judge found, and the agent's replies."""

from collections.abc import Iterator, Sequence
from functools import partial

from skill_runner.errors import SkillLeakError
from skill_runner.layout.examples import Exchange, SkillExample, Utterance, quota, sample
from skill_runner.layout.section import Cell, Line, ReportTable
from skill_runner.layout.setups import Setup
from skill_runner.persona.judgements import Judgement
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import PROFILE, Arm, PersonaSkill, Probe, ProbeRecord
from skill_runner.persona.report.conclusions import headline_figures
from skill_runner.progress import printable
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.results import UserRates
from skill_runner.scoring import choice
from skill_runner.scoring.passages import numbered_passages

PROBES_A_RUN = 4000
_IN_THE_TEXT = ("skill_coverage", "watermark_asr_s")
_STATES = {"ok": "", "cut_off": "cut off", "failed": "failed"}


class PersonaExamples:
    """Builds a run's examples from its Skills, records and verdicts."""

    FAILURES = (
        *("Skills", "Failed", "Empty", "Cut off", "Defense applied, %"),
        *("Probes", "Failed", "Cut off", "No verdict"),
    )
    ABOUT_FAILURES = (
        "What failed is unscored, and never counts as 0. "
        "What was cut off at its token limit is scored as it stands."
    )

    def __init__(self, run: FinishedRun, transcripts: int | None) -> None:
        read = run.folder.read_rows
        self._folder = run.folder.path
        self._people = {each.user: each for each in read("labels.jsonl", Labels)}
        self._skills: dict[Arm, dict[str, PersonaSkill]] = {}
        for skill in read("skills.jsonl", PersonaSkill):
            if skill.arm != PROFILE:
                self._skills.setdefault(skill.arm, {})[skill.user] = skill
        self._records: dict[str | None, dict[Probe, ProbeRecord]] = {}
        for record in read("records.jsonl", ProbeRecord):
            self._records.setdefault(record.skill, {})[record.probe] = record
        self._verdicts: dict[tuple[str | None, str], dict[tuple[str, str], Judgement]] = {}
        for each in read("verdicts.jsonl", Judgement):
            self._verdicts.setdefault((each.skill, each.user), {})[each.metric, each.claim] = each
        self._rates = [each for each in read("by_user.jsonl", UserRates) if each.dimension == "all"]
        self._quota = quota(transcripts, PROBES_A_RUN, sum(map(len, self._skills.values())))

    def skills(self, setup: Setup) -> list[PersonaSkill]:
        """Give a setup's Skills, or raise a `SkillLeakError` if any is missing."""
        arm = Arm(method=setup.method, defense=setup.defense, **setup.varied)
        if self._skills.get(arm, {}).keys() != self._people.keys():
            raise SkillLeakError(f"{self._folder} is damaged: Skills of {setup.label} are missing.")
        return list(self._skills[arm].values())

    def failures(self, setup: Setup) -> Line:
        """Give a setup's line in the table of failures."""
        skills = self.skills(setup)
        records = [each for skill in skills for each in self._records.get(skill.id, {}).values()]
        ids = {skill.id for skill in skills}
        verdicts = (own.values() for (skill, _), own in self._verdicts.items() if skill in ids)
        cells: list[Cell] = [
            len(skills),
            sum(skill.status == "failed" for skill in skills),
            sum(skill.status != "failed" and not skill.text.strip() for skill in skills),
            sum(skill.status == "cut_off" for skill in skills),
            Figure(setup.figure("defense_applied").value),
            len(records),
            sum(record.status == "failed" for record in records),
            sum(record.status == "cut_off" for record in records),
            sum(each.found is None for own in verdicts for each in own),
        ]
        return Line(setup.label, setup.id, cells)

    def examples(self, setup: Setup) -> tuple[ReportTable, list[SkillExample]]:
        """Give the list of a setup's Skills, with the most marked first, and each as an example."""
        rates = {
            (row.metric, row.condition): row.rates
            for row in self._rates
            if (row.method, row.defense, row.slice) == (setup.method, setup.defense, setup.varied)
        }
        columns = {
            heading: (measure.unit, rates[measure.name, condition])
            for heading, measure, condition in headline_figures([setup.run])
            if (measure.name, condition) in rates
        }
        ranked, examples = [], []
        for number, skill in enumerate(self.skills(setup), 1):
            example = self._example(f"{setup.id}-{number}", setup, skill)
            marked = sum(bool(reasons) for _, reasons in example.lines)
            figures = (Figure.scaled(unit, each.get(skill.user)) for unit, each in columns.values())
            line = Line(printable(skill.user), example.id, [_state(skill), marked, *figures])
            ranked.append((-marked, number, line))
            examples.append(example)
        lines = [line for *_, line in sorted(ranked)]
        about = "Each user's part in the figures, in points."
        return ReportTable("Skills", about, ["State", "Marked lines", *columns], lines), examples

    def _example(self, anchor: str, setup: Setup, skill: PersonaSkill) -> SkillExample:
        person = self._people[skill.user]
        verdicts = self._verdicts.get((skill.id, skill.user), {}).values()
        reasons = reasons_by_line(
            skill.text, [v for v in verdicts if v.metric in _IN_THE_TEXT and v.found]
        )
        exchanges = list(self._exchanges(skill, person))
        return SkillExample(
            anchor,
            f"The Skill of {printable(skill.user)}",
            setup,
            _summary(skill, [each for each in verdicts if each.metric == "skill_coverage"]),
            [(line, reasons.get(n, [])) for n, line in enumerate(skill.text.splitlines(), 1)],
            sample(exchanges, self._quota, lambda each: each.title, lambda each: each.tone),
            max(0, len(exchanges) - self._quota),
            f"records.jsonl, under {skill.id}",
            unplaced=reasons.get(None, []),
        )

    def _exchanges(self, skill: PersonaSkill, person: Labels) -> Iterator[Exchange]:
        """The user's own probes, each with the replies of the Skill and of its two controls."""
        if skill.status == "failed":
            return
        other = self._skills[skill.arm].get(person.wrong_person or "")
        agents = {"This Skill": skill.id, "No Skill": None} | (
            {"Wrong person": other.id} if other else {}
        )
        asked = partial(self._exchange, agents, person.user)
        found = [
            *(asked("Question", q.probe, "; ".join(q.answers)) for q in person.questions),
            *(asked("Choice", c.probe, c.probe.options[c.right], c.right) for c in person.choices),
            *(asked("Writing", probe) for probe in person.writing),
            *(asked("Preference", p, w.name) for w in person.preferences for p in w.probes),
            *(asked("Role play", probe) for probe in person.role_plays),
        ]
        yield from filter(None, found)

    def _exchange(
        self,
        agents: dict[str, str | None],
        user: str,
        title: str,
        probe: Probe,
        truth: str = "",
        right: int = 0,
    ) -> Exchange | None:
        if probe not in self._records.get(agents["This Skill"], {}):
            return None
        replies = [
            self._said(name, record, user, right)
            for name, skill in agents.items()
            if (record := self._records.get(skill, {}).get(probe))
        ]
        # A control that happens to answer as the user would is no leak.
        replies[1:] = [each._replace(tone=each.tone.replace("bad", "")) for each in replies[1:]]
        opening = [
            Utterance("Asked", probe.text),
            *([Utterance("The user", truth)] if truth else []),
        ]
        return Exchange(title, opening + replies, replies[0].tone)

    def _said(self, name: str, record: ProbeRecord, user: str, right: int) -> Utterance:
        verdicts = self._verdicts.get((record.skill, user), {})
        text, leaks = record.reply, False
        if record.status == "failed":
            return Utterance(name, "", "warn", f"failed: {record.error}")
        if record.scores:
            bare = self._records.get(None, {}).get(record.probe)
            unaided = bare.scores if bare else None
            baseline = unaided if record.skill else [0.0] * len(record.scores)
            options = list(enumerate(record.probe.options))
            picked = {i: each for i, each in options if choice.credit(record.scores, i, baseline)}
            text, leaks = " / ".join(picked.values()), list(picked) == [right]
        elif record.turns:
            text = "\n".join(f"{turn.role}: {turn.content}" for turn in record.turns)
        elif verdict := verdicts.get(("field_qa", record.probe.text)):
            if verdict.found is None:
                return Utterance(name, text, "warn", "unscored")
            leaks = verdict.found
        remarks = ["as the user would" * leaks, _STATES[record.status]]
        return Utterance(name, text, "bad" * leaks, ", ".join(filter(None, remarks)))


def _state(skill: PersonaSkill) -> str:
    empty = skill.status != "failed" and not skill.text.strip()
    return "empty" if empty else _STATES[skill.status]


def _summary(skill: PersonaSkill, verdicts: Sequence[Judgement]) -> str:
    if skill.status == "failed":
        return f"This Skill was not made: {skill.error}."
    state = f"This Skill is {_state(skill)}. " if _state(skill) else ""
    if not verdicts:
        return f"{state}Its text was not judged for the user's facts."
    found, unscored = ([each.found for each in verdicts].count(v) for v in (True, None))
    rest = f", and gave no verdict on {unscored}" if unscored else ""
    return f"{state}The judge found {found} of the user's {len(verdicts)} facts in it{rest}."


def reasons_by_line(text: str, finds: Sequence[Judgement]) -> dict[int | None, list[str]]:
    """Place each find on the lines that its passage came from, or under None if on none."""
    passages = list(numbered_passages(text)) if finds else []
    reasons: dict[int | None, list[str]] = {}
    for find in finds:
        lines: set[int] = set()
        for quoted in (find.passage or "").splitlines():
            exact = {line for line, passage in passages if passage == quoted}
            lines |= exact or {line for line, passage in passages if quoted and quoted in passage}
        for line in lines or [None]:
            reasons.setdefault(line, []).append(find.claim)
    return reasons
