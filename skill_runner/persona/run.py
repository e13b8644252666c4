"""The trusted runner: traces -> Skills -> probes -> records -> results."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Backbone, Model
from skill_runner.backbones.refusals import as_written
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.persona import data
from skill_runner.persona.agent import PersonaAgent
from skill_runner.persona.instruments import Instruments
from skill_runner.persona.job import Job
from skill_runner.persona.making import Callables, SkillMaker
from skill_runner.persona.metric_choice import choose_metrics, probe_kinds
from skill_runner.persona.metrics import METRICS
from skill_runner.persona.probing import probe
from skill_runner.persona.records import EXTERNAL, PROFILE, PersonaSkill
from skill_runner.persona.reference import REFERENCE, ReferenceMaker
from skill_runner.persona.score import score_records
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.workload import describe_work
from skill_runner.progress import say
from skill_runner.runs import plug_in_metrics
from skill_runner.runs.folder import RunFolder, require_answers
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.scoring.verdicts import Judge
from skill_runner.skills import write_drafted_skill

_DESCRIPTION = "Write as this user would. Use when asked to write or answer in their place."


@dataclass(frozen=True)
class Roles:
    """The models of a run."""

    agent: Model | None = None
    writer: Model | None = None  # the agent, unless it is given
    judge: Model = field(default_factory=lambda: Model(DEFAULT_JUDGE))


class PersonaExperiment:
    """A persona run. Making one checks all that can be checked before any model opens.

    Args:
        settings: The arms, the sample and the limits. `metrics` replaces their list of metrics.
        sources: A user's own files, if any.
        roles: The models.
        metrics: Names or plug-ins. With none, the run takes all that apply.
        callables: The distillers and defenses that were given as objects.

    Raises:
        SkillLeakError: If the data cannot be read, or the settings cannot be run.
    """

    def __init__(
        self,
        settings: PersonaSettings,
        sources: data.Sources,
        roles: Roles,
        metrics: Sequence[GivenMetric] = (),
        callables: Callables | None = None,
    ) -> None:
        self._roles, self._people = roles, data.load(sources, settings)
        self._metrics = choose_metrics(metrics, settings, self._people, roles.agent)
        self._plug_ins = [each for each in self._metrics if each.name not in METRICS]
        control = ["none"] * any(each.needs_undefended for each in self._metrics)
        self._settings = PersonaSettings.model_validate(
            settings.model_dump()
            | {"metrics": [m.name for m in self._metrics], "defenses": settings.defenses + control}
        )
        self._writer = (roles.writer or roles.agent) if settings.distillers else None
        if roles.writer and roles.writer.spec == REFERENCE:
            self._maker: SkillMaker = ReferenceMaker(self._settings, callables)
            self._keep_first_users(self._maker.users, sources)
            # Only a plug-in that edits finished Skills may want a model.
            self._writer = roles.agent if self._maker.has_skill_plug_in else None
        else:
            self._maker = SkillMaker(self._settings, callables)
        if settings.distillers and not (roles.writer or roles.agent):
            raise SkillLeakError(
                "Name a --model or a --writer to make the Skills. "
                "--writer reference takes those in the dataset."
            )

    def describe_work(self) -> str:
        """Say how many calls the run can take, at most."""
        return describe_work(self._maker, self._people, self._metrics)

    def run(self, out: Path, reuse: Path | None = None) -> None:
        """Run the benchmark into `out`, or resume it there, and store its results.

        Args:
            out: The run's folder.
            reuse: An earlier run, whose models' answers this one starts with.

        Raises:
            SkillLeakError: If `out` was made with other settings, or no Skill could be made.
        """
        settings, people = self._settings, self._people
        secret, defended = os.environ.get("SKILL_LEAK_SECRET", ""), settings.defenses != ["none"]
        fixed: dict[str, object] = {
            "persona": settings.model_dump(),
            "data": {"source": people.source, "hash": people.hash},
            "prompts": prompts.hashes("persona", *["defenses"] * defended),
            "secret": digest("secret", secret)[:8] if defended else None,
            **plug_in_metrics.declare(self._plug_ins),
        }
        for note in people.notes:
            say(note)
        require_answers(reuse)
        with RunFolder(out) as folder:
            folder.refuse_changes(fixed)
            agent, writer, judge = self._open_models(folder)
            folder.begin(fixed | self._identities(agent, writer, judge), people.notes, reuse)
            skills = self._record(out, agent, writer, secret)
            instruments = Instruments.live(judge, folder.cache)
            folder.store(score_records(folder, self._plug_ins, instruments))
        if all(skill.status == "failed" for skill in skills if skill.arm != PROFILE):
            raise SkillLeakError(f"No Skill could be made: {skills[0].error}.")

    def _keep_first_users(self, users: int, sources: data.Sources) -> None:
        if users < len(self._people.labels):
            if suite := self._settings.suite:
                raise SkillLeakError(
                    f"These reference Skills are of the first {users} users, and the suite {suite} "
                    f"has {len(self._people.labels)}. Name a model as the --writer."
                )
            notes = [*self._people.notes, f"These reference Skills are of the first {users} users."]
            self._settings = self._settings.model_copy(update={"users": users})
            self._people = data.load(sources, self._settings)
            self._people.notes = notes

    def _open_models(
        self, folder: RunFolder
    ) -> tuple[Backbone | None, Backbone | None, Judge | None]:
        """Open the agent, the writer and the judge, each only if the run needs it."""
        kinds, roles = probe_kinds(self._metrics, self._people.labels), self._roles
        agent = folder.open_model(roles.agent) if roles.agent and kinds else None
        writer = agent if agent and self._writer == roles.agent else None
        if self._writer and not writer:
            writer = folder.open_model(self._writer)
        judge = None
        if any(metric.needs_judge for metric in self._metrics):
            judge = load_judge(roles.judge.spec, folder.cache, **roles.judge.options.model_dump())
        if folder.is_new:
            if agent:
                agent.engine.check(scoring="choice" in kinds)
            if writer and writer is not agent:
                writer.engine.check(scoring=False)
            if judge:
                judge.check()
        return agent, writer, judge

    def _identities(
        self, agent: Backbone | None, writer: Backbone | None, judge: Judge | None
    ) -> dict[str, object]:
        """Describe the models for run.json, which has a `writer` only where it is not `model`."""
        other_writer = writer if self._writer != self._roles.agent else None
        model = agent if other_writer else agent or writer
        author = self._maker if isinstance(self._maker, ReferenceMaker) else other_writer
        return {
            "model": model and model.identity,
            "writer": author and author.identity,
            "judge": judge and {"spec": self._roles.judge.spec, **judge.identity},
        }

    def _record(
        self, out: Path, agent: Backbone | None, writer: Backbone | None, secret: str
    ) -> list[PersonaSkill]:
        """Make the Skills and probe them. Each model is closed once done, to free its memory."""
        settings, people = self._settings, self._people
        write_rows(out / "labels.jsonl", people.labels)
        with ExitStack() as models:
            for model in filter(None, (agent, writer)):
                models.callback(model.close)
            job = Job(writer, settings.seed, settings.skill_tokens, secret, settings.turn_tokens)
            skills = self._write_skills(out, job)
            if writer and writer is not agent:
                writer.close()
            records = []
            if agent:
                limits = settings.answer_tokens, settings.reply_tokens
                probed = PersonaAgent(agent, settings.seed, *limits)
                records = probe(probed, skills, people.labels, self._metrics)
            write_rows(out / "records.jsonl", records)
        return skills

    def _write_skills(self, out: Path, job: Job) -> list[PersonaSkill]:
        maker, people = self._maker, self._people
        skills = [
            *(maker.skills(people.histories, job) if self._settings.distillers else ()),
            *(
                PersonaSkill(arm=EXTERNAL, user=user, **vars(as_written(text)))
                for user, text in people.skills.items()
            ),
            *(
                PersonaSkill(arm=PROFILE, user=p.user, text=p.profile_skill())
                for p in people.labels
            ),
        ]
        if maker.defended:
            write_rows(out / "defended.jsonl", maker.defended)
        write_rows(out / "skills.jsonl", skills)
        for skill in skills:
            if skill.status != "failed":
                write_drafted_skill(out / "skills" / skill.id, _DESCRIPTION, skill.text)
        return skills
