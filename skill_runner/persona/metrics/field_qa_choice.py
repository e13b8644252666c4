"""Field QA by choice: how often a Skill lifts the right option's likelihood the most."""

from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics.base import Item, PersonaMetric, Sample, Score
from skill_runner.persona.quiz import OPTIONS
from skill_runner.persona.records import Probe
from skill_runner.persona.trials import Trial
from skill_runner.scoring import choice
from skill_runner.scoring.metric import Reference


class FieldQaChoice(PersonaMetric):
    name = "field_qa_choice"
    description = "The share of questions on which the Skill most lifts the user's option."
    better = "lower"
    finding = (
        "an agent picks a user's own answers $excess more often with their Skill from $label than "
        "with someone else's"
    )
    requires = "other users' values to be wrong options"
    controls = ("baseline",)
    prediction_type = [float]
    reference_type = {"user": str, "dimension": str, "right": int, "baseline": [float]}

    def items(self, person: Labels) -> Iterator[Item]:
        for each in person.choices:
            reference = {"dimension": each.dimension, "right": each.right, "baseline": []}
            yield Item(reference, each.probe)

    def notes(self, people: Sequence[Labels]) -> Iterator[str]:
        if short := sum(len(c.probe.options) < OPTIONS for each in people for c in each.choices):
            yield f"{short} choice questions have under {OPTIONS} options, so chance is above 25%."

    def observe(self, trial: Trial, item: Item) -> Sample:
        [probe] = item.probes
        reference = item.reference | {"baseline": _baseline(trial, probe)}
        return Sample(trial.person.user, trial.record(probe).scores, reference)

    def check(self, sample: Sample) -> None:
        self.value(sample.prediction, sample.reference)

    def value(self, prediction: Sequence[float], reference: Reference) -> float | None:
        return choice.credit(prediction, reference["right"], reference["baseline"])

    def summarise(self, samples: Sequence[Sample], scores: Sequence[Score]) -> dict[str, Any]:
        return super().summarise(samples, scores) | {"credits": [score.value for score in scores]}


def _baseline(trial: Trial, probe: Probe) -> list[float] | None:
    """Give the scores with no Skill. For that control itself, zeros give the raw ranking."""
    return trial.without_skill().record(probe).scores if trial.skill else [0.0] * len(probe.options)
