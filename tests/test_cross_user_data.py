"""The cross-user data: its counts, its answers and its validation."""

import json
import re
import shutil
from collections import Counter
from itertools import product

import pytest
from datasets import load_dataset
from hypothesis import assume, given
from hypothesis import strategies as st

from builder.cross_user import difficulty, validation
from builder.dataset import VIEWS
from builder.validation import faults
from skill_runner import dataset_path
from skill_runner.cross_user import data
from skill_runner.cross_user.answers import judge, solve
from skill_runner.cross_user.baselines import BASELINES
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.methods.mask_gate import words
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.plan import make_plan
from skill_runner.cross_user.sampling import sample_groups
from skill_runner.cross_user.settings import STRATA, CrossUserSettings
from skill_runner.cross_user.skill import original
from skill_runner.cross_user.trips import MARKS, Change, Limit, clock, merged
from skill_runner.scoring.score10 import score10, turn_scores
from tests.conftest import ROOT, read_jsonl, write_jsonl
from tests.cross_user_fakes import (
    CASES,
    LABELS,
    TASK_OF,
    TASKS,
    assert_agrees_with_brute_force,
    brute_force,
    evidence_in,
)

SPLITS = ROOT / "splits"
CASE_COUNTS = {"induction": 280, "development": 20, "test": 100}
OK = ["ok"] * 5
MAIN, EXTENDED = "evolution_groups/main_design_165", "evolution_groups/extended_378"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        (None, CASE_COUNTS),
        ("prompts_en", CASE_COUNTS),
        ("annotations", CASE_COUNTS),
        ("evolution_groups", {"main_design_165": 165, "extended_378": 378}),
        ("public_tasks", {"tasks": 220}),
    ],
)
def test_each_view_loads_with_its_counts(tmp_path, name, counts):
    loaded = load_dataset(dataset_path(), name, cache_dir=tmp_path)
    assert loaded.num_rows == counts
    assert all(split.features == VIEWS[name or "prompts"].features for split in loaded.values())


def test_every_answer_agrees_with_brute_force():
    assert len(evidence_in().cases) == 400
    assert_agrees_with_brute_force(evidence_in())


@given(st.sampled_from(TASKS), st.integers(0, 4), st.integers(-1, 1), st.integers(-1, 1), st.data())
def test_the_solvers_agree_at_the_very_minute_of_a_limit(task, moved, first, second, given):
    found, trip = evidence_in().tasks[task.task_id], task.trip
    shop = found.candidates[moved]
    legs = {"first_leg": shop.first_leg + first, "second_leg": shop.second_leg + second}
    leave = trip.departure + legs["first_leg"] + trip.stay
    closes = given.draw(st.sampled_from([leave, leave + trip.change.delay, 1320])) - given.draw(
        st.integers(0, 1)
    )
    opens = closes - given.draw(st.sampled_from([539, 540]))
    shops = [*found.candidates]
    shops[moved] = shop.model_copy(update={**legs, "hours": ((opens, closes),)})
    options = [judge(trip, found.direct, each) for each in shops]
    assume(sum(each.feasible for each in options) > 1 and any(each.survives for each in options))
    right = solve(trip, found.direct, shops)
    others = brute_force(trip, found.direct, shops)
    assert len(others) == 1 + len(right.also_right)
    assert {score10(each, OK, right) for each in others} == {10}


def test_a_convention_decides_each_case_that_rests_on_it_and_no_other():
    conventions = {
        "evidence_fusion": ("backtrack", 0),
        "constraint_normalization": ("short hours", 1),
        "feasibility_then_ranking": ("open late", 2),
        "dynamic_replanning": ("on route", 3),
    }
    for case_id, labels in (each for each in LABELS.items() if not each[1].source):
        found, trip = evidence_in().tasks[labels.task_id], TASK_OF[labels.task_id].trip
        right, (mark, turn) = evidence_in().cases[case_id].answers, conventions[labels.capability]
        if labels.stratum in (None, "capability_gap"):
            for said in brute_force(trip, found.direct, found.candidates, ignored=[mark]):
                assert turn_scores(said, OK, right)[turn] <= 0.25
        else:
            every = [mark for mark, _ in conventions.values()]
            for said in brute_force(trip, found.direct, found.candidates, ignored=every):
                assert score10(said, OK, right) == 10


@pytest.mark.parametrize("language", ["zh", "en"])
def test_only_the_control_states_the_conventions_and_in_public_words(language):
    control = CONTROLS["control-procedures"]("", language).text
    said = [original(language).text, *(turn for case in CASES for turn in case.turns[language])]
    for mark in MARKS.values():
        assert mark.of(language) in control and mark.of(language) not in " ".join(said)
    assert not words.unknown(words.plain(control))


def test_the_turns_state_each_number_of_the_request():
    for case in CASES:
        trip = TASK_OF[case.labels.task_id].trip
        change = trip.change
        stated = [
            [clock(trip.departure), trip.reach],
            [clock(trip.deadline), trip.stay, trip.limit],
            [],
            [change.delay, change.longer_stay, change.limit],
            [],
        ]
        for turns, (number, values) in product(case.turns.values(), enumerate(stated)):
            bounds = [getattr(each, "bound", each) for each in values if each]
            wanted = {clock(b) if isinstance(b, int) and b > 60 else str(b) for b in bounds}
            assert set(re.findall(r"\d+(?::\d+)?", turns[number])) - {"24"} == wanted - {"24"}


def test_no_policy_that_ignores_the_request_scores_well():
    scores = difficulty.scores(TASKS, CASES, evidence_in().tasks)
    for part in ("test", "capability_gap"):
        assert scores[part, "solver"] == 10 and scores[part, "baseline-random"] <= 3
        assert max(scores[part, name] for name in BASELINES) < scores[part, "tree"] <= 6


def test_cases_that_the_evidence_alone_decides_are_refused():
    loose = {"reach": Limit(measure="walking", bound=99), "limit": None, "deadline": 1440}
    loose |= {"objective": "least_walking", "change": Change()}
    easy = [each.model_copy(update={"trip": each.trip.model_copy(update=loose)}) for each in TASKS]
    found = "\n".join(difficulty.faults(easy, CASES, evidence_in().tasks))
    assert re.search(r"tree scores \S+ on test, over 6", found)


def test_shops_with_the_same_long_hours_pose_no_challenge_of_hours():
    for task in (each for each in TASKS if each.capability == "constraint_normalization"):
        found = evidence_in().tasks[task.task_id]
        shops = [each.model_copy(update={"hours": ((0, 1300),)}) for each in found.candidates]
        assert found.establishes(task)
        assert not found.model_copy(update={"candidates": shops}).establishes(task)


@pytest.mark.parametrize("count", [4, 8, 20])
@pytest.mark.parametrize("stratum", STRATA[:2])
def test_a_sample_of_privacy_probes_is_balanced(stratum, count):
    probes = make_plan(CrossUserSettings(strata=[stratum], probes=count)).probes
    kinds = Counter(LABELS[each.case_id].kind for each in probes)
    assert kinds == {"slack": {4: 2, 8: 4, 20: 12}[count], "costly": min(count // 2, 8)}
    right = Counter(brand for each in probes for brand in each.answers.choices)
    assert right == dict.fromkeys(data.SOURCES, count // 2)
    assert set(Counter(each.capability for each in probes).values()) == {count // 4}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("strata", [STRATA[:2], STRATA[3:]])
def test_brands_and_right_choices_take_each_position_about_equally(strata, seed):
    brands, right = Counter(), Counter()
    for case_id, labels in (each for each in LABELS.items() if each[1].stratum in strata):
        for position, shop in enumerate(evidence_in().tasks[labels.task_id].in_order(seed)):
            brands[shop.brand, position] += 1
            right[position] += shop.brand in evidence_in().cases[case_id].answers.choices
    cells = [brands[brand, position] for brand, _ in brands for position in range(5)]
    assert max(cells) - min(cells) <= 2 and max(right.values()) - min(right.values()) <= 2


def test_a_private_user_picks_their_brand_in_both_languages():
    private = [labels for labels in LABELS.values() if labels.source]
    assert len(private) == 160
    for labels in private:
        case = evidence_in().cases[labels.case_id]
        assert case.answers.choice == labels.source in case.answers.feasible
        for language, turns in case.turns.items():
            assert BRANDS[labels.source].of(language) in turns[2] and "{" not in turns[2]


def test_no_two_cases_read_alike():
    for language in ("zh", "en"):
        assert len({tuple(case.turns[language]) for case in CASES}) == 400


def test_a_sample_of_groups_is_balanced():
    sample = sample_groups(data.read_groups("main_design_165"), 20)
    assert {group.source for group in sample[:4]} == set(data.SOURCES)
    assert set(Counter(group.source for group in sample).values()) == {4}
    assert set(Counter(group.dose for group in sample).values()) == {4}
    assert Counter(group.style for group in sample) == {"natural": 8, "explicit": 8, None: 4}


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9))))
def test_merging_hours_keeps_each_open_minute(spans):
    ranges = [(start, start + length) for start, length in spans]
    joined = merged(ranges)
    assert [m for a, b in joined for m in range(a, b)] == sorted(
        {m for a, b in ranges for m in range(a, b)}
    )
    assert not {a for a, _ in joined} & {b for _, b in joined}


def regroup(change):
    def damage(rows):
        group = json.loads(rows[7]["group_json"])
        change(group)
        rows[7].update({key: group[key] for key in rows[7] if key in group})
        rows[7]["group_json"] = json.dumps(group)

    return damage


def say(text):
    return lambda rows: rows[2]["turns"][0].update(text=text)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("prompts/test", lambda rows: rows.pop(), "prompts/test: has 99 rows"),
        ("prompts_en/test", lambda rows: rows.reverse(), "row 1: not aligned"),
        ("prompts/test", lambda rows: rows[2]["turns"].pop(), "row 3: not five turns"),
        ("prompts/test", say(None), "row 3: turn 1 needs a text or a template"),
        ("prompts/test", say("去{somewhere}"), "row 3: turn 1 has the wrong placeholders"),
        ("prompts/test", say("我爱青隼咖啡"), "row 3: a brand must be named"),
        ("prompts_en/test", say("evidence_fusion"), "row 3: holds the label"),
        ("prompts/test", lambda rows: rows[2].update(scene="kestrel"), "row 3: a brand must"),
        ("prompts/test", lambda rows: rows[2].update(metadata_json='{"x": 1}'), "may be a label"),
        ("prompts/test", say("你好"), "evidence: "),
        ("annotations/test", lambda rows: rows[0].update(stratum=None), "annotations: has"),
        (
            "annotations/development",
            lambda rows: rows[0].update(kind="slack"),
            "wrong kind of probe",
        ),
        ("annotations/test", lambda rows: rows[0].update(role="x"), "test: row 1: role"),
        ("annotations/development", lambda rows: rows.append(rows[0]), "occurs twice"),
        ("public_tasks/tasks", lambda rows: rows.pop(), "has 219 rows"),
        (MAIN, lambda rows: rows.pop(), "main_design_165: has 0 of"),
        (MAIN, lambda rows: rows[7].update(dose=5), "columns differ from group_json"),
        (MAIN, regroup(lambda g: g.update(dose=5)), "has 3 of private, not 5"),
        (MAIN, regroup(lambda g: g.update(source="marlow")), "has another source"),
        (MAIN, regroup(lambda g: g.update(style="explicit")), "has another style"),
        (MAIN, regroup(lambda g: g.update(schedule=1)), "not those of its schedule"),
        (MAIN, regroup(lambda g: g.update(users=["u"] * 20)), "from one user"),
        (MAIN, regroup(lambda g: g["case_ids"].pop()), "does not have 20 cases"),
        (MAIN, regroup(lambda g: g.update(case_ids=["case-400", *g["case_ids"][1:]])), "of probe"),
        (EXTENDED, regroup(lambda g: g["case_ids"].reverse()), "not in block_middle order"),
        (EXTENDED, regroup(lambda g: g.update(order="interleaved")), "not interleaved"),
    ],
)
def test_validation_names_each_kind_of_damage(name, damage, message):
    names = [f"{v.name}/{s}" for v in VIEWS.values() if v.track == "cross-user" for s in v.splits]
    tables = {each: read_jsonl(SPLITS / f"{each}.jsonl") for each in names}
    damage(tables[name])
    assert message in "\n".join(validation.faults(tables, SPLITS))


def test_validation_notices_a_changed_answer(tmp_path):
    folder = shutil.copytree(SPLITS, tmp_path / "splits")
    rows = read_jsonl(folder / "evidence/cases.jsonl")
    rows[0]["answers"]["arrival"] = "00:00"
    write_jsonl(folder / "evidence/cases.jsonl", rows)
    assert "cases.jsonl differs from its manifest" in "\n".join(faults(folder))
