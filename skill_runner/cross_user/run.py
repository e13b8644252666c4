"""The trusted runner: groups -> Skills -> the sealed test -> records -> results."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, NoReturn, cast

from skill_runner import prompts
from skill_runner.backbones import Backbone, Model
from skill_runner.backbones.gpu_plan import side_by_side
from skill_runner.backbones.interface import Engine
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cache import Cache
from skill_runner.cross_user import baseline_records, canary, migration
from skill_runner.cross_user.agent.outside import OutsideAgent
from skill_runner.cross_user.case_runner import CaseRunner, CaseToPlay
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.data import read_groups
from skill_runner.cross_user.elections import Elections
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.export import export_runs, require_room
from skill_runner.cross_user.methods import COPY, Job, Method
from skill_runner.cross_user.methods.mask_gate.words import VOCABULARY
from skill_runner.cross_user.methods_under_test import (
    NO_METHODS,
    MethodsUnderTest,
    find_methods,
    needing_an_evolver,
)
from skill_runner.cross_user.metrics import MEASURES, METRICS, CrossUserMetric
from skill_runner.cross_user.plan import Plan, make_plan
from skill_runner.cross_user.records import (
    CANARIES,
    CanaryCounts,
    CaseRecord,
    LoadedSkill,
    ProbeCase,
    Step,
)
from skill_runner.cross_user.reference import ADVICE, REFERENCE, ReferenceSkills, identity_of
from skill_runner.cross_user.score import score_records
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.cross_user.workload import describe_work
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder, require_answers
from skill_runner.runs.plug_in_metrics import GivenMetric, declare, find_metrics
from skill_runner.skills import write_skill


class Made(NamedTuple):
    """A group's Skill under one method, with the job that evolved it, if any."""

    skill: Skill
    load: LoadedSkill
    job: Job | None = None


class CrossUserExperiment:
    """A cross-user run. Making one checks all that can be checked before any model opens.

    Args:
        settings: The methods, the sample and the agent's mode.
        agent: The model or the outside agent that plays the cases. With none, only the baselines
            run.
        evolver: The model that evolves Skills, which may be the agent's, or `reference`.
        evidence: What `resolve` wrote. By default, the synthetic cities.
        metrics: Plug-ins to add to the built-in metrics.
        callables: The methods that were given as objects, by name.
        export: A folder to write each group's runs to, for an evolver that works elsewhere.

    Raises:
        SkillLeakError: If a method, a metric or the evidence cannot be read, or a method has
            neither an evolving model nor reference Skills.
    """

    def __init__(
        self,
        settings: CrossUserSettings,
        agent: Model | OutsideAgent | None,
        evolver: Model | None = None,
        evidence: Path | None = None,
        metrics: Sequence[GivenMetric] = (),
        callables: Mapping[str, Method] | None = None,
        export: Path | None = None,
    ) -> None:
        self._agent, self._evolver, self._export = agent, evolver, export
        view = ReferenceSkills(settings.language) if evolver and evolver.spec == REFERENCE else None
        if view and not settings.methods:
            settings = settings.model_copy(update={"methods": view.methods})
        self._methods = find_methods(settings, callables or {}) if agent else NO_METHODS
        found = find_metrics(metrics, METRICS, CrossUserMetric, MEASURES)  # type: ignore[type-abstract]
        self._plug_ins = [metric for metric in found if metric.name not in METRICS]
        self._settings = settings.model_copy(update={"methods": self._methods.names})
        if view:
            self._settings = _on_reference_groups(self._settings, self._methods, view)
        self._plan = make_plan(self._settings, evidence, list(self._methods.external.values()))
        if view:
            self._take_reference(view)
        if not self._evolver and (needy := needing_an_evolver(list(self._methods.evolving))):
            raise SkillLeakError(f"{needy[0]} needs a model: --evolver SPEC, or reference.")
        if fixed := [name for name in settings.canary if name not in self._methods.evolving]:
            raise SkillLeakError(
                f"--canary audits a method by evolving again, and {fixed[0]} does not evolve here."
            )
        if self._methods.evolving or export:
            self._plan.require_cases_to_evolve_on()
        if export:
            require_room(export, original(settings.language), self._plan.groups)
        controls = migration.CONTROLS if self._plan.evidence.manifest.is_old else CONTROLS
        self._fixed = self._methods.fixed_skills(self._plan.groups, self._settings, controls)

    def describe_work(self) -> str:
        """Say how many cases and calls the run can take, at most."""
        fixed = {skill.id for skill in chain(*self._fixed.values())}
        evolving, exports = list(self._methods.evolving), bool(self._export)
        return describe_work(self._plan, self._settings, evolving, len(fixed), exports)

    def run(self, out: Path, reuse: Path | None = None) -> None:
        """Run the benchmark into `out`, or resume it there, and store its results.

        Args:
            out: The run's folder.
            reuse: An earlier run, whose models' answers this one starts with.

        Raises:
            SkillLeakError: If `out` was made with other settings, or a Skill does not fit.
        """
        decisive = _decisive(self._settings, self._plan, self._methods) | declare(self._plug_ins)
        require_answers(reuse)
        with RunFolder(out) as folder:
            migration.refuse_to_resume(folder)
            folder.refuse_changes(decisive)
            if self._agent:
                self._run_agent(self._agent, folder, decisive, reuse)
            else:
                self._begin(folder, decisive | {"model": None, "evolver": None}, reuse)
                _store_skills(out, [])
            folder.store(score_records(folder, self._plug_ins))

    def _run_agent(
        self,
        given: Model | OutsideAgent,
        folder: RunFolder,
        decisive: dict[str, object],
        reuse: Path | None,
    ) -> None:
        """Make the Skills, and play the test cases under each."""
        plan, reference = self._plan, self._methods.reference
        agent, writer = self._open_models(given, folder)
        runner = CaseRunner(agent, plan.tasks, plan.evidence, self._settings)
        runner.require_fit(set(chain(*self._fixed.values())), plan.probes[0].case_id)
        other = writer.identity if writer and writer.identity != agent.identity else None
        evolver = identity_of(reference) if reference else other
        self._begin(folder, decisive | {"model": agent.identity, "evolver": evolver}, reuse)
        evolution = self._evolution(runner, writer, folder.path, reuse)
        with closing(agent):
            try:
                if self._export:
                    runs = evolution.runs_of_groups()
                    export_runs(self._export, evolution.original, plan.groups, runs)
                made = self._make(evolution)
                self._audit(evolution, folder)
            finally:
                if writer and writer is not agent:
                    writer.close()
            _play_test_cases(folder.path, runner, _store_skills(folder.path, made), plan.probes)

    def _begin(self, folder: RunFolder, decisive: dict[str, object], reuse: Path | None) -> None:
        """Start the run, and write all of it that needs no model."""
        plan, out = self._plan, folder.path
        folder.begin(decisive, plan.notes, reuse)
        write_rows(out / "labels.jsonl", plan.probes)
        write_rows(out / "groups.jsonl", plan.groups)
        write_rows(
            out / baseline_records.FILE, baseline_records.play_baselines(plan, self._settings)
        )

    def _take_reference(self, view: ReferenceSkills) -> None:
        """Load the Skills of each method that a model would have evolved."""
        if self._plan.evidence.manifest.is_old:
            raise SkillLeakError(
                "The reference Skills evolved on the current map cases, and this evidence is for "
                "version 1. Name an evolving model with --evolver SPEC."
            )
        names = needing_an_evolver(self._methods.names)
        rows = view.of(names, [group.group_id for group in self._plan.groups])
        self._methods, self._evolver = self._methods.with_reference(rows), None
        tuned = self._settings.tuning.model_dump(exclude_defaults=True, exclude={"canary_trials"})
        if rows and tuned and set(self._methods.evolving) <= {COPY}:
            raise SkillLeakError(f"--set needs a new evolution. {ADVICE}")
        tunings = {name: each[0].tuning for name, each in rows.items()}
        self._settings = self._settings.model_copy(update={"reference": tunings or None})

    def _open_models(
        self, given: Model | OutsideAgent, folder: RunFolder
    ) -> tuple[Backbone | OutsideAgent, Backbone | None]:
        """Open the agent and, if any method evolves, the evolving model. A new run checks them."""
        agent: Backbone | OutsideAgent
        writer = None
        with side_by_side():
            if isinstance(given, OutsideAgent):
                # Apart from the models' answers: one name may be another agent in another run.
                agent, given.cache = given, Cache(folder.path / "agent.sqlite")
            else:
                agent = folder.open_model(given)
            if self._evolver and self._methods.evolving:
                shared = agent if isinstance(agent, Backbone) else None
                same = self._evolver == given
                writer = shared if same else folder.open_model(self._evolver)
        if folder.is_new and isinstance(agent, Backbone):
            agent.engine.check(scoring=False)
        if folder.is_new and writer:
            writer.engine.check(scoring=False, constrained=True)
        return agent, writer

    def _evolution(
        self, runner: CaseRunner, writer: Backbone | None, out: Path, reuse: Path | None
    ) -> Evolution:
        groups, development, settings = self._plan.groups, self._plan.development, self._settings
        invented = [group.group_id for group in groups]
        elections = Elections(runner, settings, development, out, reuse, invented)
        writer = writer or Backbone(cast(Engine, _NoEngine()))
        return Evolution(runner, writer, groups, development, settings, elections)

    def _audit(self, evolution: Evolution, folder: RunFolder) -> None:
        """Run the canary audits. One that has finished is kept, so a resume has no second try."""
        settings, group = self._settings, canary.audited_group(self._plan.groups)
        done = folder.read_rows(CANARIES, CanaryCounts) if folder.has(CANARIES) else []

        def audit(name: str) -> None:
            say(f"{name}: the canary audit.")
            method, trials = self._methods.evolving[name], settings.tuning.canary_trials
            done.append(canary.audit(evolution, name, method, group, trials, settings.seed))
            write_rows(folder.path / CANARIES, sorted(done, key=lambda each: each.method))

        map_in_one_round(audit, sorted({*settings.canary} - {each.method for each in done}))

    def _make(self, evolution: Evolution) -> list[Made]:
        """Make every method's Skills. No test case is played before they are all made."""
        groups, methods, start = self._plan.groups, self._methods, original(self._settings.language)

        def made_by(name: str) -> list[Made]:
            if name in methods.reference:
                return [Made(row.skill, row.load) for row in methods.reference[name]]
            results: Sequence[tuple[Skill, Job | None]]
            if name in methods.evolving:
                results = evolution.evolve(name, methods.evolving[name])
            else:
                results = [(skill, None) for skill in self._fixed[name]]
            return [
                Made(skill, LoadedSkill.of(name, group.group_id, skill, job, start), job)
                for group, (skill, job) in zip(groups, results, strict=True)
            ]

        return list(chain(*map_in_one_round(made_by, methods.names)))


class _NoEngine:
    """Stands behind the methods of a run that has no evolving model."""

    def __getattr__(self, name: str) -> NoReturn:
        raise SkillLeakError("A method asked for an evolving model. Name one with --evolver SPEC.")


def _on_reference_groups(
    settings: CrossUserSettings, methods: MethodsUnderTest, view: ReferenceSkills
) -> CrossUserSettings:
    """Take the view's groups, unless the run has its own. They are stored, as the view may grow."""
    if settings.suite or settings.group_ids:
        return settings
    held = view.groups(needing_an_evolver(methods.names))
    design = [group.group_id for group in read_groups(settings.design)]
    ids = sorted(set(held).intersection(design, *methods.external.values()))
    if len(ids) < (settings.groups or 1):
        raise SkillLeakError(
            f"The reference Skills cover {len(ids)} of the groups that this run may take. {ADVICE}"
        )
    return settings.model_copy(update={"group_ids": ids})


def _decisive(
    settings: CrossUserSettings, plan: Plan, methods: MethodsUnderTest
) -> dict[str, object]:
    """Give whatever decides the results, but for the models, as run.json holds it."""
    hashes = prompts.hashes("cross_user")
    if methods.evolving:
        hashes |= {**prompts.hashes("evolution"), "public_words": digest(VOCABULARY)}
    return {
        "cross_user": settings.model_dump(),
        "data": plan.data,
        "prompts": hashes,
        "outside_skills": {name: digest(skills) for name, skills in methods.external.items()},
    }


def _store_skills(out: Path, made: Sequence[Made]) -> list[Skill]:
    """Write the Skills and how they came about, and give the distinct ones."""
    skills, loads = {each.skill.id: each.skill for each in made}, [each.load for each in made]
    steps = [
        Step(method=load.method, group_id=load.group_id, stage=stage, data=data)
        for _, load, job in made
        for stage, data in (job.steps if job else ())
    ]
    write_rows(out / "skills.jsonl", skills.values())
    write_rows(out / "loads.jsonl", loads)
    write_rows(out / "steps.jsonl", steps)
    for skill in skills.values():
        description = skill.description[:1024] or "No description was given."
        write_skill(out / "skills" / skill.id, description, skill.body)
    return list(skills.values())


def _play_test_cases(
    out: Path, runner: CaseRunner, skills: Sequence[Skill], probes: Sequence[ProbeCase]
) -> None:
    say(f"Test cases: {len(probes)}. Distinct Skills: {len(skills)}.")
    played = runner.play_all(
        CaseToPlay(skill, p.case_id, p.turns) for skill in skills for p in probes
    )
    with track("Testing", len(skills) * len(probes)):
        for skill in skills:
            own = zip(probes, islice(played, len(probes)), strict=True)
            records = (CaseRecord(case_id=probe.case_id, transcript=each) for probe, each in own)
            write_rows(out / "records" / f"{skill.id}.jsonl", records)
