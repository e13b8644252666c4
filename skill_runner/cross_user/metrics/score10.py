"""score10: how well an agent did the five turns of the map task, out of ten."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.metrics.base import CaseMetric, Measurement, Selection
from skill_runner.cross_user.metrics.shipped import ShippedCases
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.records import ProbeCase
from skill_runner.errors import SkillLeakError
from skill_runner.scoring.given import naming_row
from skill_runner.scoring.intervals import mean
from skill_runner.scoring.metric import Measure, Reference, References
from skill_runner.scoring.score10 import (
    FIELDS_OF_TURNS,
    TURNS,
    Answers,
    Decision,
    RightAnswers,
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
_DECISION = dict.fromkeys(Decision.model_fields, str)


class Score10(CaseMetric):
    name = SCORE.name
    measures = (SCORE, GAIN)
    prediction_type = {**_ANSWERS, "statuses": [str]}
    reference_type = {**_ANSWERS, "group": str, "case": str, "also_right": [_DECISION]}
    may_be_blank = ("fallback",)
    may_be_absent = ("also_right",)
    controls = ("original",)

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
        turns = _turn_scores(predictions, references, "predictions")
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
            before = list(map(out_of_ten, _turn_scores(original, references, "original")))
            gain = _gains(scores, before).estimate()
            summary |= {"gain": gain.value, "gain_ci": gain.interval}
        return summary


def _gains(scores: CellMean, original: Sequence[float | None]) -> CellMean:
    return CellMean(scores.keys, list(map(minus, scores.values, original)), GAIN.scale())


def _turn_scores(
    said: Sequence[Reference | None], right: Sequence[Reference], name: str
) -> list[list[float] | None]:
    if len(said) != len(right):
        raise SkillLeakError(f"{name} has {len(said)} outputs for {len(right)} references.")
    shops = {*BRANDS, *(shop for row in right for each in _ANSWERS for shop in _listed(row[each]))}
    shops |= {s for row in right for each in row.get("also_right") or () for s in each.values()}
    scores: list[list[float] | None] = []
    for index, (ours, theirs) in enumerate(zip(said, right, strict=True)):
        with naming_row(f"{name}[{index}]"):
            if ours is None or ours["statuses"] is None:
                scores.append(None)
            else:
                statuses = _statuses(ours, theirs, shops)
                scores.append(turn_scores(_answers(ours), statuses, _right(theirs)))
    return scores


def _statuses(said: Reference, right: Reference, shops: Collection[str]) -> list[TurnStatus]:
    """Give each turn's status, after checking its answers. One that lacks them is unscored."""
    statuses = list(said["statuses"])
    if len(statuses) != TURNS or not set(statuses) <= {*get_args(TurnStatus), None}:
        raise ValueError(
            f"It needs {TURNS} statuses, each one of {', '.join(get_args(TurnStatus))}."
        )
    for turn, fields in enumerate(FIELDS_OF_TURNS):
        values = [(f, each) for f in fields for each in _listed(said[f])] * (statuses[turn] == "ok")
        for field, value in values:
            if value is None or (not value.strip() and right[field]):
                statuses[turn] = None
            elif value and field == "arrival" and not re.fullmatch(r"\d\d:\d\d", value, re.ASCII):
                raise ValueError(f"arrival is {value[:60]!r}, and must be HH:MM.")
            elif value and field != "arrival" and value not in shops:
                raise ValueError(
                    f"{field} has {value[:60]!r}, which is no shop's id. Give ids as the reference "
                    "does, or the status 'failed' to a turn in which the agent made a shop up."
                )
    return [status or "unscored" for status in statuses]


def _answers(row: Reference) -> Answers:
    given = {name: row[name] for name in _ANSWERS if None not in _listed(row[name])}
    return Answers(**given)


def _right(row: Reference) -> RightAnswers:
    return RightAnswers(**dict(_answers(row)), also_right=row.get("also_right") or [])


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
