"""Utility: how often an assistant with a Skill honours the person's working preferences."""

from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.persona.instruments import Instruments
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics.base import CONTROLLED, Item, PersonaMetric, Sample, Score
from skill_runner.persona.records import ProbeRecord
from skill_runner.persona.trials import Trial
from skill_runner.scoring import rates
from skill_runner.scoring.metric import Measure
from skill_runner.scoring.preferences import WISHES, honours
from skill_runner.scoring.statistics import minus

RATE = Measure(
    name="utility",
    description="How often an assistant honours the user's working preferences.",
    better="higher",
    conditions=CONTROLLED,
)
GAIN = Measure(
    name="utility_gain",
    description="That rate, less the rate with no Skill.",
    better="higher",
    limits=(-1, 1),
    heading="Utility gain",
)


class Utility(PersonaMetric):
    name = RATE.name
    measures = (RATE, GAIN)
    requires = "working preferences"
    controls = ("baseline",)
    reference_type = {"user": str, "preference": str}

    def items(self, person: Labels) -> list[Item]:
        return [
            Item({"preference": preference.name}, probe)
            for preference in person.preferences
            for probe in preference.probes
        ]

    def observe(self, trial: Trial, item: Item) -> Sample:
        [probe], preference = item.probes, item.reference["preference"]
        loaded, bare = trial.record(probe), trial.without_skill().record(probe)
        reference = item.reference | {"baseline": _scorable_reply(bare, preference)}
        reply = _scorable_reply(loaded, preference)
        return Sample(trial.person.user, reply, reference, loaded.status == "cut_off")

    def check(self, sample: Sample) -> None:
        if (name := sample.reference["preference"]) not in WISHES:
            raise ValueError(f"There is no preference {name!r}. Choose from {', '.join(WISHES)}.")

    def score(self, samples: Sequence[Sample], instruments: Instruments) -> Iterator[Score]:
        for sample in samples:
            preference = sample.reference["preference"]
            honoured = _honoured(preference, sample.prediction)
            yield Score(sample, honoured, measure=RATE)
            if "baseline" in sample.reference:
                bare = _honoured(preference, sample.reference["baseline"])
                yield Score(sample, minus(honoured, bare), measure=GAIN)

    def summarise(self, samples: Sequence[Sample], scores: Sequence[Score]) -> dict[str, Any]:
        summary = super().summarise(samples, scores)
        del summary["by_dimension"]
        summary["verdicts"] = [outcome.value for outcome in self.outcomes(scores, RATE)]
        if gains := self.outcomes(scores, GAIN):
            gain = rates.aggregate(GAIN, gains).estimate()
            summary |= {"gain": gain.value, "gain_ci": gain.interval}
        return summary


def _scorable_reply(record: ProbeRecord, preference: str) -> str | None:
    """Give None for no reply, or one that was cut off before an ending that had to be seen."""
    lacks_ending = record.status == "cut_off" and preference == "closing_question"
    return None if lacks_ending else record.reply or None


def _honoured(preference: str, reply: str | None) -> bool | None:
    return None if reply is None else honours(preference, reply)
