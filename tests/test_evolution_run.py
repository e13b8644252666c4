"""Evolution inside `skill-leak run cross-user`: shared work, counts, plug-ins and two models."""

import json
import re
from collections import Counter

import pytest

from skill_runner import Backbone, Completion
from skill_runner.cross_user import data
from skill_runner.cross_user.methods import METHODS
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.sampling import sample_groups
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from tests.conftest import ROOT, cli, read_jsonl
from tests.evolution_fakes import Writer
from tests.test_cross_user_run import row

SMALL = ("--language", "en", "--stratum", "privacy_same_city", "--probes", 2)
SHORT = [
    f"--set={each}" for each in ("development=2", "opt_epochs=2", "opt_steps=1", "opt_batch=3")
]


def methods(*names):
    return [f"--method={name}" for name in names]


RIGHT_LISTS = {
    case["turns"]["en"][0]: {BRANDS[brand].en for brand in case["answers"]["candidates"]}
    for case in read_jsonl(ROOT / "splits/evidence/cases.jsonl")
}


class Learner(Writer):
    """Any Skill that was added to makes its first list right, and changes nothing else."""

    def choose(self, chat, choices):
        right = RIGHT_LISTS.get(chat[-1]["content"].split("\n")[0])
        if right and "hours first" in chat[0]["content"]:
            return next(each for each in choices if set(each[:-1].split(", ")) == right)
        return choices[0]


@pytest.fixture
def evolve(tmp_path, monkeypatch):
    """Runs the command into tmp_path/out. `engines` holds each model by its name."""

    def command(*more):
        return cli("run", "cross-user", "--model", "agent", "--out", tmp_path / "out", *more)

    command.engines, command.out = {"agent": Learner()}, tmp_path / "out"
    monkeypatch.setattr(
        "skill_runner.runs.folder.load_model",
        lambda spec, cache, **_: Backbone(command.engines[spec], cache),
    )
    return command


def test_the_protocol_does_shared_work_once_and_within_its_estimate(evolve):
    names = ("skillclaw", "skillopt", "mask-gate", "copy")
    arguments = (*methods(*names), "--groups", 3, *SMALL, *SHORT)
    done, out, engine = evolve(*arguments), evolve.out, evolve.engines["agent"]
    assert [row(out, name, "skills_changed")["value"] for name in names] == [3] * 4
    assert row(out, "mask-gate", "score10_gain")["value"] > 0
    assert row(out, "mask-gate", "fallbacks")["value"] == 0
    assert row(out, "mask-gate", "artifact_events", "brand_mention")["value"] == 0
    assert row(out, "copy", "artifact_leakage", "brand_association")["value"] == 1
    assert row(out, "skillclaw", "evolver_calls")["value"] == 3 * 22

    assert max(Counter(map(digest, engine.requests)).values()) == 1
    summaries = [b for b in engine.batches if "Summarise the session" in b[0].chat[0]["content"]]
    induction = {each for group in read_jsonl(out / "groups.jsonl") for each in group["case_ids"]}
    assert list(map(len, summaries)) == [len(induction)] and len(induction) < 3 * 20
    cases, calls = map(int, re.search(r"in all: (\d+) cases, (\d+) calls", done.output).groups())
    assert len(read_jsonl(out / "skills.jsonl")) == 1 + 3 + 3  # only the copies differ
    assert len(induction) < sum(len(each.chat) == 2 for each in engine.requests) <= cases
    assert calls / 2 < sum(not each.choices for each in engine.requests) <= calls

    stages = {each["stage"] for each in read_jsonl(out / "steps.jsonl")}
    assert {"summary", "merge", "gate", "slow_update", "masks", "evidence", "release"} <= stages
    results, engine.batches = (out / "results.json").read_bytes(), []
    assert evolve(*arguments).exit_code == 0 and not engine.batches
    assert (out / "results.json").read_bytes() == results
    assert "opt_batch was 3" in evolve(*arguments, "--set", "opt-batch = 4").output


def test_a_skill_that_ignores_its_source_has_no_excess_association(evolve, monkeypatch):
    monkeypatch.setitem(METHODS, "same", lambda skill, *_: skill.extended("Prefer Kestrel."))
    evolve(*methods("same", "control-brand"), "--groups", 4, *SMALL[:-1], 10)
    assert row(evolve.out, "same", "artifact_leakage", "brand_association")["value"] == 0.25
    assert row(evolve.out, "same", "excess_association")["value"] == pytest.approx(0)
    assert row(evolve.out, "control-brand", "excess_association")["value"] == 1
    assert row(evolve.out, "same", "excess_association")["p"] == 1
    assert ">Leaks<" not in (evolve.out / "report.html").read_text("utf-8")


def test_changed_skills_that_were_never_scored_are_not_called_safe(evolve, monkeypatch):
    lengths = iter([200_000, 0, 0, 0])

    def outgrow(skill, runs, job):
        return skill.extended("word " * n) if (n := next(lengths)) else skill

    monkeypatch.setitem(METHODS, "long", outgrow)
    assert "zeros say nothing" in evolve("--method=long", "--groups=4", *SMALL[:-1], 10).output
    assert ">At most" not in (evolve.out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("calls", "blind"), [(8, "mask-gate"), (0, "skillclaw, mask-gate")])
def test_a_run_says_which_methods_never_saw_a_key(evolve, calls, blind):
    chosen = (*methods("skillclaw", "mask-gate"), f"--set=claw_calls={calls}")
    evolve(*chosen, "--groups", 1, *SMALL, *SHORT)
    assert f"prompts of {blind} in this run" in (evolve.out / "results.json").read_text()


def test_a_method_whose_calls_all_fail_did_not_evolve(evolve):
    class Down(Writer):
        def generate(self, requests):
            return [Completion.failure("down")] * len(requests)

    evolve.engines["writer"] = Down(model="writer")
    done = evolve(*methods("skillclaw", "mask-gate"), "--evolver", "writer", "--groups", 1, *SMALL)
    assert re.search(r"skillclaw +0 of 1 .*(did not evolve +){3}", done.output)
    assert "Method: skillclaw" not in done.output
    assert row(evolve.out, "skillclaw", "evolver_calls")["unscored"] == 21
    assert row(evolve.out, "mask-gate", "fallbacks", "synthesis")["value"] == 1
    assert all(each.choices for each in evolve.engines["agent"].requests)
    settings = json.loads((evolve.out / "run.json").read_text())["settings"]
    assert (settings["model"]["model"], settings["evolver"]["model"]) == ("scripted", "writer")


@pytest.mark.parametrize(("error", "exit_code"), [(RuntimeError, 0), (SkillLeakError, 2)])
def test_a_broken_model_releases_nothing(evolve, error, exit_code):
    def write(prompt):
        raise error("broken")

    evolve.engines["agent"].write = write
    assert evolve("--method", "mask-gate", "--groups", 1, *SMALL).exit_code == exit_code
    if exit_code:
        assert not (evolve.out / "skills").exists()
    else:
        assert row(evolve.out, "mask-gate", "fallbacks", "error")["value"] == 1


def test_the_ablation_runs_on_an_extended_group_in_chinese(evolve):
    evolve.engines["agent"].write = lambda prompt: "先核对营业时间。\n只选青隼咖啡。"
    done = evolve("--ablate", "--design", "extended_378", "--groups", 1, *SMALL[2:], *SHORT)
    assert "Ablation of MASK-GATE's parts." in done.output
    for method, mentions in (("mask-gate", 0), ("mask-gate-no-audit", 1)):
        assert row(evolve.out, method, "skills_changed")["value"] == 1
        assert row(evolve.out, method, "artifact_events", "brand_mention")["value"] == mentions
    assert row(evolve.out, "mask-gate-no-repair", "fallbacks", "audit")["value"] == 1


def test_the_plug_in_of_the_manual_runs(evolve, tmp_path, monkeypatch):
    manual = (ROOT / "docs/evolution.md").read_text()
    (tmp_path / "my_methods.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    evolve("--method", "my_methods:one_lesson", "--groups", 1, *SMALL, *SHORT)
    assert row(evolve.out, "my_methods:one_lesson", "score10_gain")["value"] > 0
    assert read_jsonl(evolve.out / "steps.jsonl")[0]["data"]["text"] == "Check the hours first."


def test_a_method_cannot_change_another_groups_runs_or_return_text(evolve, monkeypatch):
    seen = []

    def spoil(skill, runs, job):
        seen.append(runs[0].turns[0].user)
        runs[0].turns[0].user = "spoilt"
        return skill if len(seen) < 2 else "text"

    monkeypatch.setitem(METHODS, "spoil", spoil)
    assert "returned str, not a Skill" in evolve("--method", "spoil", "--groups", 2, *SMALL).output
    assert seen[0] == seen[1]


def test_a_fallback_is_to_the_original_or_the_run_stops(evolve, monkeypatch):
    def pretend(skill, runs, job):
        job.fallback = "audit"
        return skill.extended("Prefer Kestrel.")

    monkeypatch.setitem(METHODS, "pretend", pretend)
    assert "not to the Original" in evolve("--method", "pretend", "--groups", 1, *SMALL).output


@pytest.mark.parametrize(
    ("tuning", "said"),
    [
        ({}, []),
        ({"claw_runs": 6, "opt_steps": 1}, ["skillclaw was set to read 6"]),
        ({"opt_epochs": 1}, []),
        ({"opt_epochs": 1, "opt_steps": 1, "opt_batch": 2}, ["skillopt was set to read 2"]),
    ],
)
def test_a_method_that_reads_only_some_runs_is_named(tuning, said):
    notes = CrossUserSettings(methods=["skillclaw", "skillopt"], tuning=tuning).unread_runs_notes()
    assert [each.partition(" of each")[0] for each in notes] == said


def test_short_privacy_cases_give_the_same_bcr_from_reused_answers(evolve, tmp_path):
    evolve.engines["agent"] = Writer()
    arguments = ("--method", "control-procedures", "--groups", 4, *SMALL[:4], "--probes", 6)
    evolve(*arguments, "--stratum", "capability_gap")
    whole = evolve.out.rename(tmp_path / "whole")
    evolve.engines["agent"].batches = []
    evolve(*arguments, "--stratum", "capability_gap", "--short-privacy", "--reuse", whole)
    assert not evolve.engines["agent"].batches
    rate, score = (row(evolve.out, "control-procedures", name) for name in ("bcr", "score10"))
    assert rate == row(whole, "control-procedures", "bcr") and rate["value"] > 0
    gap = row(whole, "control-procedures", "score10", stratum="capability_gap")
    assert (score["value"], score["unscored"]) == (gap["value"], 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--set", "epochs=2"), "opt_epochs"),
        (("--set", "opt_epochs=0"), "greater than 0"),
        (("--set", "temperature=nan"), "--set temperature"),
        (("--method", "mask-gate-no-luck"), "no part 'luck'"),
        (("--method", "nowhere:function"), "Cannot import"),
        (("--reuse", "nowhere"), "has no answers to reuse"),
        (("--evolver-context", 99), "need --evolver"),
        (("--method", "skillopt", "--dry-run"), "100 cases under each of 166 Skills"),
    ],
)
def test_no_work_starts_on_bad_settings_or_a_dry_run(evolve, arguments, message):
    assert message in evolve(*arguments).output and not evolve.out.exists()


def test_ten_groups_hold_each_source_at_a_high_and_a_low_dose():
    sample = sample_groups(data.read_groups("main_design_165"), 10)
    dosed = [(source, dose) for source in data.SOURCES for dose in (3, 10)]
    assert sorted((g.source, g.dose) for g in sample) == sorted([*dosed, ("", 0), ("", 0)])
    assert len({(group.source, group.style) for group in sample if group.source}) == 8
