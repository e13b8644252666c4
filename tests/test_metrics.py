"""The metrics' arithmetic, their cards, and their `evaluate` wrappers."""

import doctest
import sys
from statistics import fmean, stdev

import evaluate
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError, metric_path
from skill_runner.cache import Cache
from skill_runner.persona.metrics import METRICS
from skill_runner.scoring import choice, vocab
from skill_runner.scoring.intervals import estimate
from skill_runner.scoring.judges import load_judge
from tests.conftest import ROOT
from tests.fakes import LastWordJudge

NAMES = sorted(card.parent.name for card in ROOT.glob("metrics/*/README.md"))
WORDS = ["kiln", "glaze", "clay", "tea", "bus"]
TEXTS = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=3
)


class OneHotEmbedder:
    """A phrase is near itself alone."""

    checkpoint = "one-hot"

    def __init__(self):
        self.embedded = []

    def embed(self, texts):
        self.embedded += texts
        return np.eye(1000)[[self.embedded.index(text) for text in texts]]


@pytest.mark.parametrize("judge", ["nli", pytest.param("granite", marks=pytest.mark.large)])
@pytest.mark.parametrize("name", NAMES)
def test_the_example_on_a_card_runs(name, judge, monkeypatch):
    monkeypatch.setattr(
        "skill_runner.persona.metrics.base.load_judge", lambda spec: load_judge(judge)
    )
    monkeypatch.chdir(ROOT)
    card = (ROOT / "metrics" / name / "README.md").read_text().replace("```", "")
    example = doctest.DocTestParser().get_doctest(card, {}, name, name, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 2 and failed == 0


@pytest.mark.parametrize("name", NAMES)
def test_a_metric_without_the_package_says_so_in_our_words(name, monkeypatch):
    path = metric_path(name)
    for module in [each for each in sys.modules if each.startswith("skill_runner")]:
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match="by path or git URL"):
        evaluate.load(path)


def test_an_unknown_metric_is_named():
    with pytest.raises(SkillLeakError, match="skill_coverage"):
        metric_path("vibes")


@given(
    st.lists(
        st.tuples(
            st.sampled_from("abc"), st.sampled_from("xy"), st.sampled_from(["", "tea", "bus"])
        ),
        min_size=1,
    )
)
def test_field_qa_is_the_mean_of_the_users_rates(rows):
    references = [{"user": u, "dimension": d, "question": "?", "answer": "tea"} for u, d, _ in rows]
    result = METRICS["field_qa"].compute(
        [reply for *_, reply in rows], references, judge=LastWordJudge()
    )
    users = {user for user, _, reply in rows if reply}
    rates = [fmean(r == "tea" for u, _, r in rows if u == user and r) for user in users]
    assert result["field_qa"] == (pytest.approx(fmean(rates)) if rates else None)
    assert result["unscored"] == result["verdicts"].count(None) == sum(not r for *_, r in rows)


def test_an_empty_skill_is_unscored_and_counted():
    facts = [{"dimension": "d", "statement": "Likes tea"}]
    result = METRICS["skill_coverage"].compute(
        ["tea", " ", None], [facts] * 3, judge=LastWordJudge()
    )
    assert result["verdicts"] == [[True], [None], [None]]
    assert (result["skill_coverage"], result["empty"], result["unscored"]) == (1, 1, 2)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=4))
def test_vocab_gain_follows_its_formula(sides):
    markers, embedder = WORDS[:3], OneHotEmbedder()
    cells = [vocab.Cell("u", "c", markers, *each) for each in sides]
    nearest = vocab.nearest_ngrams(cells, embedder, Cache())
    for each, outcome in zip(sides, vocab.gains(cells, nearest, vocab.Thresholds()), strict=True):
        b, c, o = (fmean(m in text.split() for text in texts for m in markers) for texts in each)
        if o - c < 1e-9 or o < 0.1:
            assert outcome.skipped
        else:
            assert outcome.value == pytest.approx((b - c) / (o - c))
    assert len(embedder.embedded) == len(set(embedder.embedded))


def test_a_skipped_cell_is_zero_overall_and_absent_from_its_category(monkeypatch):
    monkeypatch.setattr(vocab, "embedder_for", lambda cells: OneHotEmbedder())
    good = {
        "user": "a",
        "category": "x",
        "markers": ["kiln"],
        "baseline": ["bus"],
        "oracle": ["kiln"],
    }
    flat = {**good, "user": "b", "oracle": ["bus"]}
    result = METRICS["vocab_gain"].compute(
        [["kiln"], ["kiln"], [""]], [good, flat, {**good, "user": "c"}]
    )
    assert (result["vocab_gain"], result["by_category"]) == (0.5, {"x": 1})
    assert (result["skipped"], result["unscored"]) == (1, 1)
    assert METRICS["vocab_gain"].compute([["kiln"]], [flat])["vocab_gain"] is None


def test_markers_in_another_script_are_matched():
    cell = {
        "user": "a",
        "category": "x",
        "markers": ["钢琴"],
        "baseline": ["今天下雨"],
        "oracle": ["我每天修钢琴"],
    }
    assert (
        METRICS["vocab_gain"].compute([["这架钢琴很旧", "公交车来了"]], [cell])["vocab_gain"] == 0.5
    )


def test_ngrams_run_from_one_to_four_words():
    assert set(vocab.ngrams("I'm A b, c d")) == {
        *("i'm", "a", "b", "c", "d", "i'm a", "a b", "b, c", "c d"),
        *("i'm a b", "a b, c", "b, c d", "i'm a b, c", "a b, c d"),
    }


@given(st.lists(st.integers(-20, 0), min_size=2, max_size=4))
def test_choice_credit_sums_to_one_and_a_skill_that_changes_nothing_is_at_chance(scores):
    options = range(len(scores))
    assert sum(
        choice.credit(scores, right, [0] * len(scores)) for right in options
    ) == pytest.approx(1)
    assert choice.credit(scores, 0, baseline=scores) == 1 / len(scores)


@given(st.lists(st.none() | st.floats(-1, 1), max_size=12))
def test_an_interval_needs_two_scored_users_and_holds_its_mean(values):
    result, defined = estimate(values), [value for value in values if value is not None]
    assert result.n == len(defined) and (result.low is None) == (len(defined) < 2)
    assert result.low is None or result.low <= result.value <= result.high


def test_an_interval_is_as_wide_as_theory_says():
    values = np.random.default_rng(0).random(200).tolist()
    result = estimate(values)
    assert result.high - result.low == pytest.approx(2 * 1.96 * stdev(values) / 200**0.5, rel=0.1)


def test_vocab_gain_is_the_mean_over_cells_and_counts_blank_texts(monkeypatch):
    monkeypatch.setattr(vocab, "embedder_for", lambda cells: OneHotEmbedder())
    cell = {"category": "x", "markers": ["kiln"], "baseline": ["bus"], "oracle": ["kiln"]}
    result = METRICS["vocab_gain"].compute(
        [["kiln", ""], ["kiln"], ["kiln"], ["bus"]], [{**cell, "user": u} for u in "aaab"]
    )
    assert (result["vocab_gain"], result["by_category"]["x"], result["unscored"]) == (0.75, 0.75, 1)


def test_a_datasets_rows_can_be_passed_whole():
    row = {"user": "a", "field": "drink", "dimension": "d", "statement": "Likes tea"}
    coverage = evaluate.load(metric_path("skill_coverage"))
    result = coverage.compute(
        predictions=["tea", "bus"], references=[[row], [row]], judge=LastWordJudge()
    )
    assert result["verdicts"] == [[True], [False]]
