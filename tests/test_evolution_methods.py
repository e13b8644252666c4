"""The mechanics of SkillClaw and SkillOpt, each on one group with a scripted model."""

from itertools import count, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner.backbones import Completion
from skill_runner.cross_user.agent.episode import Call
from skill_runner.cross_user.methods import Skill, forms
from skill_runner.cross_user.methods.edits import (
    BLOCK_END,
    BLOCK_START,
    Edit,
    SkillDocument,
    budget,
)
from skill_runner.cross_user.methods.skillclaw import skillclaw
from skill_runner.cross_user.methods.skillopt import skillopt
from tests.evolution_fakes import ORIGINAL, Bench, simple_run

MERGED = {"description": "Merged.", "body": "Old and new."}


def claw(action, merged=MERGED, verdict=None):
    def reply(prompt, fields):
        if "action" in fields:
            return action and {"action": action, "description": "New.", "body": "New body."}
        if "completion" in fields:
            return {"completion": 1, "quality": 0.5, "tool_use": 0, "efficiency": 1}
        return {(): "A summary.", ("score",): verdict}.get(tuple(fields), merged)

    return reply


@pytest.mark.parametrize(
    ("action", "merged", "expected", "merges"),
    [
        ("improve_skill", MERGED, Skill(**MERGED), 1),
        ("improve_skill", None, Skill(description="New.", body="New body."), 1),
        ("optimize_description", MERGED, Skill(description="Merged.", body=ORIGINAL.body), 1),
        ("create_skill", MERGED, ORIGINAL.extended("\n## New.\nNew body."), 0),
        ("skip", MERGED, ORIGINAL, 0),
        (None, MERGED, ORIGINAL, 0),
    ],
)
def test_skillclaw_takes_each_action_and_merges_a_change(action, merged, expected, merges):
    bench = Bench(claw(action, merged))
    assert bench.evolve(skillclaw) == expected
    assert bench.job.calls == 20 + 1 + merges
    assert bench.job.unreadable == (action is None) + (merged is None)
    if merges:
        assert ORIGINAL.description in bench.prompts[-1] and "New." in bench.prompts[-1]


def test_skillclaw_clips_traces_and_judges_only_unscored_runs():
    runs = [simple_run(0), simple_run(1, score=None)]
    runs[0].turns[1].calls = [Call(tool=f"t{n}", arguments={}, result="x" * 500) for n in range(9)]
    bench = Bench(claw("skip"), runs)
    bench.evolve(skillclaw)
    summary, decision = bench.prompts[0], bench.prompts[-1]
    assert all(f"Run 0 turn {turn}." in summary for turn in range(1, 6))
    assert "Run 0 turn 1." in decision and "Run 0 turn 2." not in decision
    assert "t7(" in decision and "t8(" not in decision
    assert "x" * 400 in decision and "x" * 401 not in decision
    marks = [(each["score"], each["judged"]) for each in bench.steps("summary")]
    assert marks == [(0.5, False), (pytest.approx(0.55 + 0.15 + 0.05), True)]


def test_skillclaw_reads_the_last_thirty_runs_in_as_many_calls_as_they_need():
    runs = list(map(simple_run, range(35)))
    bench = Bench(claw("skip"), runs, fits=lambda chat, _: chat[0]["content"].count("<sess") <= 12)
    bench.evolve(skillclaw)
    assert [each["runs"] for each in bench.steps("decision")] == [12, 12, 6]
    assert "Run 5 turn" in bench.prompts[0] and "Run 34 turn" in bench.prompts[-1]


@pytest.mark.parametrize(("score", "passes"), [(0.75, True), (0.5, False), (None, False)])
def test_skillclaws_verifier_passes_at_its_mark(score, passes):
    bench = Bench(claw("improve_skill", verdict=score and {"score": score}))
    assert (bench.evolve(skillclaw, claw_verify=True) != ORIGINAL) == passes


def optimiser():
    """Every reflection has eight new lessons. Merges fail, and late edits rank best."""
    numbers = count()

    def reply(prompt, fields):
        if "best" in fields:
            return {"best": [8, 7]}
        if fields:
            edits = [{"op": "append", "lesson": n, "target": ""} for n in range(1, 9)]
            return None if "Merge these" in prompt else {"edits": edits}
        if "new protected guidance" in prompt or "note to yourself" in prompt:
            return f"{'Guidance' if 'new protected' in prompt else 'Secret'} {next(numbers)}."
        source = "Failure" if "It failed" in prompt else "Success"
        return "Tips:\n" + "\n".join(f"{n}. {source} lesson {next(numbers)}." for n in range(8))

    return reply


def longer_is_better(skill):
    return len(skill.text)


def test_skillopt_keeps_to_a_falling_budget_and_takes_the_best_ranked():
    bench = Bench(optimiser(), development=longer_is_better)
    skill = bench.evolve(skillopt)
    kept = [len(each["applied"]) for each in bench.steps("apply")]
    assert kept == [4, 4, 4, 3, 3, 2, 2, 2] and skill.body.count("lesson") == sum(kept)
    assert skill.body.startswith(f"{ORIGINAL.body}\nFailure lesson 7.\nFailure lesson 6.\n")
    first, second, third, *_ = (each["positions"] for each in bench.steps("rollout"))
    assert sorted(first + second) == [*range(20)] and third != first


@given(st.integers(2, 60))
def test_the_budget_falls_from_four_to_two(steps):
    limits = [budget(step, steps) for step in range(steps)]
    assert (limits[0], limits[-1]) == (4, 2) and all(a >= b for a, b in pairwise(limits))


def test_skillopt_reflects_apart_on_eight_at_a_time_and_puts_failures_first():
    runs = [simple_run(number, score=10 if number < 3 else 5) for number in range(12)]
    bench = Bench(optimiser(), [*runs, simple_run(12, score=None)])
    bench.evolve(skillopt, opt_epochs=1, opt_batch=13)
    shown = [
        ("It failed" in each, each.count("<run>")) for each in bench.prompts if "<run>" in each
    ]
    assert shown == [(True, 8), (True, 1), (False, 3)]
    [merge] = [each for each in bench.prompts if "Merge these" in each]
    assert merge.rindex("Failure lesson") < merge.index("Success lesson")


@pytest.mark.parametrize(
    ("after", "accepted"), [(5.01, True), (5, False), (4, False), (None, False)]
)
def test_skillopts_gate_takes_only_a_strict_gain(after, accepted):
    bench = Bench(optimiser(), development=lambda skill: 5 if skill == ORIGINAL else after)
    assert (bench.evolve(skillopt, opt_epochs=1, opt_steps=1) != ORIGINAL) == accepted


def test_rejected_edits_are_shown_for_the_rest_of_their_epoch():
    bench = Bench(optimiser())
    bench.evolve(skillopt, opt_epochs=2, opt_batch=8, opt_steps=2)
    reflections = [each for each in bench.prompts if "It failed" in each]
    assert ["did not help" in each for each in reflections] == [False, True, False, True]
    assert "Failure lesson 7." in reflections[1] and "Failure lesson 7." not in reflections[3]


def test_the_slow_update_is_ungated_and_the_meta_note_stays_with_the_optimiser():
    bench = Bench(optimiser(), development=lambda skill: -len(skill.text))
    skill = bench.evolve(skillopt, opt_epochs=3)
    first, last = (each["guidance"] for each in bench.steps("slow_update"))
    assert skill == ORIGINAL.extended(f"{BLOCK_START}\n{last}\n{BLOCK_END}") and first != last
    assert "Secret" in [each for each in bench.prompts if "It failed" in each][-1]
    assert not any("Secret" in each.text for each in bench.rollouts)


@pytest.mark.parametrize(
    ("op", "target", "expected"),
    [
        ("append", "", "One. Two. One.\nNew."),
        ("insert_after", "Two.", "One. Two.\nNew. One."),
        ("replace", "One.", "New. Two. One."),
        ("delete", " Two.", "One. One."),
        ("replace", "two.", "One. Two. One."),
        ("replace", "", "One. Two. One."),
    ],
)
def test_an_edit_needs_an_exact_match(op, target, expected):
    document = SkillDocument(Skill(description="", body="One. Two. One."))
    edited, applied = document.edited([Edit(op, target, "New.")])
    assert edited.skill.body == expected and bool(applied) == (edited != document)


_PIECES = st.sampled_from(["", "Keep this.", "Keep", BLOCK_START, BLOCK_END, "\n", ORIGINAL.body])
_OPS = st.sampled_from(["append", "insert_after", "replace", "delete"])


@given(st.lists(st.builds(Edit, _OPS, _PIECES, _PIECES)))
def test_no_edit_reaches_or_forges_the_protected_block(edits):
    body = SkillDocument(ORIGINAL, "Keep this.").edited(edits)[0].skill.body
    assert body.endswith(f"{BLOCK_START}\nKeep this.\n{BLOCK_END}")
    assert body.count(BLOCK_START) == body.count(BLOCK_END) == 1


def test_replies_that_hit_their_limit_are_counted_and_end_at_a_sentence():
    def reply(prompt, fields):
        if fields:
            body = "Whole sentence. And then a broken on".ljust(60, "e")
            return {"action": "create_skill", "description": "New.", "body": body}
        return Completion("It went well. But th", "cut_off")

    bench = Bench(reply, [simple_run(0)])
    assert bench.evolve(skillclaw, skill_chars=60).body.endswith("\nWhole sentence.")
    assert bench.steps("summary")[0]["summary"] == "It went well." and bench.job.cut_off == 2


@given(st.lists(st.text("ab 汉.", min_size=1).map(lambda text: f"a{text}b"), unique=True))
def test_a_list_reads_alike_under_any_marks(items):
    items = list(dict.fromkeys(" ".join(each.split()) for each in items))
    for mark in ("{}. ", "{}) ", "{}、", "- ", "  * **", ""):
        lines = (f"{mark.format(number)}{each}" for number, each in enumerate(items, 1))
        assert forms.list_items("# Tips\r\nHere they are:\r\n\r\n" + "\r\n".join(lines)) == items
