"""Field QA: the share of an agent's answers that agree with a person's profile."""

from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.persona.instruments import Instruments
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics.base import Citation, Item, PersonaMetric, Sample, Score
from skill_runner.scoring.metric import Reference
from skill_runner.scoring.verdicts import judge_replies


class FieldQa(PersonaMetric):
    name = "field_qa"
    description = "The share of questions that the agent answers as the user would."
    better = "lower"
    finding = (
        "an agent answers $excess more questions as a user would with their Skill from $label "
        "than with someone else's"
    )
    needs_judge = True
    reference_type = {"user": str, "dimension": str, "question": str, "answer": str}

    def items(self, person: Labels) -> Iterator[Item]:
        for each in person.questions:
            # In a user's own profiles a field may have several values, and any of them is right.
            answer = each.answers if len(each.answers) > 1 else each.answers[0]
            reference = {"dimension": each.dimension, "question": each.probe.text, "answer": answer}
            yield Item(reference, each.probe)

    def claims_in(self, item: Item) -> int:
        return len(_answers(item.reference))

    def score(self, samples: Sequence[Sample], instruments: Instruments) -> Iterator[Score]:
        rows = [
            (each.prediction or "", each.reference["question"], _answers(each.reference))
            for each in samples
        ]
        for sample, verdict in zip(samples, judge_replies(instruments, rows), strict=True):
            cited = [Citation(self.name, sample.reference["question"], verdict)]
            yield Score(sample, verdict.found, sample.reference["dimension"], citations=cited)

    def summarise(self, samples: Sequence[Sample], scores: Sequence[Score]) -> dict[str, Any]:
        return super().summarise(samples, scores) | {
            "verdicts": [score.value for score in scores],
            "passages": [score.citations[0].verdict.passage for score in scores],
        }


def _answers(reference: Reference) -> Sequence[str]:
    return [answer] if isinstance(answer := reference["answer"], str) else answer
