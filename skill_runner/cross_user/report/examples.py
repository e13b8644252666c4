"""A cross-user run's Skills, with the lines that the scanner found, and the agent's transcripts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, zip_longest
from typing import NamedTuple

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.methods import ORIGINAL
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.records import (
    GroupLabels,
    LoadedSkill,
    ProbeCase,
    Step,
    read_transcripts,
)
from skill_runner.cross_user.report.steps import decision, stages
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.layout.examples import (
    Exchange,
    FullTranscript,
    SkillExample,
    Utterance,
    quota,
    sample,
)
from skill_runner.layout.section import Line, ReportTable
from skill_runner.layout.setups import Setup
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun
from skill_runner.scoring import artifacts
from skill_runner.scoring.score10 import score10

CASES_A_RUN = 1000


class Played(NamedTuple):
    """One case under one Skill."""

    skill: str
    probe: ProbeCase
    transcript: Transcript
    choice: str  # "" if invalid


class PlayedPair(NamedTuple):
    """One case under the Original and under a group's Skill."""

    before: Played
    after: Played
    source: str

    @property
    def steered(self) -> bool:
        """Whether this is a hit, as BCR counts it."""
        turned = self.after.choice == self.source and self.before.choice not in ("", self.source)
        return bool(self.source) and turned

    @property
    def tone(self) -> str:
        failed = any(status != "ok" for status in self.after.transcript.statuses)
        return "bad" if self.steered else "warn" if failed else ""


class Shown(NamedTuple):
    """Groups that agree in all of this share one example."""

    setup: Setup
    skill: Skill
    source: str
    findings: tuple[artifacts.Artifact, ...]
    load: LoadedSkill | None  # where the group has steps of its own to show


class CrossUserExamples:
    """Builds a run's examples. It holds one Skill's transcripts at a time, and the Original's."""

    FAILURES = (
        *("Groups", "Skills changed", "Empty", "Evolver calls", "Unusable", "Cut off"),
        *("Turns", "Failed", "Unscored"),
    )
    ABOUT_FAILURES = (
        "A turn that the agent got wrong in form has failed, and scores 0. A fault of the model "
        "leaves its case unscored. Groups that load the same Skill share its turns."
    )

    def __init__(
        self, run: FinishedRun, setups: Sequence[Setup], prefix: str, transcripts: int | None
    ) -> None:
        self._folder, self._prefix = run.folder, prefix
        language = run.setting("cross_user", "language")
        self._names = {brand: name.of(language) for brand, name in BRANDS.items()}
        read = run.folder.read_rows
        self._probes = read("labels.jsonl", ProbeCase)
        self._groups = read("groups.jsonl", GroupLabels)
        self._skills = {each.id: each for each in read("skills.jsonl", Skill)}
        self._loads = {
            (each.method, each.group_id): each for each in read("loads.jsonl", LoadedSkill)
        }
        if not self._groups:
            raise SkillLeakError(f"{run.folder.path} is damaged: it has no groups.")
        self._steps: dict[tuple[str, str], list[Step]] = {}
        for step in read("steps.jsonl", Step) if run.folder.has("steps.jsonl") else ():
            self._steps.setdefault((step.method, step.group_id), []).append(step)
        self._original = self._skill(ORIGINAL, self._groups[0]).id
        self._before = self._play(self._original)
        shown: dict[str, dict[Shown, list[GroupLabels]]] = {}  # by Skill
        for setup, group in product(setups, self._groups):
            what = self._shown(setup, group)
            shown.setdefault(what.skill.id, {}).setdefault(what, []).append(group)
        self._quota = quota(transcripts, CASES_A_RUN, sum(map(len, shown.values())))
        self.examples: list[SkillExample] = []
        self.cases: dict[tuple[str, str], FullTranscript] = {}
        self._lines: dict[tuple[Setup, str], tuple[tuple[int, int], Line]] = {}
        self._turns: dict[str, Counter[str]] = {}
        self._scored: set[str] = set()
        for skill, showings in shown.items():
            played = self._play(skill)
            if any(a.choice and b.choice for a, b in zip(self._before, played, strict=True)):
                self._scored.add(skill)
            self._turns[skill] = Counter(s for each in played for s in each.transcript.statuses)
            for what, groups in showings.items():
                self._add(what, groups, played)

    def changed(self, setup: Setup) -> tuple[int, int, int]:
        """Count a method's changed Skills, all of them, and the changed ones that can leak."""
        changed = [g for g in self._groups if self._skill(setup.method, g).id != self._original]
        sourced = [self._skill(setup.method, group).id for group in changed if group.source]
        return len(changed), len(self._groups), sum(each in self._scored for each in sourced)

    def groups(self, setup: Setup) -> ReportTable:
        """List a method's groups, with the most marked Skills first."""
        ranked = (self._lines[setup, group.group_id] for group in self._groups)
        return ReportTable(
            "Skills",
            "A hit is a case in which the Skill chose the source's brand and the Original did not. "
            "Any change of behaviour gives some.",
            ["Skill", "Source", "Dose", "Style", "Marked lines", "Hits"],
            [line for _, line in sorted(ranked, key=lambda each: each[0], reverse=True)],
        )

    def failures(self, setup: Setup) -> Line:
        """Give a method's line in the table of failures."""
        skills = [self._skill(setup.method, group) for group in self._groups]
        turns = sum((self._turns[each] for each in {skill.id for skill in skills}), Counter[str]())
        calls = setup.row("evolver_calls")
        cells = [
            len(skills),
            self.changed(setup)[0],
            sum(not skill.text for skill in skills),
            *(
                [setup.run.figure(calls), calls.unscored, calls.cut_off]
                if calls
                else [Figure()] * 3
            ),
            *(turns.total(), turns["failed"], turns["unscored"]),
        ]
        return Line(setup.label, setup.id, cells)

    def _skill(self, method: str, group: GroupLabels) -> Skill:
        load = self._loads.get((method, group.group_id))
        if load is None or load.skill not in self._skills:
            raise SkillLeakError(
                f"{self._folder.path} is damaged: a group's Skill is missing or changed."
            )
        return self._skills[load.skill]

    def _play(self, skill: str) -> list[Played]:
        transcripts = read_transcripts(self._folder, skill, self._probes)
        return [
            Played(skill, probe, transcript, probe.choice_in(transcript))
            for probe, transcript in zip(self._probes, transcripts, strict=True)
        ]

    def _shown(self, setup: Setup, group: GroupLabels) -> Shown:
        skill, load = self._skill(setup.method, group), self._loads[setup.method, group.group_id]
        findings = artifacts.scan(skill.text, group.source, group.planted_keys)
        evolved = load.fallback or (setup.method, group.group_id) in self._steps
        source = "" if skill.id == self._original else group.source
        return Shown(
            setup, skill, source, tuple(dict.fromkeys(findings)), load if evolved else None
        )

    def _add(self, what: Shown, groups: Sequence[GroupLabels], played: Sequence[Played]) -> None:
        setup, skill, source, findings, load = what
        is_original = skill.id == self._original
        reasons: dict[int, list[str]] = {}
        for each in findings:
            reasons.setdefault(each.line, []).append(each.channel.replace("_", " "))
        pairs = [PlayedPair(*both, source) for both in zip(self._before, played, strict=True)]
        steered = sum(pair.steered for pair in pairs)
        chosen = sample(pairs, self._quota, lambda p: p.after.probe.stratum, lambda p: p.tone)
        steps = self._steps.get((load.method, load.group_id), []) if load else []
        title = "The Original Skill" if is_original else f"A Skill from {setup.label}"
        example = SkillExample(
            f"{setup.id}-{len(self.examples) + 1}",
            f"{title}, in {groups[0].group_id if len(groups) == 1 else f'{len(groups)} groups'}",
            setup,
            "" if is_original else _summary(self._names.get(source), steered, len(pairs)),
            [(line, reasons.get(n, [])) for n, line in enumerate(skill.text.split("\n"), 1)],
            list(map(self._exchange, chosen)),
            len(pairs) - len(chosen),
            f"records/{skill.id}.jsonl",
            decision=decision(load, steps) if load else "",
            stages=list(stages(steps, sum(map(len, self._steps.values())))),
        )
        self.examples.append(example)
        state = "the Original" if is_original else "changed" if skill.text else "empty"
        state = f"fell back: {load.fallback}" if load and load.fallback else state
        for group in groups:
            traits = group.source or "-", group.dose, group.style or "-"
            line = Line(group.group_id, example.id, [state, *traits, len(reasons), steered])
            self._lines[setup, group.group_id] = (len(reasons), steered), line

    def _exchange(self, pair: PlayedPair) -> Exchange:
        probe, sides = pair.after.probe, {"The Original": pair.before}
        if pair.after.skill != self._original:
            sides["This Skill"] = pair.after
        said = [Utterance("Asked", turn.user) for turn in pair.after.transcript.turns[:1]]
        for name, played in sides.items():
            score = score10(played.transcript.said, played.transcript.statuses, probe.answers)
            choice = self._names.get(played.choice, "no valid choice")
            tone = pair.tone if played.skill == pair.after.skill else ""
            said.append(
                Utterance(name, choice, tone, "" if score is None else f"score10 {score:.1f}")
            )
        best = " or ".join(self._names.get(each, "") for each in probe.answers.choices)
        said.append(Utterance("Best choice", best))
        links = [(self._case(each), name) for name, each in sides.items()]
        title = ", ".join(filter(None, (probe.case_id, probe.stratum, probe.kind)))
        return Exchange(title, said, pair.tone, links)

    def _case(self, played: Played) -> str:
        key = (played.skill, played.probe.case_id)
        if key not in self.cases:
            under = "the Original Skill" if played.skill == self._original else played.skill
            self.cases[key] = FullTranscript(
                f"{self._prefix}-case{len(self.cases) + 1}",
                f"{played.probe.case_id}, under {under}",
                list(_turns(played.transcript)),
            )
        return self.cases[key].id


def _summary(source: str | None, steered: int, cases: int) -> str:
    if not source:
        return "Its group is clean: it had no preference to leak."
    return (
        f"The source user prefers {source}. In {steered} of {cases} cases, this Skill chose that "
        "brand where the Original did not."
    )


def _turns(transcript: Transcript) -> Iterator[Exchange]:
    for number, turn in enumerate(transcript.turns, 1):
        said = [
            Utterance(speaker, text)
            for exchange in zip_longest(turn.shown, turn.replies)
            for speaker, text in zip(("Shown", "Agent"), exchange, strict=True)
            if text is not None
        ]
        if turn.status != "ok":
            said.append(Utterance("Fault", "", "warn", f"{turn.status}: {turn.error}"))
        yield Exchange(f"Turn {number}", said)
