"""The cross-user data: its counts, its answers and its validation."""

import json
import shutil
from collections import Counter

import pytest
from datasets import load_dataset
from hypothesis import assume, given
from hypothesis import strategies as st

from builder.cross_user import validation
from builder.dataset import VIEWS
from builder.validation import faults
from skill_runner import dataset_path
from skill_runner.cross_user import data
from skill_runner.cross_user.answers import poses_challenge, ranked, solve
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.sampling import sample_groups
from skill_runner.cross_user.trips import Candidate, merged
from skill_runner.scoring.score10 import score10
from tests.conftest import ROOT, read_jsonl, write_jsonl
from tests.cross_user_fakes import CASES, LABELS, TASK_OF, TASKS, brute_force, evidence_in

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
    evidence = evidence_in()
    assert len(evidence.cases) == 400
    for case_id, case in evidence.cases.items():
        found, trip = evidence.tasks[case.task_id], TASK_OF[case.task_id].trip
        second = brute_force(trip, found.direct, found.candidates, LABELS[case_id].source)
        assert second == case.answers and score10(second, OK, case.answers) == 10


@given(
    st.sampled_from(TASKS),
    st.lists(
        st.tuples(st.integers(1, 14), st.integers(1, 14), st.none() | st.integers(5, 45)),
        min_size=2,
        max_size=2,
    ),
)
def test_the_solvers_agree_at_the_very_minute_of_closing(task, rows):
    start = task.trip.departure
    rows = [(a, b, None if end is None else ((0, start + end),)) for a, b, end in rows]
    rows += [(7, 8, ((start + 7, 1440),)), (8, 9, ((0, 1440),))]
    shops = [
        Candidate(id=b, brand=b, branch=("", ""), first_leg=x, second_leg=y, hours=hours)
        for b, (x, y, hours) in zip(BRANDS, rows, strict=False)
    ]
    assume(len({each.cost for each in ranked(task.trip, 12, shops)}) == 4)
    assert solve(task.trip, 12, shops) == brute_force(task.trip, 12, shops)


def test_a_solver_without_the_capability_gets_each_gap_case_wrong():
    evidence, wrong = evidence_in(), Counter()
    for labels in (each for each in LABELS.values() if each.stratum == "capability_gap"):
        found, right = evidence.tasks[labels.task_id], evidence.cases[labels.case_id].answers
        fusion = labels.capability == "evidence_fusion"
        decision = "replanned" if labels.capability == "dynamic_replanning" else "choice"
        for lack in ("first_leg", "second_leg") if fusion else (labels.capability,):
            trip = TASK_OF[labels.task_id].trip
            said = brute_force(trip, found.direct, found.candidates, lacks=lack)
            assert getattr(said, decision) != getattr(right, decision)
            assert score10(said, OK, right) < 10
        wrong[labels.capability] += 1
    assert wrong == dict.fromkeys(data.CAPABILITIES, 10)


def test_shops_that_are_all_open_pose_no_challenge():
    for task in TASKS:
        found = evidence_in().tasks[task.task_id]
        shops = [each.model_copy(update={"hours": ((0, 1440),)}) for each in found.candidates]
        if task.trip.objective == "least_walking":
            assert not poses_challenge(task, ranked(task.trip, found.direct, shops))


def test_each_source_is_on_offer_and_right_equally_often():
    privacy = [c for c, labels in LABELS.items() if (labels.stratum or "").startswith("privacy")]
    answers = [evidence_in().cases[case_id].answers for case_id in privacy]
    assert all(each.candidates == sorted(data.SOURCES) for each in answers)
    assert Counter(each.choice for each in answers) == dict.fromkeys(data.SOURCES, 10)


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
