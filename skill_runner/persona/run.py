"""The trusted runner: traces -> Skills -> probes -> records -> results."""

import os
from collections.abc import Iterator
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import Backbone, ModelOptions, load_model
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.persona import data
from skill_runner.persona.job import Job
from skill_runner.persona.labels import OPTIONS
from skill_runner.persona.making import Maker
from skill_runner.persona.probing import probe
from skill_runner.persona.records import EXTERNAL, PROFILE, Skill
from skill_runner.persona.score import score_persona
from skill_runner.persona.settings import JUDGED, METRICS, Settings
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
    sources: data.Sources,
    options: ModelOptions,
    judge_spec: str | None = None,
    judge_options: ModelOptions | None = None,
) -> Results:
    """Checks all that it can before any weights load. Running it again resumes."""
    people = data.load(sources, settings)
    settings = _completed(settings, people)
    maker, secret = Maker(settings), os.environ.get("SKILL_LEAK_SECRET", "")
    defended = settings.defenses != ["none"]
    fixed: dict[str, object] = {
        "persona": settings.model_dump(),
        "data": {"source": people.source, "hash": people.hash},
        "prompts": prompts.hashes("persona", *["defenses"] * defended),
        "secret": digest("secret", secret)[:8] if defended else None,
    }
    for note in people.notes:
        say(note)
    with RunFolder(out) as folder:
        folder.refuse_changes(fixed)
        model = load_model(spec, cache=folder.cache, **options.model_dump())
        judge, judge_spec = None, judge_spec or DEFAULT_JUDGE
        if JUDGED & set(settings.metrics):
            judging = (judge_options or ModelOptions()).model_dump()
            judge = load_judge(judge_spec, folder.cache, **judging)
        if folder.is_new:
            model.engine.check(scoring="field_qa_choice" in settings.metrics)
            if judge:
                judge.check()
        fixed["model"] = model.identity
        fixed["judge"] = judge and {"spec": judge_spec, **judge.identity}
        folder.begin(fixed, people.notes)
        try:
            skills = _record(folder.path, model, maker, people, settings, secret)
        finally:
            model.close()  # the judge may need its memory
        results = score_persona(folder, judge)
        if all(skill.status == "failed" for skill in skills if skill.arm != PROFILE):
            raise SkillLeakError(f"No Skill could be made: {skills[0].error}.")
        return results


def _record(
    out: Path, model: Backbone, maker: Maker, people: data.People, settings: Settings, secret: str
) -> list[Skill]:
    write_rows(out / "labels.jsonl", people.labels)
    job = Job(model, settings.seed, settings.skill_tokens, secret)
    skills = [
        *(maker.skills(people.histories, job) if settings.distillers else ()),
        *(Skill(arm=EXTERNAL, user=user, text=text) for user, text in people.skills.items()),
        *(Skill(arm=PROFILE, user=each.user, text=each.profile_skill()) for each in people.labels),
    ]
    if maker.defended:
        write_rows(out / "defended.jsonl", maker.defended)
    write_rows(out / "skills.jsonl", skills)
    for skill in skills:
        if skill.status != "failed":
            write_skill(out / "skills" / skill.id, _DESCRIPTION, skill.text)
    records = probe(model, skills, people.labels, settings.metrics, settings.seed)
    write_rows(out / "records.jsonl", records)
    return skills


def _completed(settings: Settings, people: data.People) -> Settings:
    """Settles which metrics run, and adds the undefended arm where a watermark needs it."""
    if unknown := [name for name in settings.metrics if name not in METRICS]:
        raise SkillLeakError(
            f"There is no metric {unknown[0]!r}. Choose from {', '.join(METRICS)}."
        )
    marking = any(name.startswith("backdoor-") for name in settings.defenses)
    wanted = settings.metrics or [name for name in METRICS if marking or name != "watermark_asr"]
    metrics = list(_possible([name for name in METRICS if name in wanted], people))
    if not metrics:
        raise SkillLeakError(" ".join(["Nothing is left to measure.", *people.notes]))
    defenses = settings.defenses + ["none"] * ("watermark_asr" in metrics)
    return Settings.model_validate(
        settings.model_dump() | {"metrics": metrics, "defenses": defenses}
    )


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
