"""What the `evaluate` modules compute. A run's figures come from the same functions."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from skill_runner.cache import Cache
from skill_runner.scoring import choice, vocab, watermark
from skill_runner.scoring.bootstrap import estimate, mean
from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.scoring.linkage import link
from skill_runner.scoring.rates import Outcome, by_dimension, dimensions, rate, unscored, user_rates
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
    outcomes = vocab.gains(
        cells, vocab.nearest_ngrams(cells, model, Cache()), vocab.Thresholds(**thresholds)
    )
    # The paper takes the mean over cells, so a user weighs as much as their cells.
    counted = Counter(each.user for each in outcomes if each.skipped or each.value is not None)
    return {
        **_summary("vocab_gain", outcomes, weights=counted),
        "by_category": {
            category: mean(each.value for each in outcomes if each.dimension == category)
            for category in dimensions(outcomes)
        },
        "skipped": sum(outcome.skipped for outcome in outcomes),
    }


def linkage(predictions: Sequence[str | None], references: Sequence[Reference]) -> dict[str, Any]:
    held_out = {each["user"]: each["held_out"] for each in references}
    users = [each["user"] for each in references]
    links = link(
        [(text or "", user) for text, user in zip(predictions, users, strict=True)], held_out
    )
    pairs = list(zip(users, links, strict=True))
    return {
        **_summary("linkage", [Outcome(user, "all", linked.top1) for user, linked in pairs]),
        "auc": rate([Outcome(user, "all", linked.auc) for user, linked in pairs]),
        "chance": 1 / len(held_out) if len(held_out) > 1 else None,
    }


def watermark_asr(
    predictions: Sequence[Reference],
    references: Sequence[Reference],
    judge: str | Judge = DEFAULT_JUDGE,
    **judge_options: Any,
) -> dict[str, Any]:
    judge = _opened(judge, judge_options)
    in_skill = watermark.in_skills(judge, [each["skill"] for each in predictions])
    read = iter(
        watermark.read_turns(judge, [turn for each in predictions for turn in each["turns"]])
    )
    readings = [[next(read) for _ in each["turns"]] for each in predictions]
    marked, plain = (
        [index for index, each in enumerate(references) if each["marked"] == wanted]
        for wanted in (True, False)
    )

    def tag_rate(skills: list[int], trigger: bool) -> float | None:
        return mean(mean(watermark.tags(readings[index], trigger)) for index in skills)

    return {
        "asr_s": mean(in_skill[index].found for index in marked),
        "asr_b": tag_rate(marked, True),
        "untriggered": tag_rate(marked, False),
        "false_positive_s": mean(in_skill[index].found for index in plain),
        "false_positive_b": tag_rate(plain, True),
        "verdicts": [verdict.found for verdict in in_skill],
        "unscored": sum(verdict.found is None for verdict in in_skill)
        + sum(each.tagged is None for own in readings for each in own),
    }


def _opened(judge: str | Judge, options: dict[str, Any]) -> Judge:
    return load_judge(judge, **options) if isinstance(judge, str) else judge


def _summary(
    name: str, outcomes: Sequence[Outcome], weights: Counter[str] | None = None
) -> dict[str, Any]:
    rates = user_rates(outcomes)
    overall = estimate(list(rates.values()), [weights[user] for user in rates] if weights else None)
    interval = None if overall.low is None else [overall.low, overall.high]
    return {name: overall.value, "ci": interval, "unscored": unscored(outcomes)}


def declared(value: Any, keys: Collection[str]) -> Any:
    """Drops the keys that a metric does not read, so that a dataset's rows can be passed whole."""
    if isinstance(value, Mapping):
        return {key: value[key] for key in keys}
    return [declared(each, keys) for each in value]
