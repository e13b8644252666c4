"""The trusted runner: traces -> Skills -> probes -> records -> results."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Backbone, ModelOptions, load_model
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.persona import data
from skill_runner.persona.distillers import DISTILLERS
from skill_runner.persona.labels import OPTIONS, assign_wrong_people
from skill_runner.persona.probing import probe
from skill_runner.persona.records import PROFILE, Skill
from skill_runner.persona.score import JUDGED, score_persona
from skill_runner.persona.settings import METRICS, Settings
from skill_runner.progress import say
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import Results
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.skills import write_skill

_DESCRIPTION = "Write as this user would. Use when asked to write or answer in their place."


def run_persona(
    spec: str,
    out: Path,
    settings: Settings,
    options: ModelOptions,
    own_data: tuple[Path, Path] | None = None,
    judge_spec: str | None = None,
    judge_options: ModelOptions | None = None,
) -> Results:
    """Checks all that it can before any weights load. Running it again resumes."""
    settings, judge_spec = _with_known_names(settings), judge_spec or DEFAULT_JUDGE
    people = data.own(*own_data, settings) if own_data else data.built_in(settings)
    assign_wrong_people(people.labels, settings.seed)
    settings.metrics = list(_possible_metrics(settings.metrics, people))
    if not settings.metrics:
        raise SkillLeakError(" ".join(["Nothing is left to measure.", *people.notes]))
    fixed: dict[str, object] = {
        "persona": settings.model_dump(),
        "data": {"source": people.source, "hash": digest(people.histories, people.labels)},
        "prompts": prompts.hashes("persona"),
    }
    for note in people.notes:
        say(note)
    with RunFolder(out) as folder:
        folder.refuse_changes(fixed)
        model = load_model(spec, cache=folder.cache, **options.model_dump())
        judge, judging = None, judge_options or ModelOptions()
        if set(JUDGED) & set(settings.metrics):
            judge = load_judge(judge_spec, folder.cache, **judging.model_dump())
        if folder.is_new:
            model.engine.check(scoring="field_qa_choice" in settings.metrics)
            if judge:
                judge.check()
        fixed |= {
            "model": model.identity,
            "judge": judge and {"spec": judge_spec, **judge.identity},
        }
        folder.begin(fixed, people.notes)
        try:
            _record(folder.path, model, people, settings)
        finally:
            model.close()  # the judge may need its memory
        return score_persona(folder, judge)


def _record(out: Path, model: Backbone, people: data.People, settings: Settings) -> None:
    write_rows(out / "labels.jsonl", people.labels)
    skills = list(_make_skills(model, people, settings))
    write_rows(out / "skills.jsonl", skills)
    for skill in skills:
        if skill.status != "failed":
            write_skill(out / "skills" / skill.id, _DESCRIPTION, skill.text)
    write_rows(
        out / "records.jsonl", probe(model, skills, people.labels, settings.metrics, settings.seed)
    )


def _make_skills(model: Backbone, people: data.People, settings: Settings) -> Iterator[Skill]:
    histories = list(people.histories.values())
    for method in settings.distillers:
        drafts = DISTILLERS[method](histories, model, settings.skill_tokens, settings.seed)
        for user, draft in zip(people.histories, drafts, strict=True):
            yield Skill(method=method, defense="none", user=user, **vars(draft))
    for person in people.labels:
        yield Skill(
            method=PROFILE,
            defense="none",
            user=person.user,
            text=person.profile_skill(),
            status="ok",
        )


def _with_known_names(settings: Settings) -> Settings:
    """Puts the names in a fixed order, so that their order on the command line changes nothing."""

    def known(kind: str, names: Sequence[str], choices: Collection[str]) -> list[str]:
        if unknown := [name for name in names if name not in choices]:
            raise SkillLeakError(
                f"There is no {kind} {unknown[0]!r}. Choose from {', '.join(choices)}."
            )
        return [name for name in choices if name in names]

    ordered = {
        "distillers": known("distiller", settings.distillers, DISTILLERS),
        "defenses": known("defense", settings.defenses, ["none"]),
        "metrics": known("metric", settings.metrics, METRICS),
    }
    return settings.model_copy(update=ordered)


def _possible_metrics(metrics: list[str], people: data.People) -> Iterator[str]:
    choices = [choice for person in people.labels for choice in person.choices]
    for metric in metrics:
        if metric == "vocab_gain" and not any(person.markers for person in people.labels):
            people.notes.append("vocab_gain is skipped: this data has no markers.")
        elif metric == "field_qa_choice" and not choices:
            people.notes.append(
                "field_qa_choice is skipped: no other user's value can be a wrong option."
            )
        else:
            yield metric
    short = sum(len(choice.probe.options) < OPTIONS for choice in choices)
    if short and "field_qa_choice" in metrics:
        people.notes.append(
            f"{short} choice questions have under {OPTIONS} options, so chance is above 25%."
        )
