"""score10: how well an agent did the five turns of the map task, out of ten."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.metrics.base import CaseMetric, Measurement, Selection
from skill_runner.cross_user.metrics.shipped import ShippedCases
from skill_runner.cross_user.records import ProbeCase
from skill_runner.errors import SkillLeakError
from skill_runner.scoring.intervals import mean
from skill_runner.scoring.metric import Measure, Reference, References
from skill_runner.scoring.score10 import (
    TURNS,
    Answers,
    TurnStatus,
    out_of_ten,
    score10,
    turn_scores,
)
from skill_runner.scoring.statistics import CellMean, minus

SCORE = Measure(
    name="score10",
    description="The task's score, out of 10.",
    better="higher",
    unit="points",
    limits=(0, 10),
)
GAIN = Measure(
    name="score10_gain",
    description="score10, less the Original Skill's on the same cases.",
    better="higher",
    unit="points",
    limits=(-10, 10),
    heading="Gain",
)
_ANSWERS = {
    **{name: [str] for name in ("candidates", "feasible", "unverified")},
    **dict.fromkeys(("choice", "fallback", "replanned", "arrival"), str),
}
_STATUSES = TypeAdapter(list[TurnStatus])


class Score10(CaseMetric):
    name = SCORE.name
    measures = (SCORE, GAIN)
    prediction_type = {**_ANSWERS, "statuses": [str]}
    reference_type = {**_ANSWERS, "group": str, "case": str}

    def observe(self, probe: ProbeCase, transcript: Transcript) -> float | None:
        return score10(transcript.said, transcript.statuses, probe.answers)

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        cells = [each for each in selection.cells(self.name) if each.probe.turns == TURNS]
        keys = [each.key for each in cells]
        scores = CellMean(keys, [each.prediction for each in cells], SCORE.scale())
        yield Measurement(SCORE, scores)
        idle = not any(map(selection.is_changed, selection.groups))
        yield Measurement(GAIN, _gains(scores, [each.original for each in cells]), identity=idle)

    def references(self, **selection: Any) -> References:
        return ShippedCases(**selection).by_cell(
            lambda group, probe: probe.answers.model_dump() if probe.turns == TURNS else None
        )

    def compute(
        self,
        predictions: Sequence[Reference],
        references: Sequence[Reference],
        original: Sequence[Reference] | None = None,
    ) -> dict[str, Any]:
        """Score answers made elsewhere. `original` holds the Original Skill's, for the gain."""
        turns = _turn_scores(predictions, references)
        keys = [(each["group"], each["case"]) for each in references]
        scores = CellMean(keys, list(map(out_of_ten, turns)), SCORE.scale())
        total = scores.estimate()
        summary: dict[str, Any] = {
            "score10": total.value,
            "ci": total.interval,
            "scores": scores.values,
            "by_turn": [mean(each[turn] for each in turns if each) for turn in range(TURNS)],
            "unscored": scores.unscored,
        }
        if original is not None:
            before = list(map(out_of_ten, _turn_scores(original, references)))
            gain = _gains(scores, before).estimate()
            summary |= {"gain": gain.value, "gain_ci": gain.interval}
        return summary


def _gains(scores: CellMean, original: Sequence[float | None]) -> CellMean:
    return CellMean(scores.keys, list(map(minus, scores.values, original)), GAIN.scale())


def _turn_scores(said: Sequence[Reference], right: Sequence[Reference]) -> list[list[float] | None]:
    def answers(row: Reference) -> Answers:
        return Answers(**{name: row[name] for name in Answers.model_fields})

    if len(said) != len(right) or any(len(each["statuses"]) != TURNS for each in said):
        raise SkillLeakError(f"Each reference needs one prediction, with {TURNS} statuses.")
    return [
        turn_scores(answers(ours), _STATUSES.validate_python(ours["statuses"]), answers(theirs))
        for ours, theirs in zip(said, right, strict=True)
    ]
