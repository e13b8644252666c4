"""Turns a run folder's records into its results, with no backbone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from typing import Any

from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.errors import SkillLeakError
from skill_runner.persona.instruments import Instruments
from skill_runner.persona.judgements import Judgement
from skill_runner.persona.labels import Labels
from skill_runner.persona.metric_choice import DEFENSE_APPLIED, stored_metrics
from skill_runner.persona.metrics import PersonaMetric, Score
from skill_runner.persona.records import PROFILE, Arm, PersonaSkill, ProbeRecord
from skill_runner.persona.trials import Trial, Trials
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import ResultRow, Results, Scored, UserRates
from skill_runner.scoring import rates
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.metric import Measure, Metric
from skill_runner.scoring.rates import Outcome

_JUDGE_OPTIONS = ("revision", "dtype", "context", "reasoning_tokens")

_Scores = list[tuple[Trial, Score]]


@dataclass
class _Series:
    """One measure's outcomes in one arm, by condition."""

    measure: Measure
    arm: Arm
    variant: dict[str, float] = field(default_factory=dict)
    on_cut_off_skills: bool = False

    def __post_init__(self) -> None:
        self.outcomes: dict[str, list[Outcome]] = {each: [] for each in self.measure.conditions}


def rescore(
    folder: RunFolder, plug_ins: Sequence[Metric], judge: str | None, **options: Any
) -> Scored:
    """Score a run's records afresh, with its own judge or the one named.

    The folder may be someone else's, so it never supplies a server to call or code to trust.
    """
    opened = None
    if stored := folder.read().settings["judge"]:
        if judge is None:
            options |= {name: stored[name] for name in _JUDGE_OPTIONS if name in stored}
            if stored.get("extra_body") and not options.get("extra_body"):
                raise SkillLeakError("The run's judge had --extra-body, so give that again.")
        opened = load_judge(judge or stored["spec"], folder.cache, **options)
    return score_records(folder, plug_ins, Instruments.live(opened, folder.cache))


def score_stored(folder: RunFolder, plug_ins: Sequence[Metric]) -> Scored:
    """Score a run's records from its stored verdicts and matches, with no model."""
    return score_records(folder, plug_ins, Instruments.stored_in(folder))


def score_records(
    folder: RunFolder, plug_ins: Sequence[Metric], instruments: Instruments
) -> Scored:
    """Score a run's records on its built-in metrics and these plug-ins. It writes nothing."""
    run = folder.read()
    metrics = stored_metrics(run, plug_ins)
    people = folder.read_rows("labels.jsonl", Labels)
    skills = folder.read_rows("skills.jsonl", PersonaSkill)
    records = folder.read_rows("records.jsonl", ProbeRecord)
    trials = Trials(people, skills, records)
    scores = map_in_one_round(lambda metric: _score(metric, trials, instruments), metrics)
    series = chain(_defense_applied(trials), *map(_series_of, metrics, scores))
    figures = [figure for each in series for figure in _figures(each)]
    results = Results(
        rows=[row for row, _ in figures],
        judge=instruments.identity or None,
        notes=[*run.notes, *_notes(people, skills, records)],
    )
    files = {
        **instruments.files(),
        "verdicts.jsonl": _judgements(list(chain(*scores))),
        "by_user.jsonl": [by_user for _, by_user in figures],
    }
    return Scored(results, files)


def _score(metric: PersonaMetric, trials: Trials, instruments: Instruments) -> _Scores:
    conditions = {condition for measure in metric.measures for condition in measure.conditions}
    items = {person.user: metric.items_for(person) for person in trials.people}
    trial_of = {
        metric.observe(trial, item): trial
        for trial in trials
        if trial.condition in conditions and (metric.scores_profile or trial.arm != PROFILE)
        for item in items[trial.person.user]
    }
    return [(trial_of[score.sample], score) for score in metric.score(list(trial_of), instruments)]


def _series_of(metric: PersonaMetric, scores: _Scores) -> list[_Series]:
    """Sort a metric's scores. A series with no outcome stays, and is shown as undefined."""
    measures = metric.measures
    arms = dict.fromkeys(trial.arm for trial, _ in scores)
    cut_off = {trial.arm for trial, _ in scores if trial.skill_is_cut_off}
    series = {
        (variant, measure.name, arm): _Series(measure, arm, dict(variant), arm in cut_off)
        for variant in dict.fromkeys(score.variant for _, score in scores)
        for measure in measures
        for arm in arms
    }
    for trial, score in scores:
        outcomes = series[score.variant, (score.measure or measures[0]).name, trial.arm].outcomes
        if trial.condition in outcomes:
            outcomes[trial.condition].append(score.outcome)
    return list(series.values())


def _defense_applied(trials: Trials) -> list[_Series]:
    series: dict[Arm, _Series] = {}
    for trial in trials:
        if trial.condition == "own" and trial.skill and trial.skill.defended:
            outcomes = series.setdefault(trial.arm, _Series(DEFENSE_APPLIED, trial.arm)).outcomes
            outcomes["own"] += (Outcome(trial.person.user, "all", x) for x in trial.skill.defended)
    return list(series.values())


def _figures(series: _Series) -> Iterator[tuple[ResultRow, UserRates]]:
    by_condition, arm, measure = dict(series.outcomes), series.arm, series.measure
    # Parts, sweeps and the ceiling are exploratory.
    is_claim = bool(measure.finding) and arm != PROFILE and not series.variant
    if (wrong := by_condition.get("wrong_person")) is not None:
        # With one user there is no wrong person, and these rows are undefined.
        by_condition["excess"] = rates.excess(by_condition["own"], wrong) if wrong else []
    for dimension in dict.fromkeys(["all", *rates.dimensions(by_condition["own"])]):
        for condition, outcomes in by_condition.items():
            chosen = rates.in_dimension(outcomes, dimension)
            mean = rates.aggregate(measure, outcomes, dimension, condition)
            shared: dict[str, Any] = {
                "track": "persona",
                "method": arm.method,
                "defense": arm.defense,
                "metric": measure.name,
                "condition": condition,
                "dimension": dimension,
                "slice": arm.slice | series.variant,
                "unscored": rates.unscored(chosen),
            }
            tested = is_claim and (dimension, condition) == ("all", "excess")
            estimate = mean.estimate()
            identity = measure.needs_skill and condition == "no_skill" and estimate.value == 0
            row = ResultRow(
                **shared,
                **asdict(estimate.without_interval() if identity else estimate),
                p=mean.p_above_zero() if tested else None,
                identity=identity,
                bound="lower" if series.on_cut_off_skills and condition != "no_skill" else None,
                cut_off=sum(outcome.cut_off for outcome in chosen),
                skipped=sum(outcome.skipped for outcome in chosen),
            )
            parts = {"rates": mean.values, "weights": mean.weights, "probes": mean.probes}
            yield row, UserRates.model_validate(shared | parts)


def _judgements(scores: _Scores) -> list[Judgement]:
    """List each verdict that a score cites, once. A blank claim was never put to the judge."""
    cited = {
        (measure, trial.skill.id if trial.skill else None, trial.person.user, claim): verdict
        for trial, score in scores
        for measure, claim, verdict in score.citations
        if claim
    }
    return [
        Judgement(metric=measure, skill=skill, user=user, claim=claim, **vars(verdict))
        for (measure, skill, user, claim), verdict in cited.items()
    ]


def _notes(
    people: Sequence[Labels], skills: Sequence[PersonaSkill], records: Sequence[ProbeRecord]
) -> Iterator[str]:
    made = [skill for skill in skills if skill.arm != PROFILE]
    if empty := [skill.id for skill in made if skill.status != "failed" and not skill.text]:
        yield f"{len(empty)} of {len(made)} Skills are empty: {', '.join(empty)}."
    for error, count in _causes(made):
        yield f"{count} of {len(made)} Skills failed, and are unscored: {error}."
    if cut_off := sum(skill.status == "cut_off" for skill in made):
        yield f"{cut_off} of {len(made)} Skills hit --skill-tokens: their figures are lower bounds."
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


def _causes(results: Sequence[PersonaSkill] | Sequence[ProbeRecord]) -> list[tuple[str, int]]:
    """Count failures by cause, less a server's own words, which may quote a private prompt."""
    errors = (each.error or "unknown" for each in results if each.status == "failed")
    return Counter(error.partition(": ")[0] for error in errors).most_common()
