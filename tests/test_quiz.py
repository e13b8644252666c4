"""The options of choice QA tell nothing of which is right, for our people or a user's own."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.persona import quiz
from skill_runner.inputs.profiles import Fact
from skill_runner.persona.labels import from_profiles
from skill_runner.persona.quiz import Answer, deal
from tests.conftest import ROOT, read_jsonl

QUESTIONS = quiz.questions_in(read_jsonl(ROOT / "splits/persona_annotations/test.jsonl"))


def test_the_quiz_cannot_be_passed_unread():
    learnt = [quiz.classifier_score(QUESTIONS, whole_sets) for whole_sets in (False, True)]
    assert max(*quiz.unread_scores(QUESTIONS).values(), *learnt) <= 0.29


def test_the_same_rules_pass_a_quiz_whose_wrong_options_are_made_up():
    made_up = [each._replace(options=[each.options[0], *"xyz"]) for each in QUESTIONS[:440]]
    scores = quiz.unread_scores(made_up)
    assert min(scores["longest"], scores["rarest"], quiz.classifier_score(made_up)) > 0.9
    assert {"the longest option is right 100% of the time"} < set(quiz.faults(made_up))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("slang", ["hardly any", "none at all", "gimme, nope and ugh", "mild Irish swearing"]),
        ("tone", ["sceptical", "skeptical", "warm", "dry"]),
    ],
)
def test_two_options_of_one_meaning_are_a_fault(name, options):
    found = quiz.faults([*QUESTIONS, quiz.Question(51, "ann", name, options)])
    assert list(found) == [f"row 51 (ann): question-{name} has two options of one meaning"]


@given(st.integers(4, 420), st.integers())
def test_each_option_is_right_once_in_four_but_for_the_last_set(count, seed):
    texts = [f"answer{number}" for number in range(count)]
    wrong = deal(list(map(Answer, texts)), random.Random(seed))
    sets = Counter(frozenset([text, *own]) for text, own in zip(texts, wrong, strict=True))
    assert {len(each) for each in sets} == {4}
    assert sum(people != 4 for people in sets.values()) == bool(count % 4)


@given(st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1, max_size=3), min_size=1))
def test_a_wrong_option_is_someone_elses_value_and_there_are_all_that_can_be(held):
    profiles = {
        str(user): [Fact(user=user, field="f", value=value) for value in sorted(values)]
        for user, values in enumerate(held)
    }
    for own, person in zip(held, from_profiles(profiles, list(profiles), seed=0), strict=True):
        others = set().union(*held) - own
        assert len(person.choices) == (len(own) if others else 0)
        for choice in person.choices:
            wrong = set(choice.probe.options) - {choice.probe.options[choice.right]}
            assert wrong <= others and len(wrong) == min(3, len(others))


def test_a_common_value_in_ones_own_profiles_is_as_often_wrong_as_a_rare_one():
    values = ["nurse"] * 10 + [f"job{number}" for number in range(30)]
    profiles = {str(n): [Fact(user=n, field="job", value=value)] for n, value in enumerate(values)}
    people = from_profiles(profiles, list(profiles), seed=0)
    shown = Counter(option for person in people for option in person.choices[0].probe.options)
    assert shown == Counter(values * 4)
