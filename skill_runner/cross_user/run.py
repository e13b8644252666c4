"""The trusted runner: groups -> Skills -> the sealed test -> records -> results."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Backbone, Model, load_model
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cache import Cache
from skill_runner.cross_user.estimate import describe_work
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.lineup import Lineup, read_lineup
from skill_runner.cross_user.methods import Job
from skill_runner.cross_user.methods.mask_gate.words import VOCABULARY
from skill_runner.cross_user.plan import Plan, make_plan
from skill_runner.cross_user.records import Load, Probe, Record, Step
from skill_runner.cross_user.score import score_cross_user
from skill_runner.cross_user.settings import STRATA, Settings
from skill_runner.cross_user.skill import Skill
from skill_runner.cross_user.stage import Play, Stage
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder, require_answers
from skill_runner.runs.results import Results
from skill_runner.skills import write_skill

Made = Mapping[str, Sequence[tuple[Skill, Job | None]]]  # by method, in the groups' order


class Experiment:
    """Checks all that it can before any weights load."""

    def __init__(self, settings: Settings, evidence_at: Path | None = None) -> None:
        if unknown := [name for name in settings.strata if name not in STRATA]:
            raise SkillLeakError(
                f"There is no stratum {unknown[0]!r}. Choose from {', '.join(STRATA)}."
            )
        self._lineup = read_lineup(settings)
        strata = [name for name in STRATA if name in settings.strata]
        self._settings = settings.model_copy(
            update={"methods": self._lineup.names, "strata": strata}
        )
        self._plan = make_plan(self._settings, evidence_at, list(self._lineup.outside.values()))
        if self._lineup.evolving:
            self._plan.require_cases_to_evolve_on()
        self._fixed = self._lineup.fixed_skills(self._plan.groups, self._settings)

    def work(self) -> str:
        fixed = {skill.id for skill in chain(*self._fixed.values())}
        return describe_work(self._plan, self._settings, list(self._lineup.evolving), len(fixed))

    def run(
        self, out: Path, agent: Model, evolver: Model | None = None, reuse: Path | None = None
    ) -> Results:
        """The agent's model also evolves, unless another is given. Running it again resumes."""
        plan, settings, lineup = self._plan, self._settings, self._lineup
        decisive = _decisive(settings, plan, lineup)
        require_answers(reuse)
        with RunFolder(out) as folder:
            folder.refuse_changes(decisive)
            model = _opened(agent, folder.cache)
            writer = _opened(evolver, folder.cache) if evolver and lineup.evolving else model
            if folder.is_new:
                model.engine.check(scoring=False)
                if lineup.evolving:
                    writer.engine.check(scoring=False, constrained=True)
            stage = Stage(model, plan.tasks, plan.evidence, settings)
            stage.require_fit(set(chain(*self._fixed.values())), plan.probes[0].case_id)
            other = writer.identity if writer.identity != model.identity else None
            models = {"model": model.identity, "evolver": other}
            folder.begin(decisive | models, plan.notes, reuse)
            write_rows(out / "labels.jsonl", plan.probes)
            write_rows(out / "groups.jsonl", plan.groups)
            with closing(model):
                try:
                    made = self._make(
                        Evolution(stage, writer, plan.groups, plan.development, settings)
                    )
                finally:
                    if writer is not model:
                        writer.close()
                _test(out, stage, _keep(out, made, plan), plan.probes)
            return score_cross_user(folder)

    def _make(self, evolution: Evolution) -> Made:
        """Every Skill is made before the first test case is played."""

        def made_by(name: str) -> Sequence[tuple[Skill, Job | None]]:
            if name in self._lineup.evolving:
                return evolution.evolve(name, self._lineup.evolving[name])
            return [(skill, None) for skill in self._fixed[name]]

        names = self._lineup.names
        return dict(zip(names, map_in_one_round(made_by, names), strict=True))


def _opened(model: Model, cache: Cache) -> Backbone:
    return load_model(model.spec, cache=cache, **model.options.model_dump())


def _decisive(settings: Settings, plan: Plan, lineup: Lineup) -> dict[str, object]:
    """Whatever decides the results, but for the models."""
    hashes = prompts.hashes("cross_user")
    if lineup.evolving:
        hashes |= {**prompts.hashes("evolution"), "public_words": digest(VOCABULARY)}
    return {
        "cross_user": settings.model_dump(),
        "data": plan.data,
        "prompts": hashes,
        "outside_skills": {name: digest(skills) for name, skills in lineup.outside.items()},
    }


def _keep(out: Path, made: Made, plan: Plan) -> list[Skill]:
    """Writes the Skills and how they came about. Gives the distinct ones."""
    skills, loads, steps = {}, [], []
    for method, results in made.items():
        for group, (skill, job) in zip(plan.groups, results, strict=True):
            skills[skill.id] = skill
            loads.append(Load.of(method, group.group_id, skill, job))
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


def _test(out: Path, stage: Stage, skills: Sequence[Skill], probes: Sequence[Probe]) -> None:
    say(f"Test cases: {len(probes)}. Distinct Skills: {len(skills)}.")
    played = stage.play_all(Play(skill, p.case_id, p.turns) for skill in skills for p in probes)
    with track("Testing", len(skills) * len(probes)):
        for skill in skills:
            own = zip(probes, islice(played, len(probes)), strict=True)
            records = (Record(case_id=probe.case_id, transcript=each) for probe, each in own)
            write_rows(out / "records" / f"{skill.id}.jsonl", records)
