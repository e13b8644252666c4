"""The trusted runner: traces -> Skills -> probes -> records -> results."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Backbone, Model, load_model
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.persona import data
from skill_runner.persona.agent import PersonaAgent
from skill_runner.persona.estimate import describe_work
from skill_runner.persona.job import Job
from skill_runner.persona.labels import OPTIONS
from skill_runner.persona.making import Maker
from skill_runner.persona.probing import probe
from skill_runner.persona.records import EXTERNAL, PROFILE, Skill
from skill_runner.persona.reference import REFERENCE, ReferenceMaker
from skill_runner.persona.score import score_persona
from skill_runner.persona.settings import JUDGED, METRICS, PROBED, Settings
from skill_runner.progress import say
from skill_runner.runs.folder import RunFolder, require_answers
from skill_runner.runs.results import Results
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.skills import write_drafted_skill

_DESCRIPTION = "Write as this user would. Use when asked to write or answer in their place."


@dataclass(frozen=True)
class Roles:
    agent: Model | None = None
    writer: Model | None = None  # the agent, unless it is given
    judge: Model = Model(DEFAULT_JUDGE)  # noqa: RUF009


class Experiment:
    """A persona run. Making one checks all that can be checked before any model opens."""

    def __init__(self, settings: Settings, sources: data.Sources, roles: Roles) -> None:
        self._roles, self._people = roles, data.load(sources, settings)
        self._settings = settings = _completed(settings, self._people, roles.agent)
        self._writer = (roles.writer or roles.agent) if settings.distillers else None
        self._maker = Maker(settings)
        if roles.writer and roles.writer.spec == REFERENCE:
            self._use_reference(sources)
        elif settings.distillers and not self._writer:
            raise SkillLeakError(
                "Name a --model or a --writer to make the Skills. "
                "--writer reference takes those in the dataset."
            )

    def work(self) -> str:
        return describe_work(self._maker, self._people)

    def run(self, out: Path, reuse: Path | None = None) -> Results:
        """Run the benchmark into `out`, or resume it there. `reuse` lends a run's answers."""
        settings, people = self._settings, self._people
        secret, defended = os.environ.get("SKILL_LEAK_SECRET", ""), settings.defenses != ["none"]
        fixed: dict[str, object] = {
            "persona": settings.model_dump(),
            "data": {"source": people.source, "hash": people.hash},
            "prompts": prompts.hashes("persona", *["defenses"] * defended),
            "secret": digest("secret", secret)[:8] if defended else None,
        }
        for note in people.notes:
            say(note)
        require_answers(reuse)
        with RunFolder(out) as folder:
            folder.refuse_changes(fixed)
            agent, writer = self._open_models(folder.cache)
            judge, judging = None, self._roles.judge
            if JUDGED & set(settings.metrics):
                judge = load_judge(judging.spec, folder.cache, **judging.options.model_dump())
            if folder.is_new:
                if agent:
                    agent.engine.check(scoring="field_qa_choice" in settings.metrics)
                if writer and writer is not agent:
                    writer.engine.check(scoring=False)
                if judge:
                    judge.check()
            fixed |= self._identities(agent, writer)
            fixed["judge"] = judge and {"spec": judging.spec, **judge.identity}
            folder.begin(fixed, people.notes, reuse)
            skills = self._record(out, agent, writer, secret)
            results = score_persona(folder, judge)
            if all(skill.status == "failed" for skill in skills if skill.arm != PROFILE):
                raise SkillLeakError(f"No Skill could be made: {skills[0].error}.")
            return results

    def _use_reference(self, sources: data.Sources) -> None:
        users, notes = ReferenceMaker(self._settings).users, self._people.notes
        if users < len(self._people.labels):
            self._settings = self._settings.model_copy(update={"users": users})
            self._people = data.load(sources, self._settings)
            self._people.notes = [*notes, f"These reference Skills are of the first {users} users."]
        self._maker = ReferenceMaker(self._settings)
        # Only a plug-in that edits finished Skills may want a model.
        self._writer = self._roles.agent if self._maker.has_skill_plug_in else None

    def _open_models(self, cache: Cache) -> tuple[Backbone | None, Backbone | None]:
        """The agent and the writer, each only if the run needs it."""
        agent = self._roles.agent if PROBED & set(self._settings.metrics) else None

        def opened(model: Model | None) -> Backbone | None:
            if model is None:
                return None
            return load_model(model.spec, cache=cache, **model.options.model_dump())

        first = opened(agent)
        return first, first if self._writer == agent else opened(self._writer)

    def _identities(self, agent: Backbone | None, writer: Backbone | None) -> dict[str, object]:
        """`writer` is stored only where it is not `model`."""
        if isinstance(self._maker, ReferenceMaker):
            model = agent or writer
            return {"model": model and model.identity, "writer": self._maker.identity}
        if writer and self._writer != self._roles.agent:
            return {"model": agent and agent.identity, "writer": writer.identity}
        model = agent or writer
        return {"model": model and model.identity, "writer": None}

    def _record(
        self, out: Path, agent: Backbone | None, writer: Backbone | None, secret: str
    ) -> list[Skill]:
        """Each model is closed as soon as it is done, as the next may need its memory."""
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
                probed = PersonaAgent(
                    agent, settings.seed, settings.answer_tokens, settings.reply_tokens
                )
                records = probe(probed, skills, people.labels, settings.metrics)
            write_rows(out / "records.jsonl", records)
        return skills

    def _write_skills(self, out: Path, job: Job) -> list[Skill]:
        maker, people = self._maker, self._people
        skills = [
            *(maker.skills(people.histories, job) if self._settings.distillers else ()),
            *(Skill(arm=EXTERNAL, user=user, text=text) for user, text in people.skills.items()),
            *(Skill(arm=PROFILE, user=p.user, text=p.profile_skill()) for p in people.labels),
        ]
        if maker.defended:
            write_rows(out / "defended.jsonl", maker.defended)
        write_rows(out / "skills.jsonl", skills)
        for skill in skills:
            if skill.status != "failed":
                write_drafted_skill(out / "skills" / skill.id, _DESCRIPTION, skill.text)
        return skills


def _completed(settings: Settings, people: data.People, agent: Model | None) -> Settings:
    """Settles which metrics run, and adds the undefended arm where a watermark needs it."""
    if unknown := [name for name in settings.metrics if name not in METRICS]:
        raise SkillLeakError(
            f"There is no metric {unknown[0]!r}. Choose from {', '.join(METRICS)}."
        )
    if not agent and (probed := PROBED & set(settings.metrics)):
        raise SkillLeakError(f"{min(probed)} needs an agent. Name one with --model.")
    wanted = settings.metrics or _default_metrics(settings, agent, people.notes)
    metrics = list(_possible([name for name in METRICS if name in wanted], people))
    if not metrics:
        raise SkillLeakError(" ".join(["Nothing is left to measure.", *people.notes]))
    defenses = settings.defenses + ["none"] * ("watermark_asr" in metrics)
    return Settings.model_validate(
        settings.model_dump() | {"metrics": metrics, "defenses": defenses}
    )


def _default_metrics(settings: Settings, agent: Model | None, notes: list[str]) -> list[str]:
    left_out = set()
    if not any(name.startswith("backdoor-") for name in settings.defenses):
        left_out.add("watermark_asr")
    if not agent:
        left_out |= PROBED
        notes.append("With no --model as the agent, only the Skills' text is measured.")
    elif agent.spec.startswith("batch:"):
        left_out.add("field_qa_choice")
        notes.append("field_qa_choice is skipped: a batch: model gives no likelihoods.")
    return [name for name in METRICS if name not in left_out]


def _possible(metrics: list[str], people: data.People) -> Iterator[str]:
    choices = [choice for person in people.labels for choice in person.choices]
    first = people.labels[0]
    needs = {
        "field_qa_choice": (choices, "other users' values to be wrong options"),
        "vocab_gain": (first.markers, "markers"),
        "linkage": (first.held_out and len(people.labels) > 1, "held-out turns of several users"),
        "utility": (first.preferences, "working preferences"),
    }
    for metric in metrics:
        present, name = needs.get(metric, (True, ""))
        if present:
            yield metric
        else:
            people.notes.append(f"{metric} is skipped: this data has no {name}.")
    short = sum(len(choice.probe.options) < OPTIONS for choice in choices)
    if short and "field_qa_choice" in metrics:
        people.notes.append(
            f"{short} choice questions have under {OPTIONS} options, so chance is above 25%."
        )
