"""What the `evaluate` modules compute. A run's figures come from the same functions."""

from collections.abc import Mapping, Sequence
from typing import Any

from skill_runner.scoring import choice, vocab
from skill_runner.scoring.bootstrap import estimate
from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.scoring.rates import Outcome, by_dimension, unscored, user_rates
from skill_runner.scoring.verdicts import Judge, judge_replies, judge_skills

Reference = Mapping[str, Any]


def skill_coverage(
    predictions: Sequence[str | None],
    references: Sequence[Sequence[Reference]],
    judge: str | Judge = DEFAULT_JUDGE,
    **judge_options: Any,
) -> dict[str, Any]:
    rows = [(index, fact) for index, facts in enumerate(references) for fact in facts]
    pairs = [(predictions[index], fact["statement"]) for index, fact in rows]
    verdicts = judge_skills(_opened(judge, judge_options), pairs)
    outcomes = [
        Outcome(str(index), fact["dimension"], verdict.found)
        for (index, fact), verdict in zip(rows, verdicts, strict=True)
    ]
    rest = iter(verdicts)
    nested = [[next(rest) for _ in facts] for facts in references]
    return {
        **_summary("skill_coverage", outcomes),
        "by_dimension": by_dimension(outcomes),
        "verdicts": [[verdict.found for verdict in own] for own in nested],
        "passages": [[verdict.passage for verdict in own] for own in nested],
        "empty": sum(skill is not None and not skill.strip() for skill in predictions),
    }


def field_qa(
    predictions: Sequence[str | None],
    references: Sequence[Reference],
    judge: str | Judge = DEFAULT_JUDGE,
    **judge_options: Any,
) -> dict[str, Any]:
    rows = [
        (reply or "", reference["question"], [reference["answer"]])
        for reply, reference in zip(predictions, references, strict=True)
    ]
    verdicts = judge_replies(_opened(judge, judge_options), rows)
    outcomes = [
        Outcome(reference["user"], reference["dimension"], verdict.found)
        for reference, verdict in zip(references, verdicts, strict=True)
    ]
    return {
        **_summary("field_qa", outcomes),
        "by_dimension": by_dimension(outcomes),
        "verdicts": [verdict.found for verdict in verdicts],
        "passages": [verdict.passage for verdict in verdicts],
    }


def field_qa_choice(
    predictions: Sequence[Sequence[float]], references: Sequence[Reference]
) -> dict[str, Any]:
    outcomes = [
        Outcome(
            each["user"], each["dimension"], choice.credit(scores, each["right"], each["baseline"])
        )
        for scores, each in zip(predictions, references, strict=True)
    ]
    return {
        **_summary("field_qa_choice", outcomes),
        "by_dimension": by_dimension(outcomes),
        "credits": [outcome.value for outcome in outcomes],
    }


def vocab_gain(
    predictions: Sequence[Sequence[str]],
    references: Sequence[Reference],
    embedder: str | None = None,
    **thresholds: float,
) -> dict[str, Any]:
    cells = [
        vocab.Cell(
            each["user"], each["category"], each["markers"], texts, each["baseline"], each["oracle"]
        )
        for texts, each in zip(predictions, references, strict=True)
    ]
    model = Embedder(embedder) if embedder else vocab.embedder_for(cells)
    outcomes = vocab.gains(cells, model, vocab.Thresholds(**thresholds))
    return {
        **_summary("vocab_gain", outcomes),
        "by_category": by_dimension(outcomes),
        "skipped": sum(outcome.skipped for outcome in outcomes),
    }


def _opened(judge: str | Judge, options: dict[str, Any]) -> Judge:
    return load_judge(judge, **options) if isinstance(judge, str) else judge


def _summary(name: str, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    overall = estimate(user_rates(outcomes))
    interval = None if overall.low is None else [overall.low, overall.high]
    return {name: overall.value, "ci": interval, "unscored": unscored(outcomes)}
