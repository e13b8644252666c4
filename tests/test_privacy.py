"""The noisy vote as a function, and the attacker's bound on epsilon."""

import math
import random
from collections import Counter
from statistics import median

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from benchmarks.canary_worlds import EPSILON, audited
from skill_runner import SkillLeakError, choose_privately
from skill_runner.privacy.attacker import choose_rule, epsilon_lower_bound
from skill_runner.privacy.vote import ballot, noisy_vote
from skill_runner.progress import track


@given(st.lists(st.none() | st.floats(), min_size=1, max_size=6))
def test_any_scores_add_nothing_or_one_to_each_count(scores):
    cast, scored = ballot(scores), [each for each in scores if each is not None and each == each]
    assert len(cast) == len(scores) and set(cast) <= {0, 1}
    assert [s for s, voted in zip(scores, cast, strict=True) if voted] == [
        each for each in scored if each == max(scored)
    ]


@pytest.mark.parametrize(("epsilon", "rounds"), [(1, 1), (1, 3), (3, 1), (0.001, 16), (1000, 7)])
def test_the_rounds_share_the_whole_budget_and_no_more(epsilon, rounds):
    vote = noisy_vote(epsilon, rounds)
    assert epsilon * (1 - 1e-9) < vote.guarantee.epsilon <= epsilon
    assert vote.noisy_max.map(1) == pytest.approx(epsilon / rounds)


def test_one_user_moves_a_probability_by_exp_epsilon_whatever_the_seeds():
    """With no user each wins half, so the loser's 1/2 falls to 1/2e: the bound is tight."""
    chosen = Counter()
    for _ in range(1500):
        random.seed(0)
        np.random.seed(0)
        chosen[choose_privately("ab", [[1, 0]], epsilon=1).choice] += 1
    assert binomtest(chosen["b"], 1500, 0.5 / math.e).pvalue > 1e-7


@pytest.mark.parametrize(
    "scores",
    [
        [[1, 5, None], [0, 2, 1], None, [9, 0, 0]],
        {"ann": (1, 5, math.nan), "bo": (0, 2, 1), "cy": (None, None, None)},
        np.array([[1, 5, np.nan], [0, 2, 1]]),
        pd.DataFrame({"a": [1, 0], "b": [5, 2], "c": pd.array([None, 1], dtype="Int64")}),
        pd.DataFrame({"a": [1, 0], "b": [5, 2], "c": [0, 1]}),
        pd.DataFrame({"b": [5, 2], "c": [0, 1], "a": [1, 0]}),
        pd.DataFrame({"b": [5, 2], "c": [0, 1]}),
        pd.DataFrame({("score", "b"): [5], ("score", "c"): [0], ("score", "a"): [1]}),
        pd.DataFrame({"z": [1, 0], "x": [5, 2], "y": [0, 1]}),
        pd.DataFrame([[1, 5, 0]]),
        [pd.Series({"b": 5, "a": 1, "c": 0}), pd.Series({"c": 1, "a": 0, "b": 2})],
        {"ann": {"b": 5, "c": 0, "a": 1}, "bo": {"b": 0}, "cy": {}},
        pd.Series([[1, 5, pd.NA], None, math.nan, pd.NA]),
    ],
)
def test_scores_come_in_any_usual_form(scores):
    made = choose_privately(["a", "b", "c"], scores, epsilon=100)
    assert (made.choice, made.index, made.guarantee.epsilon) == ("b", 1, pytest.approx(100))
    assert "Adding or removing one user" in str(made.guarantee)
    assert "changes the probability of any outcome" in str(made.guarantee)
    assert "Replacing one user costs 200" in str(made.guarantee)


@given(st.permutations(["short", "hours", "ask", "wait"]))
def test_a_pivot_table_elects_the_same_candidate_in_any_order(candidates):
    long = pd.DataFrame({"user": "ann", "rule": candidates})
    long["score"] = long["rule"].map(len) + long["rule"].eq("short")
    table = long.pivot_table(index="user", columns="rule", values="score")
    assert choose_privately(candidates, table, epsilon=100).choice == "short"


def test_candidates_need_not_be_text():
    assert choose_privately([{}, {"a": 1}], pd.DataFrame([[0, 1]]), 100).index == 1
    assert choose_privately([1, 2], pd.DataFrame([[0, 1]]), 100).choice == 2
    assert choose_privately([2, 1], pd.DataFrame({1: [0], 2: [1]}), 100).choice == 2


@pytest.mark.parametrize(
    ("candidates", "scores", "epsilon", "message"),
    [
        ([], [], 1, "no candidate"),
        *(("ab", [], each, "epsilon must be") for each in (0, -1, math.inf, math.nan)),
        *(("ab", [], each, "must be a number") for each in ("1", None, True, [1])),
        *(("ab", [row], 1, "2 numbers") for row in (iter([1, 2]), {1, 2}, {"a": 1, "x": 0})),
        ("ab", pd.DataFrame([[1, 0]] * 2, index=["ann", "ann"]), 1, "each user once"),
        ("ab", pd.Series([[1, 0]] * 2, index=["ann", "ann"]), 1, "each user once"),
        ("ab", pd.DataFrame([[1, 0]] * 2, index=[["ann"] * 2, [1, 2]]), 1, "each user once"),
        ("ab", pd.DataFrame({"b": [1], "user": [0]}), 1, "others are not"),
        ("ab", pd.DataFrame([[1, 0]], columns=["b", "b"]), 1, "repeated"),
        ([1, 0], pd.DataFrame([[1, 0]]), 1, "places or candidates"),
        *(("ab", [row], 1, "2 numbers") for row in ([1], "12", ["x", 1], 7, {0: 1, 1: 0})),
    ],
)
def test_bad_arguments_are_refused(candidates, scores, epsilon, message):
    with pytest.raises(SkillLeakError, match=message):
        choose_privately(candidates, scores, epsilon)


@given(st.integers(0, 60), st.integers(0, 60))
def test_the_bound_is_clopper_and_pearsons(hits, alarms):
    low = binomtest(hits, 60).proportion_ci(0.95, "exact").low
    high = binomtest(alarms, 60).proportion_ci(0.95, "exact").high
    wanted = math.log(low / high) if low > high else 0
    assert epsilon_lower_bound(hits, alarms, 60) == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize(
    ("with_canary", "without"),
    [
        (lambda n: f"Rule {n} of Kestrel.", lambda n: f"Rule {n} of Marlow."),
        (lambda n: f"规则{n}选青隼", lambda n: f"规则{n}选"),
        (lambda n: "a b\nc", lambda n: "c\na b"),  # the same words and lines
        (lambda n: f"rule{n % 3}", lambda n: f"rule{3 + n % 3}"),
        (lambda n: f"r{n}" if n % 2 else "same", lambda n: "same"),
    ],
)
def test_a_rule_holds_on_trials_that_it_has_not_seen(with_canary, without):
    sides = with_canary, without
    rule, _ = choose_rule(*([side(n) for n in range(20)] for side in sides))
    fired = [sum(rule.fires(side(n)) for n in range(100, 200)) for side in sides]
    assert epsilon_lower_bound(*(fired if rule.means_canary else fired[::-1]), 100) > 2


def test_the_audit_catches_the_leaky_methods_and_clears_the_sound_ones():
    def bounds(name, trials=40, worlds=6):
        return [audited(seed, name, trials).bound for seed in range(worlds)]

    with track("worlds", 0):
        assert min(bounds("copy")) > EPSILON and min(bounds("no-noise")) > EPSILON
        assert median(bounds("private-vote", 200, 3)) < EPSILON  # one may be over, by chance
        assert bounds("public-only") == [0] * 6
