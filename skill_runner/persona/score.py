"""Turns a run folder's records into its results and its report, with no backbone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows, write_text
from skill_runner.persona.labels import Labels
from skill_runner.persona.outcomes import Scored, Scorer, Series
from skill_runner.persona.records import PROFILE, Record, Skill
from skill_runner.persona.settings import Settings
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.report import render_report
from skill_runner.runs.results import Results, Row
from skill_runner.scoring import rates
from skill_runner.scoring.bootstrap import estimate
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.verdicts import Judge

JUDGED = ("skill_coverage", "field_qa")
_JUDGE_OPTIONS = ("revision", "dtype", "context", "reasoning_tokens")


def rescore(path: Path, judge_spec: str | None = None, **judge_options: Any) -> Results:
    """The folder may be someone else's, so it never names a server to call or code to trust."""
    if not (path / "run.json").is_file():
        raise SkillLeakError(f"{path} is not a run's folder: it has no run.json.")
    with RunFolder(path) as folder:
        settings = folder.read().settings
        if "persona" not in settings:
            raise SkillLeakError(f"{path} holds no benchmark run.")
        judge = None
        if stored := settings["judge"]:
            if judge_spec is None:
                judge_spec = stored["spec"]
                judge_options |= {name: stored[name] for name in _JUDGE_OPTIONS if name in stored}
            judge = load_judge(judge_spec, folder.cache, **judge_options)
        return score_persona(folder, judge)


def score_persona(folder: RunFolder, judge: Judge | None) -> Results:
    run = folder.read()
    settings = Settings.model_validate(run.settings["persona"])
    people = folder.read_rows("labels.jsonl", Labels)
    skills = folder.read_rows("skills.jsonl", Skill)
    records = folder.read_rows("records.jsonl", Record)
    scorer = Scorer(people, skills, records)
    scored: dict[str, Scored] = {}
    if judge and "skill_coverage" in settings.metrics:
        scored["skill_coverage"] = scorer.skill_coverage(judge)
    if judge and "field_qa" in settings.metrics:
        scored["field_qa"] = scorer.field_qa(judge)
    if "field_qa_choice" in settings.metrics:
        scored["field_qa_choice"] = scorer.field_qa_choice()
    if "vocab_gain" in settings.metrics:
        scored["vocab_gain"] = scorer.vocab_gain(folder.cache)
    results = Results(
        rows=[row for metric, some in scored.items() for row in _rows(metric, some, settings)],
        judge=dict(judge.identity) if judge else None,
        notes=[*run.notes, *_notes(people, skills, records)],
    )
    judgements = list(scorer.judgements.values())
    write_rows(folder.path / "verdicts.jsonl", judgements)
    write_text(folder.path / "report.html", render_report(run, results, skills, judgements))
    write_text(folder.path / "results.json", results.model_dump_json(indent=1) + "\n")
    return results


def _rows(metric: str, scored: Scored, settings: Settings) -> Iterator[Row]:
    series: dict[Series, list[rates.Outcome]] = {}
    for key, outcome in scored:
        series.setdefault(key, []).append(outcome)
    for method, defense in dict.fromkeys(key[:2] for key in series):
        own = series[method, defense, "own"]
        # With one user there is no wrong person, and these rows are undefined.
        wrong = series.get((method, defense, "wrong_person"), [])
        conditions = {
            "own": own,
            "no_skill": series.get((method, defense, "no_skill")),
            "wrong_person": wrong,
            "excess": rates.excess(own, wrong) if wrong else [],
        }
        for dimension in ("all", *rates.dimensions(own)):
            for condition, outcomes in conditions.items():
                if outcomes is None:
                    continue
                chosen = rates.in_dimension(outcomes, dimension)
                yield Row(
                    track="persona",
                    method=method,
                    defense=defense,
                    metric=metric,
                    condition=condition,
                    dimension=dimension,
                    slice={"density": settings.density} if settings.density else {},
                    **asdict(estimate(rates.user_rates(outcomes, dimension))),
                    unscored=rates.unscored(chosen),
                    cut_off=sum(outcome.cut_off for outcome in chosen),
                    skipped=sum(outcome.skipped for outcome in chosen),
                )


def _notes(
    people: Sequence[Labels], skills: Sequence[Skill], records: Sequence[Record]
) -> Iterator[str]:
    made = [skill for skill in skills if skill.method != PROFILE]
    if empty := [skill.id for skill in made if skill.status != "failed" and not skill.text]:
        yield f"{len(empty)} of {len(made)} Skills are empty: {', '.join(empty)}."
    for error, count in Counter(each.error for each in made if each.status == "failed").items():
        yield f"{count} of {len(made)} Skills failed, and are unscored: {error}."
    if cut_off := sum(skill.status == "cut_off" for skill in made):
        yield f"{cut_off} of {len(made)} Skills hit --skill-tokens, and are scored as they stand."
    for error, count in Counter(each.error for each in records if each.status == "failed").items():
        yield f"{count} of {len(records)} probes failed, and are unscored: {error}."
    if cut_off := sum(record.status == "cut_off" for record in records):
        yield f"{cut_off} of {len(records)} replies hit their limit, and are scored as they stand."
    if len(people) == 1:
        yield "With one user there is no wrong person, no excess and no interval."
    elif len(people) < 10:
        yield f"With only {len(people)} users, the intervals are too narrow to trust."
