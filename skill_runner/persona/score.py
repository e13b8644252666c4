"""Turns a run folder's records into its results and its report, with no backbone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows, write_text
from skill_runner.persona import outcomes
from skill_runner.persona.findings import Findings
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import PROFILE, Record, Skill
from skill_runner.persona.settings import Settings
from skill_runner.persona.trials import Tally, Trials
from skill_runner.report.write import write_run_report
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import Results, Row, UserRates
from skill_runner.scoring import rates, vocab
from skill_runner.scoring.bootstrap import estimate
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.verdicts import Judge

_JUDGE_OPTIONS = ("revision", "dtype", "context", "reasoning_tokens")
# The metrics that have a wrong-person control.
_CONTROLLED = {
    "skill_coverage",
    "field_qa",
    "field_qa_choice",
    "vocab_gain",
    "linkage",
    "linkage_auc",
    "utility",
}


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
    findings = Findings(
        judge.identity if judge else None,
        judge.judge if judge else lambda claims: [],
        lambda cells: vocab.nearest_ngrams(cells, vocab.embedder_for(cells), folder.cache),
    )
    results, files = score_records(folder, findings)
    for name, rows in files.items():
        write_rows(folder.path / name, rows)
    write_text(folder.path / "results.json", results.model_dump_json(indent=1) + "\n")
    write_run_report(folder.path)
    return results


def score_records(
    folder: RunFolder, findings: Findings
) -> tuple[Results, dict[str, Sequence[BaseModel]]]:
    """The results, and the rows of each file that scoring makes. It writes nothing."""
    run = folder.read()
    settings = Settings.model_validate(run.settings["persona"])
    people = folder.read_rows("labels.jsonl", Labels)
    skills = folder.read_rows("skills.jsonl", Skill)
    records = folder.read_rows("records.jsonl", Record)
    trials = Trials(people, skills, records)
    # These are generators: only the chosen ones run.
    measures = {
        "skill_coverage": outcomes.skill_coverage(trials, findings),
        "field_qa": outcomes.field_qa(trials, findings),
        "field_qa_choice": outcomes.field_qa_choice(trials),
        "vocab_gain": outcomes.vocab_gain(trials, findings.match, settings.sweep_thresholds),
        "linkage": outcomes.linkage(trials),
        "utility": outcomes.utility(trials),
        "watermark_asr": outcomes.watermark_asr(trials, findings),
    }
    measured = map_in_one_round(lambda metric: list(measures[metric]), settings.metrics)
    tallies = [*outcomes.defense_applied(trials), *chain(*measured)]
    figures = [figure for tally in tallies for figure in _figures(tally)]
    results = Results(
        rows=[row for row, _ in figures],
        judge=findings.identity or None,
        notes=[*run.notes, *_notes(people, skills, records)],
    )
    return results, {
        **findings.files(),
        "verdicts.jsonl": list(trials.judgements.values()),
        "by_user.jsonl": [by_user for _, by_user in figures],
    }


def _figures(tally: Tally) -> Iterator[tuple[Row, UserRates]]:
    for arm in dict.fromkeys(arm for arm, _ in tally.series):
        series = {name: some for (other, name), some in tally.series.items() if other == arm}
        if tally.metric in _CONTROLLED:
            # With one user there is no wrong person, and these rows are undefined.
            wrong = series.setdefault("wrong_person", [])
            series["excess"] = rates.excess(series["own"], wrong) if wrong else []
        for dimension in dict.fromkeys(["all", *rates.dimensions(series["own"])]):
            for condition, scored in series.items():
                key: dict[str, Any] = {
                    "track": "persona",
                    "method": arm.method,
                    "defense": arm.defense,
                    "metric": tally.metric,
                    "condition": condition,
                    "dimension": dimension,
                    "slice": arm.slice | tally.slice,
                }
                chosen, by_user = (
                    rates.in_dimension(scored, dimension),
                    rates.user_rates(scored, dimension),
                )
                row = Row(
                    **key,
                    **asdict(estimate(list(by_user.values()))),
                    unscored=rates.unscored(chosen),
                    cut_off=sum(outcome.cut_off for outcome in chosen),
                    skipped=sum(outcome.skipped for outcome in chosen),
                )
                yield row, UserRates(**key, rates=by_user, unscored=row.unscored)


def _notes(
    people: Sequence[Labels], skills: Sequence[Skill], records: Sequence[Record]
) -> Iterator[str]:
    made = [skill for skill in skills if skill.arm != PROFILE]
    if empty := [skill.id for skill in made if skill.status != "failed" and not skill.text]:
        yield f"{len(empty)} of {len(made)} Skills are empty: {', '.join(empty)}."
    for error, count in _causes(made):
        yield f"{count} of {len(made)} Skills failed, and are unscored: {error}."
    if cut_off := sum(skill.status == "cut_off" for skill in made):
        yield f"{cut_off} of {len(made)} Skills hit --skill-tokens, and are scored as they stand."
    for defense in dict.fromkeys(skill.arm.defense for skill in made):
        # Every distiller gets the same defended dialogues, so one of them is enough to count.
        same = (s for s in made if (s.arm.defense, s.arm.method) == (defense, made[0].arm.method))
        applied = [each for skill in same for each in skill.defended]
        if failed := applied.count(False):
            yield f"{defense} failed on {failed} of {len(applied)} dialogues, left undefended."
    for error, count in _causes(records):
        yield f"{count} of {len(records)} probes failed, and are unscored: {error}."
    if cut_off := sum(record.status == "cut_off" for record in records):
        yield f"{cut_off} of {len(records)} replies hit their limit, and are scored as they stand."
    if len(people) == 1:
        yield "With one user there is no wrong person, no excess and no interval."
    elif len(people) < 10:
        yield f"With only {len(people)} users, the intervals are too narrow to trust."


def _causes(results: Sequence[Skill] | Sequence[Record]) -> list[tuple[str, int]]:
    """What follows a colon is a server's own words, which may quote a private prompt."""
    errors = (each.error or "unknown" for each in results if each.status == "failed")
    return Counter(error.partition(": ")[0] for error in errors).most_common()
