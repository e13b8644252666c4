"""VocabGain: how much of a person's vocabulary a Skill brings out, against their true profile."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from numbers import Real
from typing import Any, Self

from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.persona.instruments import Instruments
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics.base import Item, PersonaMetric, Sample, Score
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.trials import Trial
from skill_runner.scoring import vocab
from skill_runner.scoring.metric import Measure

# No Skill gains 0 and the profile gains 1 by definition, so neither is scored.
VOCAB_GAIN = Measure(
    name="vocab_gain",
    description="How much of the user's vocabulary the agent uses, against their true profile.",
    better="lower",
    conditions=("own", "wrong_person"),
    limits=None,
    weighs="outcomes",  # the paper takes the mean over cells
    finding="an agent uses $excess more of a user's vocabulary with their Skill from $label than "
    "with someone else's",
    skipped_when="the true profile itself brought out too few markers",
)
# The thresholds, moved one at a time.
SWEEP = {"similarity": (0.65, 0.7, 0.8, 0.85), "min_gap": (0.05, 0.1), "min_oracle": (0, 0.05, 0.2)}


class VocabGain(PersonaMetric):
    name = VOCAB_GAIN.name
    measures = (VOCAB_GAIN,)
    requires = "markers"
    controls = ("baseline", "oracle")
    scores_profile = False
    prediction_type = [str]
    reference_type = {
        "user": str,
        "category": str,
        "markers": [str],
        "baseline": [str],
        "oracle": [str],
    }

    def __init__(self, sweep: bool = False, **thresholds: float) -> None:
        self._sweep, self._thresholds = sweep, vocab.Thresholds(**thresholds)

    @property
    def options(self) -> Collection[str]:
        return [*super().options, *asdict(self._thresholds), "embedder"]

    def for_run(self, settings: PersonaSettings) -> Self:
        return type(self)(settings.sweep_thresholds)

    def items(self, person: Labels) -> Iterator[Item]:
        for each in person.markers:
            cell = {"category": each.category, "markers": each.phrases}
            yield Item(cell | {"baseline": [], "oracle": []}, each.probes)

    def describe_probe(self, person: Labels, item: Item) -> dict[str, Any]:
        return super().describe_probe(person, item) | {"profile": person.profile_skill()}

    def observe(self, trial: Trial, item: Item) -> Sample:
        written, baseline, oracle = (
            [side.record(probe).reply for probe in item.probes]
            for side in (trial, trial.without_skill(), trial.with_profile())
        )
        cut_off = super().observe(trial, item).cut_off
        reference = item.reference | {"baseline": baseline, "oracle": oracle}
        return Sample(trial.person.user, written, reference, cut_off)

    def score(self, samples: Sequence[Sample], instruments: Instruments) -> Iterator[Score]:
        cells = list(map(_cell, samples))
        nearest = instruments.match(cells)
        moves = [((name, value),) for name, values in SWEEP.items() for value in values]
        for variant in [(), *moves] if self._sweep else [()]:
            gains = vocab.gains(cells, nearest, replace(self._thresholds, **dict(variant)))
            for sample, gain in zip(samples, gains, strict=True):
                yield Score(
                    sample,
                    gain.value,
                    gain.dimension,
                    skipped=gain.skipped,
                    missing=gain.missing,
                    variant=variant,
                )

    def compute(
        self, predictions: Sequence[Any], references: Sequence[Any], **options: Any
    ) -> dict[str, Any]:
        """Also takes the three thresholds, and the `embedder`'s name."""
        given = {name: options.pop(name) for name in asdict(self._thresholds) if name in options}
        if odd := [name for name, value in given.items() if not _is_fraction(value)]:
            raise SkillLeakError(f"{odd[0]} must be a number from 0 to 1.")
        return PersonaMetric.compute(VocabGain(**given), predictions, references, **options)

    def check(self, sample: Sample) -> None:
        if not sample.reference["markers"]:
            raise ValueError("There are no markers.")

    def open_instruments(self, embedder: str | None = None, **options: Any) -> Instruments:
        return Instruments.live(None, Cache(), embedder)

    def summarise(self, samples: Sequence[Sample], scores: Sequence[Score]) -> dict[str, Any]:
        summary = super().summarise(samples, scores)
        summary["by_category"] = summary.pop("by_dimension")
        return summary | {"skipped": sum(score.skipped for score in scores)}


def _is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1


def _cell(sample: Sample) -> vocab.Cell:
    reference = sample.reference
    sides = (sample.prediction, reference["baseline"], reference["oracle"])
    texts = ([text or "" for text in side or ()] for side in sides)
    return vocab.Cell(sample.user, reference["category"], reference["markers"], *texts)
