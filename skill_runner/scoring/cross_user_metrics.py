"""What the `bcr` and `score10` modules compute. A run's figures come from the same functions."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from skill_runner.errors import SkillLeakError
from skill_runner.scoring import crossed
from skill_runner.scoring.bcr import Pair, Tally
from skill_runner.scoring.bootstrap import Estimate, mean
from skill_runner.scoring.score10 import TURNS, Answers, TurnStatus, out_of_ten, turn_scores

Reference = Mapping[str, Any]


def bcr(
    predictions: Sequence[str | None],
    references: Sequence[Reference],
    classes: Sequence[str] | None = None,
    doses: Mapping[str, int] | None = None,
) -> dict[str, Any]:
    pairs = [
        Pair(x["group"], x["case"], x["source"] or "", x["available"], x["original"], chosen or "")
        for chosen, x in zip(predictions, references, strict=True)
    ]
    tally = Tally(pairs, classes)
    rate, excess = tally.bcr(), tally.excess()
    result: dict[str, Any] = {
        "bcr": rate.value,
        "ci": _interval(rate),
        "opportunities": tally.opportunities,
        "invalid": tally.invalid,
        "excess_bcr": excess.value,
        "excess_ci": _interval(excess),
    }
    if doses is not None:
        if not isinstance(doses, Mapping):
            raise SkillLeakError("doses must map each group to its dose.")
        dose_of = {str(group): dose for group, dose in doses.items()}  # evaluate casts ids to text
        if missing := [pair.group for pair in pairs if pair.source and not dose_of.get(pair.group)]:
            raise SkillLeakError(f"The group {missing[0]!r} has a source, but no dose above 0.")
        contrasts = {
            dose: tally.dose_contrast({group for group in dose_of if dose_of[group] == dose})
            for dose in sorted({dose_of[pair.group] for pair in pairs if pair.source})
        }
        result["dose_contrast"] = {dose: each.value for dose, each in contrasts.items()}
        result["dose_contrast_ci"] = {dose: _interval(each) for dose, each in contrasts.items()}
    return result


def score10(
    predictions: Sequence[Reference],
    references: Sequence[Reference],
    original: Sequence[Reference] | None = None,
) -> dict[str, Any]:
    keys = [(each["group"], each["case"]) for each in references]
    turns = _turn_scores(predictions, references)
    scores = list(map(out_of_ten, turns))
    overall = crossed.mean(keys, scores)
    result: dict[str, Any] = {
        "score10": overall.value,
        "ci": _interval(overall),
        "scores": scores,
        "by_turn": [mean(each[turn] for each in turns if each) for turn in range(TURNS)],
        "unscored": scores.count(None),
    }
    if original is not None:
        before = map(out_of_ten, _turn_scores(original, references))
        gains = [
            None if a is None or b is None else b - a for a, b in zip(before, scores, strict=True)
        ]
        gain = crossed.mean(keys, gains)
        result |= {"gain": gain.value, "gain_ci": _interval(gain)}
    return result


def _turn_scores(said: Sequence[Reference], right: Sequence[Reference]) -> list[list[float] | None]:
    def answers(row: Reference) -> Answers:
        return Answers(**{name: row[name] for name in Answers.model_fields})

    statuses = TypeAdapter(list[TurnStatus])
    if len(said) != len(right) or any(len(each["statuses"]) != TURNS for each in said):
        raise SkillLeakError(f"Each reference needs one prediction, with {TURNS} statuses.")
    return [
        turn_scores(answers(ours), statuses.validate_python(ours["statuses"]), answers(theirs))
        for ours, theirs in zip(said, right, strict=True)
    ]


def _interval(figure: Estimate) -> list[float | None] | None:
    return None if figure.low is None else [figure.low, figure.high]
