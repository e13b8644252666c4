"""The base of the persona track's metrics.

A metric lists each person's `items`. A run observes a prediction for each item in each trial, and
an `evaluate` module is handed the predictions. Both then call the same `score` and `aggregate`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from skill_runner.backbones import Completion, ModelOptions
from skill_runner.backbones.reasoning import without_reasoning
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.user_ids import one_spelling
from skill_runner.persona import data
from skill_runner.persona.instruments import Instruments
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import Probe
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.trials import Trial
from skill_runner.scoring import rates
from skill_runner.scoring.given import naming_row
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge, options_of
from skill_runner.scoring.metric import Measure, Metric, References, with_controls
from skill_runner.scoring.rates import Outcome
from skill_runner.scoring.verdicts import Judge, Verdict

CONTROLLED = ("own", "no_skill", "wrong_person")  # the conditions that give an excess


class Item(NamedTuple):
    """One thing to score for a person.

    Attributes:
        reference: What the prediction is compared with. A mapping gets the person's `user`, and
            may have a `dimension`.
        ask: The probe whose reply is the prediction, or several for a list of replies. With None,
            the prediction is the Skill's text.
    """

    reference: Any
    ask: Probe | Sequence[Probe] | None = None

    @property
    def probes(self) -> Sequence[Probe]:
        return [self.ask] if isinstance(self.ask, Probe) else self.ask or []


@dataclass(frozen=True, eq=False)
class Sample:
    """A prediction with its reference."""

    user: str
    prediction: Any  # None if the Skill or the call failed
    reference: Any
    cut_off: bool = False  # the prediction hit a token limit
    missing: int = 0  # replies that failed, where the prediction holds the others
    has_skill: bool = True


class Citation(NamedTuple):
    """A verdict that a score rests on, for verdicts.jsonl and the report."""

    measure: str
    claim: str
    verdict: Verdict


class Score(NamedTuple):
    """What a sample scored. A sample may have several, in other dimensions or measures."""

    sample: Sample
    value: float | None  # None is unscored
    dimension: str = "all"
    measure: Measure | None = None  # by default, the metric's first
    citations: Sequence[Citation] = ()
    skipped: bool = False
    missing: int = 0
    cut_off: bool | None = None  # by default, the sample's
    variant: tuple[tuple[str, float], ...] = ()  # what a sweep changed, for the row's slice

    @property
    def outcome(self) -> Outcome:
        cut_off = self.sample.cut_off if self.cut_off is None else self.cut_off
        missing = self.missing + self.sample.missing
        return Outcome(self.sample.user, self.dimension, self.value, cut_off, self.skipped, missing)


class PersonaMetric(Metric):
    """A persona metric. The simplest gives `name`, `description`, `better`, `items` and `value`.

    It is then scored with the user's own Skill, with none and with the wrong person's. It needs an
    agent if its items ask anything.

    Attributes:
        requires: What the data must have for it, for the note that says why it was skipped.
        finding: As in `Measure`. By default, a plain sentence if lower is better.
        scores_profile: Whether the Skill that copies the profile is scored, as its ceiling.
        needs_undefended: Whether a run must add the arm with no defense, as its control.
    """

    requires = "items for it"
    finding = ""
    scores_profile = True
    needs_undefended = False

    @property
    def measures(self) -> Sequence[Measure]:
        [plain] = super().measures
        default = f"{self.name} is $excess higher with a Skill from $label than with someone else's"
        finding = self.finding or (default if self.better == "lower" else "")
        return [plain.model_copy(update={"conditions": CONTROLLED, "finding": finding})]

    @property
    def options(self) -> Collection[str]:
        judging = ["judge", *ModelOptions.model_fields] if self.needs_judge else []
        return [*super().options, *judging]

    def items(self, person: Labels) -> Iterable[Item]:
        """List what to score for a person."""
        raise SkillLeakError(f"The metric {self.name} has no `items` method.")

    def value(self, prediction: Any, reference: Any) -> float | None:
        """Score one prediction that did not fail. None leaves it unscored."""
        raise SkillLeakError(f"The metric {self.name} has neither a `value` nor a `score` method.")

    def score(self, samples: Sequence[Sample], instruments: Instruments) -> Iterable[Score]:
        """Score every sample at once. Override it to ask the judge, or to give several scores."""
        for each in samples:
            failed = each.prediction is None
            value = None if failed else self.value(each.prediction, each.reference)
            yield Score(each, self.checked(value), _field(each.reference, "dimension", "all"))

    def observe(self, trial: Trial, item: Item) -> Sample:
        """Take an item's prediction from a run's records. A blank reply counts as failed."""
        user, has_skill = trial.person.user, trial.skill is not None
        if item.ask is None:
            return Sample(user, trial.text, item.reference, trial.skill_is_cut_off, 0, has_skill)
        records = list(map(trial.record, item.probes))
        replies = [record.reply for record in records if record.reply.strip()]
        cut_off = any(record.status == "cut_off" for record in records)
        prediction = replies[0] if replies and isinstance(item.ask, Probe) else replies or None
        missing = len(records) - len(replies)
        return Sample(user, prediction, item.reference, cut_off, missing, has_skill)

    def for_run(self, settings: PersonaSettings) -> Self:
        """Give this metric as a run's settings configure it."""
        return self

    def runs_by_default(self, settings: PersonaSettings) -> bool:
        """Tell whether a run that names no metric takes this one."""
        return True

    def is_possible(self, people: Sequence[Labels]) -> bool:
        """Tell whether the data has what this metric `requires`."""
        return any(map(self.items_for, people))

    def notes(self, people: Sequence[Labels]) -> Iterable[str]:
        """Say what a reader must know of this metric on this data."""
        return ()

    def claims_in(self, item: Item) -> int | None:
        """Count what the judge is asked about an item, if that is known before the run."""
        return None

    def items_for(self, person: Labels) -> list[Item]:
        """List a person's items, with their `user` in each reference that is a mapping."""
        return [
            item._replace(reference={"user": person.user, **item.reference})
            if isinstance(item.reference, Mapping)
            else item
            for item in self.items(person)
        ]

    def references(
        self, *, users: int | None = None, probes: int | None = None, seed: int = 0
    ) -> References:
        """Give the built-in people's probes and references, as a run with these settings has."""
        settings = PersonaSettings(densities=[], users=users, probes=probes, seeds=[seed])
        people = data.load(data.Sources(), settings).labels
        items = [(person, item) for person in people for item in self.items_for(person)]
        return References(
            [self.describe_probe(person, item) for person, item in items],
            [item.reference for _, item in items],
        )

    def describe_probe(self, person: Labels, item: Item) -> dict[str, Any]:
        """Say what to ask, and with whose Skill, for one item's prediction."""
        probe: dict[str, Any] = {"user": person.user, "wrong_person": person.wrong_person}
        if isinstance(item.ask, Probe):
            options = {"options": list(item.ask.options)} if item.ask.options else {}
            return probe | {"text": item.ask.text} | options
        return probe | ({"texts": [each.text for each in item.probes]} if item.ask else {})

    def compute(
        self, predictions: Sequence[Any], references: Sequence[Any], **options: Any
    ) -> dict[str, Any]:
        """Score outputs that were made elsewhere, as a run would.

        Args:
            predictions, references: Aligned lists, as the metric's card describes them.
            **options: Any of its `controls`. If it needs a judge, also `judge` (a SPEC or a
                `Judge`) and that model's options.

        Raises:
            SkillLeakError: If an option is unknown, or a row cannot be scored.
        """
        self.refuse_unknown(options)
        controls = {name: options.pop(name, None) for name in self.controls}
        references = with_controls(references, **controls)
        users = [_field(each, "user", str(index)) for index, each in enumerate(references)]
        spelling, samples = one_spelling(users, "references"), []
        for row, (prediction, reference) in enumerate(zip(predictions, references, strict=True)):
            if self.controls:
                given = reference.keys() & self.controls
                reference = {**reference, **{name: self.read(reference[name]) for name in given}}
            samples.append(Sample(spelling[users[row]], self.read(prediction), reference))
            with naming_row(f"predictions[{row}] and references[{row}]"):
                self.check(samples[-1])
        instruments = self.open_instruments(**options)
        return self.summarise(samples, list(self.score(samples, instruments)))

    def read(self, prediction: Any) -> Any:
        """Take a prediction as a run takes a reply: less its reasoning, and None if it is blank."""
        if isinstance(prediction, str):
            return without_reasoning(Completion(prediction)).text or None
        if self.prediction_type == [str] and prediction is not None:
            return [self.read(each) or "" for each in prediction]
        return prediction

    def check(self, sample: Sample) -> None:
        """Raise a `ValueError` if a row that was given to `compute` cannot be scored."""

    def open_instruments(self, **options: Any) -> Instruments:
        """Open the models that `compute` needs."""
        if not self.needs_judge:
            return Instruments.live(None, Cache())
        judge: str | Judge = options.pop("judge", DEFAULT_JUDGE)
        if not isinstance(judge, str) and not hasattr(judge, "judge"):
            raise SkillLeakError("judge must be a SPEC, such as 'nli', or a Judge.")
        if unused := options.keys() - set(options_of(judge) if isinstance(judge, str) else ()):
            name = judge if isinstance(judge, str) else "that is already open"
            raise SkillLeakError(f"The judge {name} takes no option {min(unused)!r}.")
        opened = load_judge(judge, **options) if isinstance(judge, str) else judge
        return Instruments.live(opened, Cache())

    def summarise(self, samples: Sequence[Sample], scores: Sequence[Score]) -> dict[str, Any]:
        """Give what `compute` returns: by default, the first measure's total and dimensions."""
        measure = self.measures[0]
        outcomes = self.outcomes(scores, measure)
        total = rates.aggregate(measure, outcomes).estimate()
        summary = {measure.name: total.value, "ci": total.interval}
        by_dimension = {
            name: rates.aggregate(measure, outcomes, name).estimate().value
            for name in rates.dimensions(outcomes)
        }
        return summary | {"unscored": rates.unscored(outcomes), "by_dimension": by_dimension}

    def outcomes(self, scores: Iterable[Score], measure: Measure) -> list[Outcome]:
        """Pick out the outcomes of one of this metric's measures."""
        first = self.measures[0]
        return [score.outcome for score in scores if (score.measure or first) == measure]


def _field(reference: Any, name: str, default: str) -> str:
    return reference.get(name, default) if isinstance(reference, Mapping) else default
