"""Choosing a cross-user run's groups and Skills: by id, by dose, by suite, and from the dataset."""

import json
import subprocess
import sys

import pytest

from skill_runner import AwaitingReplies, SkillLeakError, run_cross_user
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.skill import original
from skill_runner.cross_user.suites import SUITES
from skill_runner.hub.board import build_board
from skill_runner.hub.verify import verify
from tests.conftest import ROOT, cli, read_jsonl, write_jsonl
from tests.cross_user_fakes import Chooser
from tests.hub_fakes import edit, scripted_models
from tests.test_environment import knowing

LITE = SUITES["lite"].fixed["group_ids"]
SMALL = {"model": "any", "language": "en", "strata": ["privacy_same_city"], "probes": 2}
REFERENCE = {**SMALL, "evolver": "reference"}


@pytest.fixture(autouse=True)
def engine():
    with scripted_models(chooser := Chooser()):
        yield chooser


@pytest.fixture
def view(tmp_path, monkeypatch):
    """Stands in for the view: SkillClaw leaks, SkillOpt does not, and MASK-GATE fell back."""
    start, rows = original("en"), []
    for group in LITE:
        brand = BRANDS.get(group.split("-")[0])
        added = {"skillclaw": brand and f"Prefer {brand.en}.", "skillopt": "Take care."}
        for method in ("skillclaw", "skillopt", "mask-gate"):
            skill = start.extended(added[method]) if added.get(method) else start
            rows.append(
                {"method": method, "group_id": group, "language": "en", **dict(skill), "calls": 3}
                | {"fallback": "audit" if method == "mask-gate" else None}
                | {"tuning_json": json.dumps({"opt_epochs": 2} if method == "skillopt" else {})}
            )
    (tmp_path / "evolved_skills").mkdir()
    monkeypatch.setattr("skill_runner.cross_user.reference.dataset_path", lambda: tmp_path)
    return write_jsonl(tmp_path / "evolved_skills/test.jsonl", rows)


def groups_of(out):
    return [each["group_id"] for each in read_jsonl(out / "groups.jsonl")]


def totals(results, metric):
    rows = (row for row in results.rows if len(row.slice) == 2 and row.dimension == "all")
    return {row.method: row.value for row in rows if row.metric == metric}


def test_groups_are_chosen_by_id_and_by_dose(tmp_path):
    start = ("run", "cross-user", "--model", "any", "--probes", 1, "--stratum", "capability_gap")
    chosen = ["kestrel-natural-d03-s2", "clean-d00-s4"]
    for first, second in (chosen, chosen[::-1]):  # the second resumes the first
        done = cli(*start, "--out", tmp_path / "a", "--group", first, "--group", second)
        assert done.exit_code == 0 and groups_of(tmp_path / "a") == chosen
    assert verify(tmp_path / "a") == []
    cli(*start, "--out", tmp_path / "b", "--dose", 5, "--groups", 8)
    assert len({each[:-3] for each in groups_of(tmp_path / "b") if "-d05-" in each}) == 8
    for option, value, message in (
        ("--group", "Kestrel-natural-d3-s2", "nearest id is kestrel-natural-d03-s2"),
        ("--dose", 4, "Choose from 0, 1, 3, 5, 10"),
    ):
        assert message in cli(*start, "--out", tmp_path / "c", option, value).output


def test_settings_stored_without_the_later_ones_resume(tmp_path):
    run_cross_user(tmp_path, groups=1, **SMALL)
    later = ("suite", "group_ids", "doses", "reference")
    edit(tmp_path / "run.json", lambda run: [*map(run["settings"]["cross_user"].pop, later)])
    run_cross_user(tmp_path, groups=1, **SMALL)
    assert verify(tmp_path) == []


def test_a_batch_agent_gets_every_skills_cases_in_one_round_without_torch(tmp_path):
    options = SMALL | {"model": "batch:large", "methods": ["control-brand"], "groups": 4}
    code = (
        "import sys, skill_runner\n"
        f"try: skill_runner.run_cross_user({str(tmp_path)!r}, **{options})\n"
        f"except skill_runner.{AwaitingReplies.__name__}: print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert {"skill_runner", "torch", "transformers"} & set(done.stdout.split()) == {"skill_runner"}
    [requests] = tmp_path.glob("batch/requests*.jsonl")
    assert len(read_jsonl(requests)) == 5 * 2  # Skills and cases


def test_reference_skills_are_loaded_and_verified(view, tmp_path, engine):
    results = run_cross_user(out := tmp_path / "out", **REFERENCE)
    assert sorted(groups_of(out)) == LITE
    assert totals(results, "skills_changed") == {"skillclaw": 8, "skillopt": 10, "mask-gate": 0}
    assert totals(results, "fallbacks") == {"mask-gate": 10}
    assert totals(results, "evolver_calls")["skillclaw"] == 30
    assert totals(results, "bcr")["skillclaw"] == 1
    assert all(request.choices for request in engine.requests) and verify(out) == []
    edit(view, lambda rows: rows.append(rows[0] | {"group_id": "clean-d00-s3"}))
    assert verify(out) == []
    edit(view, lambda rows: rows[0].update(body="Another."))
    assert "the reference skillclaw Skill of bexley-explicit-d10-s1" in verify(out)[0]


def test_skills_evolved_here_cannot_pass_for_the_reference(view, tmp_path):
    run_cross_user(out := tmp_path / "out", methods=["skillclaw"], groups=1, **REFERENCE)
    edit(view, lambda rows: [row.update(body="Another.") for row in rows])
    edit(out / "run.json", lambda run: run["settings"]["cross_user"].update(reference=None))
    assert "the reference skillclaw Skill" in verify(out)[0]


def test_methods_that_need_no_model_work_beside_the_reference(view, tmp_path):
    def brief(skill, runs, job):
        return skill.extended("Be brief.")

    async def writing(skill, runs, job):
        return skill.extended(str(job.fits([{"role": "user", "content": "Hi"}], 1)))

    options = {**REFERENCE, "group_ids": LITE[:1]}
    results = run_cross_user(tmp_path / "a", methods=["skillopt", "copy", brief], **options)
    assert list(totals(results, "skills_changed").values()) == [1, 1, 1]
    assert verify(tmp_path / "a") == []
    with pytest.raises(SkillLeakError, match="asked for an evolving model"):
        run_cross_user(tmp_path / "b", methods=[writing], **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_ids": ["clean-d00-s5"]}, "lack the group clean-d00-s5"),
        ({"language": "zh"}, "no reference Skills in zh. Use --language en"),
        ({"methods": ["mask-gate-no-audit"]}, "not of mask-gate-no-audit"),
        ({"groups": 11}, "cover 10 of the groups"),
        ({"doses": [3]}, "has dose 3"),
        ({"tuning": {"opt_epochs": 1}}, "--set needs a new evolution"),
        ({"suite": "v1", "strata": None, "probes": None}, "lack the group"),
    ],
)
def test_what_the_reference_lacks_is_refused(view, tmp_path, options, message):
    with pytest.raises(SkillLeakError, match=message):
        run_cross_user(tmp_path / "out", **REFERENCE | options)
    assert not (tmp_path / "out").exists()


def test_a_suite_fixes_its_sample_and_has_a_table_of_its_own(view, tmp_path):
    start = ("run", "cross-user", "--suite", "lite", "--model", "any", "--out", tmp_path / "run")
    for option in (("--probes", 2), ("--groups", 5), ("--language", "zh"), ("--evidence", ".")):
        done = cli(*start, *option)
        assert done.exit_code == 2 and "suite" in done.output
    assert cli(*start, "--evolver", "reference", "--language", "en").exit_code == 0
    turns = [each["turns"] for each in read_jsonl(tmp_path / "run/labels.jsonl")]
    assert turns == [3] * 16 + [5] * 8 and sorted(groups_of(tmp_path / "run")) == LITE
    assert cli("submit", tmp_path / "run", "--out", tmp_path / "bundle").exit_code == 0
    [table] = build_board([tmp_path / "bundle"])
    assert list(table.like) == ["suite", "data", "mode", "language", "agent"]
    assert {"skillclaw", "skillopt, retuned"} < {place.entry.method for place in table.places}
    edit(tmp_path / "run/run.json", lambda run: run["settings"]["cross_user"].update(suite="v1"))
    assert "The suite v1 fixes group_ids" in verify(tmp_path / "run")[0]


def test_the_lite_suite_ranks_skills_that_help(view, tmp_path):
    def agent(turn):
        """Lists the shops wrongly under the Original Skill alone."""
        careless = turn.skill == original("en").text and turn.number < 3
        return knowing(turn) | ({"candidates": [], "feasible": []} if careless else {})

    run_cross_user(tmp_path / "run", suite="lite", agent=agent, evolver="reference")
    assert cli("submit", tmp_path / "run", "--out", tmp_path / "bundle").exit_code == 0
    [table] = build_board([tmp_path / "bundle"])
    places = {place.entry.method: place for place in table.places}
    assert places["skillopt, retuned"].rank == 1
    assert places["mask-gate"].unranked == "it did not evolve"
    assert places["solver"].unranked == "a control"
