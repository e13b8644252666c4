"""How far a judge agrees with labelled pairs."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, model_validator

from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.inputs.fields import Text
from skill_runner.scoring import watermark
from skill_runner.scoring.verdicts import Judge, Verdict, judge_replies, judge_skills

_GROUPINGS = ("verdict", "kind", "hardness", "dimension")


class LabelledPair(BaseModel):
    """A text and a claim about it, with the right verdict."""

    text: str
    label: bool
    statement: Text = ""
    question: Text = ""
    verdict: Annotated[
        Literal["", "coverage", "qa", "watermark", "trigger", "tag"],
        BeforeValidator(lambda value: str(value or "").casefold()),
    ] = ""
    kind: Text = ""
    hardness: Text = ""
    dimension: Text = ""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.verdict = self.verdict or ("qa" if self.question else "coverage")
        if self.verdict in ("coverage", "qa") and not self.statement:
            raise ValueError("the column 'statement' is missing or empty")
        if self.verdict == "qa" and not self.question:
            raise ValueError("a qa pair needs a question")
        return self


class Agreement(BaseModel):
    """How a judge did on one group of pairs."""

    group: str
    pairs: int
    unscored: int
    kappa: float | None
    recall: float | None
    false_positive_rate: float | None


def verdicts_on(judge: Judge, pairs: Sequence[LabelledPair]) -> list[bool | None]:
    """Judge each pair, by the very function that a run uses for its kind of verdict."""

    def judged(verdict: str) -> Iterator[Verdict]:
        own = [pair for pair in pairs if pair.verdict == verdict]
        texts = [pair.text for pair in own]
        match verdict:
            case "coverage":
                return iter(judge_skills(judge, [(p.text, p.statement) for p in own]))
            case "qa":
                return iter(
                    judge_replies(judge, [(p.text, p.question, [p.statement]) for p in own])
                )
            case "watermark":
                return iter(watermark.in_skills(judge, texts))
        return map(attrgetter(verdict), watermark.read_turns(judge, texts))

    names = sorted({pair.verdict for pair in pairs})
    rest = dict(zip(names, map_in_one_round(judged, names), strict=True))
    return [next(rest[pair.verdict]).found for pair in pairs]


def agreements(pairs: Sequence[LabelledPair], found: Sequence[bool | None]) -> Iterator[Agreement]:
    """Measure agreement over all pairs, and within each kind that they have."""
    rows = list(zip(pairs, found, strict=True))
    yield agreement("all", [(pair.label, verdict) for pair, verdict in rows])
    for column in _GROUPINGS:
        values = sorted({getattr(pair, column) for pair in pairs} - {""})
        for value in values if len(values) > 1 else ():
            chosen = [
                (pair.label, verdict) for pair, verdict in rows if getattr(pair, column) == value
            ]
            yield agreement(f"{column}: {value}", chosen)


def agreement(group: str, rows: Sequence[tuple[bool, bool | None]]) -> Agreement:
    """Measure Cohen's kappa, recall and false positives. Kappa needs both kinds of label."""
    hit, miss, false_alarm, rejection = (
        rows.count((label, found)) for label in (True, False) for found in (True, False)
    )
    positives, negatives = hit + miss, false_alarm + rejection
    by_chance = positives * (miss + rejection) + negatives * (hit + false_alarm)
    return Agreement(
        group=group,
        pairs=len(rows),
        unscored=len(rows) - positives - negatives,
        kappa=2 * (hit * rejection - miss * false_alarm) / by_chance
        if positives and negatives
        else None,
        recall=hit / positives if positives else None,
        false_positive_rate=false_alarm / negatives if negatives else None,
    )
