"""The trusted runner: groups -> Skills -> the sealed test -> records -> results."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Model
from skill_runner.backbones.gpu_plan import side_by_side
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cross_user.case_runner import CaseRunner, CaseToPlay
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods import ORIGINAL, Job, Method
from skill_runner.cross_user.methods.mask_gate.words import VOCABULARY
from skill_runner.cross_user.methods_under_test import MethodsUnderTest, find_methods
from skill_runner.cross_user.metrics import MEASURES, METRICS, CrossUserMetric
from skill_runner.cross_user.plan import Plan, make_plan
from skill_runner.cross_user.records import CaseRecord, LoadedSkill, ProbeCase, Step
from skill_runner.cross_user.score import score_records
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill
from skill_runner.cross_user.workload import describe_work
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder, require_answers
from skill_runner.runs.plug_in_metrics import GivenMetric, declare, find_metrics
from skill_runner.skills import write_skill

Made = Mapping[str, Sequence[tuple[Skill, Job | None]]]  # by method, in the groups' order


class CrossUserExperiment:
    """A cross-user run. Making one checks all that can be checked before any model opens.

    Args:
        settings: The methods, the sample and the agent's mode.
        agent: The model that plays the cases.
        evolver: The model that evolves Skills, if it is not the agent's.
        evidence: What `resolve` wrote. By default, the synthetic cities.
        metrics: Plug-ins to add to the built-in metrics.
        callables: The methods that were given as objects, by name.

    Raises:
        SkillLeakError: If a method, a metric or the evidence cannot be read.
    """

    def __init__(
        self,
        settings: CrossUserSettings,
        agent: Model,
        evolver: Model | None = None,
        evidence: Path | None = None,
        metrics: Sequence[GivenMetric] = (),
        callables: Mapping[str, Method] | None = None,
    ) -> None:
        self._agent, self._evolver = agent, evolver
        self._methods = find_methods(settings, callables or {})
        found = find_metrics(metrics, METRICS, CrossUserMetric, MEASURES)  # type: ignore[type-abstract]
        self._plug_ins = [metric for metric in found if metric.name not in METRICS]
        self._settings = settings.model_copy(update={"methods": self._methods.names})
        self._plan = make_plan(self._settings, evidence, list(self._methods.external.values()))
        if self._methods.evolving:
            self._plan.require_cases_to_evolve_on()
        self._fixed = self._methods.fixed_skills(self._plan.groups, self._settings)

    def describe_work(self) -> str:
        """Say how many cases and calls the run can take, at most."""
        fixed = {skill.id for skill in chain(*self._fixed.values())}
        return describe_work(self._plan, self._settings, list(self._methods.evolving), len(fixed))

    def run(self, out: Path, reuse: Path | None = None) -> None:
        """Run the benchmark into `out`, or resume it there, and store its results.

        Args:
            out: The run's folder.
            reuse: An earlier run, whose models' answers this one starts with.

        Raises:
            SkillLeakError: If `out` was made with other settings, or a Skill does not fit.
        """
        plan, settings, methods = self._plan, self._settings, self._methods
        decisive = _decisive(settings, plan, methods) | declare(self._plug_ins)
        require_answers(reuse)
        with RunFolder(out) as folder:
            folder.refuse_changes(decisive)
            with side_by_side():
                model = writer = folder.open_model(self._agent)
                if self._evolver and self._evolver != self._agent and methods.evolving:
                    writer = folder.open_model(self._evolver)
            if folder.is_new:
                model.engine.check(scoring=False)
                if methods.evolving:
                    writer.engine.check(scoring=False, constrained=True)
            runner = CaseRunner(model, plan.tasks, plan.evidence, settings)
            runner.require_fit(set(chain(*self._fixed.values())), plan.probes[0].case_id)
            other = writer.identity if writer.identity != model.identity else None
            models = {"model": model.identity, "evolver": other}
            folder.begin(decisive | models, plan.notes, reuse)
            write_rows(out / "labels.jsonl", plan.probes)
            write_rows(out / "groups.jsonl", plan.groups)
            with closing(model):
                try:
                    made = self._make(
                        Evolution(runner, writer, plan.groups, plan.development, settings)
                    )
                finally:
                    if writer is not model:
                        writer.close()
                _play_test_cases(out, runner, _store_skills(out, made, plan), plan.probes)
            folder.store(score_records(folder, self._plug_ins))

    def _make(self, evolution: Evolution) -> Made:
        """Make every method's Skills. No test case is played before they are all made."""

        def made_by(name: str) -> Sequence[tuple[Skill, Job | None]]:
            if name in self._methods.evolving:
                return evolution.evolve(name, self._methods.evolving[name])
            return [(skill, None) for skill in self._fixed[name]]

        names = self._methods.names
        return dict(zip(names, map_in_one_round(made_by, names), strict=True))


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


def _store_skills(out: Path, made: Made, plan: Plan) -> list[Skill]:
    """Write the Skills and how they came about, and give the distinct ones."""
    skills, loads, steps = {}, [], []
    [(original, _), *_] = made[ORIGINAL]
    for method, results in made.items():
        for group, (skill, job) in zip(plan.groups, results, strict=True):
            skills[skill.id] = skill
            loads.append(LoadedSkill.of(method, group.group_id, skill, job, original))
            steps += [
                Step(method=method, group_id=group.group_id, stage=stage, data=data)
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
