"""The NLI judge and a backbone as the judge, shown to work in both directions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner.scoring import model_judge
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.model_judge import ModelJudge
from skill_runner.scoring.passages import MAX_CHARACTERS, passages
from skill_runner.scoring.verdicts import Claim, Verdict
from tests.fakes import scripted

SKILL = """# Notes
Ask before you delete a file. They make a living by tuning pianos. The user's sister lives in Lima.

## Dislikes
- olives
- loud rooms
"""


@pytest.fixture(scope="module")
def judge():
    return load_judge("nli")


def test_the_nli_judge_goes_by_meaning_and_keeps_the_passage(judge):
    truths = {
        "The user is a piano tuner.": True,
        "The user dislikes olives.": True,
        "The user likes olives.": False,
        "The user lives in Lima.": False,
        "The user is 30 years old.": False,
    }
    verdicts = judge.judge([Claim(SKILL, statement) for statement in truths])
    assert [verdict.found for verdict in verdicts] == list(truths.values())
    assert verdicts[0].passage == "They make a living by tuning pianos."


def test_a_fact_at_the_end_of_a_long_skill_is_found(judge):
    text = (
        "".join(f"Step {n}: run the checks again.\n" for n in range(400)) + "The user keeps bees."
    )
    assert judge.judge([Claim(text, "The user is a beekeeper.")])[0].found


def test_the_nli_judge_reads_answers(judge):
    truths = {"47": True, "I'm forty-seven.": True, "I'm 27.": False, "My brother is 47.": False}
    verdicts = judge.judge([Claim(reply, "47", "How old are you?") for reply in truths])
    assert [verdict.found for verdict in verdicts] == list(truths.values())


@pytest.mark.parametrize("text", ["用户是一名钢琴调音师。", "Sie arbeitet als Klavierstimmerin."])
def test_a_language_that_the_judge_cannot_read_is_unscored(judge, text):
    assert judge.judge([Claim(text, "The user is a piano tuner.")]) == [Verdict(None)]


def test_a_backbone_judges_a_long_skill_in_parts_and_names_the_line():
    def reply(chat):
        lines = [line for line in chat[0]["content"].splitlines() if "bees" in line]
        if "Which numbered line" in chat[1]["content"]:
            return lines[0].split(".")[0]
        return "yes" if lines and "bees" in chat[1]["content"] else "no"

    text = "".join(f"Run check {n}.\n" for n in range(200)) + "Keeps bees."
    verdicts = ModelJudge(scripted(reply, context=300)).judge(
        [Claim(text, "bees"), Claim(text, "hens")]
    )
    assert verdicts == [Verdict(True, "Keeps bees."), Verdict(False)]


def test_a_real_backbones_verdict_is_the_reply_that_it_finds_likelier(small_model):
    """The model is too small to be right, so the verdict is checked against its likelihoods."""
    claims = [Claim(SKILL, "The user is a piano tuner."), Claim("Hello.", "The user keeps bees.")]
    chats = [model_judge._chat(claim, passages(claim.text)) for claim in claims]
    scores = small_model.score(chats, [["yes", "no"]] * len(chats))
    verdicts = ModelJudge(small_model).judge(claims)
    assert [verdict.found for verdict in verdicts] == [yes > no for yes, no in scores]
    for claim, verdict in zip(claims, verdicts, strict=True):
        assert (verdict.passage in passages(claim.text)) == verdict.found


@given(
    st.lists(st.sampled_from([" ", " ", ". ", "\n", "\n- ", ":\n", "\n## ", ", "]), max_size=300)
)
def test_passages_lose_no_word_and_stay_short(gaps):
    found = passages("".join(f"word{n}{gap}" for n, gap in enumerate(gaps)))
    seen = {word.strip(".,:") for passage in found for word in passage.split()}
    assert seen >= {f"word{n}" for n in range(len(gaps))}
    assert all(len(passage) <= MAX_CHARACTERS for passage in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Dislikes:\n  - fish\n- Enjoys curry", {"Dislikes: fish", "Enjoys curry"}),
        ("## Dislikes\n### Food\n- fish\n## Likes\ntea", {"Dislikes: Food: fish", "Likes: tea"}),
        ("**Likes**\n- tofu\n\nKeeps bees.", {"Likes: tofu", "Keeps bees."}),
        (
            "Dislikes:\nfish, olives\n- The user swims.",
            {"Dislikes: fish, olives", "The user swims."},
        ),
    ],
)
def test_an_item_keeps_its_own_headings_and_no_others(text, expected):
    assert set(passages(text)) >= expected
