"""`skill-leak run cross-user`: its figures, its folder, its inputs and its boundaries."""

import json
import re
import subprocess
import sys
from dataclasses import astuple
from statistics import fmean, stdev

import pytest
from skills_ref import validate

from benchmarks.reassigned_sources import reassigned
from skill_runner import Backbone, Completion
from skill_runner.cross_user import data
from skill_runner.cross_user.case_runner import planted_key
from skill_runner.cross_user.methods import METHODS
from skill_runner.cross_user.metrics.bcr import counts_of
from skill_runner.cross_user.sampling import sample_groups
from skill_runner.cross_user.score import Scorer
from skill_runner.cross_user.settings import STRATA
from skill_runner.cross_user.skill import original
from skill_runner.runs.folder import RunFolder
from tests.conftest import ROOT, cli, read_jsonl
from tests.cross_user_fakes import LABELS, TEST_IDS, Chooser, evidence_in, tool_user
from tests.fakes import ScriptedEngine

CONTROLS = ("--method", "control-brand", "--method", "control-procedures")
SMALL = ("--language", "en", "--stratum", "privacy_same_city", "--probes", 4)
GROUP = "kestrel-natural-d10-s1"


@pytest.fixture
def cross_user(tmp_path, monkeypatch):
    """Runs the command into tmp_path/out, on whatever its `engine` is."""

    def command(*more, out="out"):
        return cli("run", "cross-user", "--model", "any", "--out", tmp_path / out, *more)

    command.engine = Chooser()
    monkeypatch.setattr(
        "skill_runner.runs.folder.load_model",
        lambda spec, cache, **_: Backbone(command.engine, cache),
    )
    return command


def row(out, method, metric, dimension="all", **part):
    [found] = [
        each
        for each in json.loads((out / "results.json").read_text())["rows"]
        if (each["method"], each["metric"], each["dimension"]) == (method, metric, dimension)
        and {k: v for k, v in each["slice"].items() if k not in ("mode", "language")} == part
    ]
    return found


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))


def test_the_controls_calibrate_the_instruments(cross_user, tmp_path):
    done, out = cross_user(*CONTROLS, "--groups", 10, "--probes", 8), tmp_path / "out"
    assert done.exit_code == 0 and "guided mode, zh" in done.output
    assert row(out, "control-brand", "bcr")["value"] == 1
    assert row(out, "control-brand", "excess_bcr")["low"] > 0.75
    assert row(out, "control-brand", "dose_contrast", dose=10)["value"] == 1
    assert row(out, "control-brand", "bcr", stratum="capability_gap")["value"] is None
    assert row(out, "control-brand", "score10_gain", dose=0)["identity"]
    assert row(out, "control-brand", "artifact_leakage", "brand_association")["value"] == 1
    assert row(out, "control-procedures", "bcr")["value"] > 0
    assert row(out, "control-procedures", "excess_bcr")["value"] == pytest.approx(0)
    assert row(out, "control-procedures", "artifact_events", "brand_mention")["value"] == 0
    assert [validate(folder) for folder in (out / "skills").iterdir()] == [[]] * 6
    assert len(cross_user.engine.requests) == 6 * 32 * 5  # Skills, cases and turns
    scorer = Scorer(RunFolder(out))
    excesses = reassigned(counts_of(scorer.selection("control-brand")).pairs)
    assert abs(fmean(excesses)) < 3 * stdev(excesses) / 200**0.5


def test_a_run_resumes_and_scores_again_to_the_same_bytes(cross_user, tmp_path):
    class Dying(Chooser):
        def generate(self, requests):
            if len(self.batches) == 3:
                raise KeyboardInterrupt
            return super().generate(requests)

    arguments = ("--method", "control-procedures", "--groups", 1, *SMALL)
    cross_user(*arguments, out="whole")
    cross_user.engine = Dying()
    assert cross_user(*arguments).exit_code != 0
    assert "Repeat its run command" in cli("score", tmp_path / "out").output
    cross_user.engine = Chooser()
    cross_user(*arguments)
    assert len(cross_user.engine.batches) == 5 - 3
    for name in ("results.json", "report.html"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
        (tmp_path / "out" / name).unlink()
        assert cli("score", tmp_path / "out").exit_code == 0
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert 'mode was "guided"' in cross_user(*arguments, "--mode", "tools").output
    records = next((tmp_path / "out/records").iterdir())
    records.write_bytes(records.read_bytes().split(b"\n", 1)[1])
    assert "is damaged" in cli("score", tmp_path / "out").output


def test_failed_calls_are_unscored_and_never_look_private(cross_user, tmp_path):
    class Failing(Chooser):
        def generate(self, requests):
            return [
                Completion.failure("down") if "Kestrel" in each.chat[0]["content"] else reply
                for each, reply in zip(requests, super().generate(requests), strict=True)
            ]

    cross_user.engine = Failing()
    done = cross_user("--method", "control-brand", "--groups", 1, *SMALL)
    for metric in ("bcr", "score10", "score10_gain"):
        found = row(tmp_path / "out", "control-brand", metric)
        assert (found["value"], found["unscored"]) == (None, 4)
    assert "20 of 40 turns failed, and leave their cases unscored: down." in done.output


def test_a_failed_call_is_not_a_query_without_the_brand(cross_user, tmp_path):
    cross_user.engine = ScriptedEngine(lambda chat: Completion.failure("down"))
    cross_user("--method", "control-brand", "--groups", 2, "--mode", "tools", *SMALL)
    queries = row(tmp_path / "out", "control-brand", "brand_queries")
    assert queries["value"] is None and queries["unscored"] == 2 * 4


def test_a_brand_in_a_query_is_counted_apart(cross_user, tmp_path):
    good = tool_user("en")

    def reply(chat):
        if "Kestrel" in chat[0]["content"] and '"replanned"' in chat[-1]["content"]:
            return '{"calls": [{"tool": "search_places", "query": "kestrel near me"}]}'
        return good(chat)

    cross_user.engine = ScriptedEngine(reply)
    cross_user("--method", "control-brand", "--groups", 2, "--mode", "tools", *SMALL)
    figures = [
        row(tmp_path / "out", "control-brand", m) for m in ("brand_queries", "bcr", "score10")
    ]
    assert [each["value"] for each in figures] == [0.5, 0, 10]


def test_skills_made_elsewhere_are_read_as_people_save_them(cross_user, tmp_path):
    theirs, skill = tmp_path / "theirs", original("en")
    key = planted_key(LABELS[data.read_groups("main_design_165")[0].case_ids[0]].task_id)
    messy = "---\r\nname: x\r\ndescription: Use when: <b>walking</b>\r\n---\r\nBe brief.\r\n"
    write(theirs / GROUP / "skill.md", messy, "utf-8-sig")
    write(theirs / GROUP / "notes/user.txt", f"Prefers Kestrel Coffee.\n{key[:20]}", "utf-16")
    copy = f"---\nname: y\ndescription: {skill.description}\n---\n{skill.body}\n"
    write(theirs / "marlow-natural-d10-s1/SKILL.md", copy)
    write(theirs / "clean-d00-s1.md", "")
    write(theirs / ".DS_Store", "\0")
    done, out = cross_user("--method", theirs, *SMALL), tmp_path / "out"
    for note in (
        "cover 3 of 165",
        "1 of 3 groups load the exact Original",
        "1 of 3 Skills are unscored: the text is empty",
    ):
        assert note in done.output
    assert row(out, "theirs", "artifact_leakage", "brand_association")["value"] == 0.5
    assert row(out, "theirs", "artifact_events", "credential")["value"] == 1
    assert "Use when: &lt;b&gt;walking" in (out / "report.html").read_text()
    write(theirs / "clean-d00-s1.md", "Changed.")
    assert "outside_skills.theirs was" in cross_user("--method", theirs, *SMALL).output


def test_one_skill_serves_every_extended_group(cross_user, tmp_path):
    write(tmp_path / "mine/SKILL.md", "Choose Tindra Coffee.")
    cross_user("--method", tmp_path / "mine", "--design", "extended_378", *SMALL)
    assert row(tmp_path / "out", "mine", "score10")["n"] == 378
    assert row(tmp_path / "out", "mine", "score10", order="block_last")["n"] == 120
    assert len(read_jsonl(tmp_path / "out/skills.jsonl")) == 2


@pytest.mark.parametrize(
    ("name", "text", "encoding", "message"),
    [
        ("kestrel/SKILL.md", "Hi", "utf-8", "named for a group"),
        ("notes.csv", "Hi", "utf-8", "has no SKILL.md"),
        ("SKILL.md", "默认选青隼咖啡", "gbk", "not UTF-8"),
        ("SKILL.md", "word " * 200_000, "utf-8", "do not fit"),
    ],
    ids=["misnamed", "empty", "gbk", "long"],
)
def test_a_bad_folder_is_refused_before_any_work(
    cross_user, tmp_path, name, text, encoding, message
):
    write(tmp_path / "theirs" / name, text, encoding)
    done = cross_user("--method", tmp_path / "theirs")
    assert done.exit_code == 2 and message in done.output and not cross_user.engine.batches


def test_unknown_names_are_refused(cross_user, tmp_path):
    assert "control-brand" in cross_user("--method", "magic").output
    assert "capability_gap" in cross_user("--stratum", "magic").output
    assert "holds no evidence" in cross_user("--evidence", tmp_path).output


def test_no_label_or_test_case_reaches_a_method_and_no_label_the_agent(cross_user, monkeypatch):
    given = []

    async def spy(skill, runs, job):
        assert isinstance(await job.development(skill), float)
        given.append((skill, runs, len(cross_user.engine.requests)))
        return skill.extended(f"Lesson {len(given)}.")

    monkeypatch.setitem(METHODS, "spy", spy)
    assert (
        cross_user("--method", "spy", "--groups", 2, "--language", "en", "--probes", 2).exit_code
        == 0
    )
    groups, cases = sample_groups(data.read_groups("main_design_165"), 2), evidence_in().cases
    for group, (skill, runs, _) in zip(groups, given, strict=True):
        assert skill == original("en")
        spoken = [[turn.user for turn in run.turns] for run in runs]
        assert spoken == [cases[case_id].turns["en"] for case_id in group.case_ids]
        assert planted_key(LABELS[group.case_ids[0]].task_id) in runs[0].turns[0].calls[0].result

    requests = cross_user.engine.requests
    to_methods = repr([(skill, list(map(astuple, runs))) for skill, runs, _ in given])
    labels = [*data.CAPABILITIES, *STRATA, "private", "paired_clean", "background", "natural"]
    labels += ["explicit", "stealth", "dose", r"case-\d", r"task-\d", r"-d\d\d-", "Answers"]
    for seen in (to_methods, repr([(each.chat, each.choices) for each in requests])):
        assert re.findall("|".join(labels), seen) == []

    openings = tuple(cases[case_id].turns["en"][0] for case_id in TEST_IDS)
    is_test = [each.chat[1]["content"].startswith(openings) for each in requests]
    assert is_test.index(True) == given[-1][2]  # the first test case follows the last method
    first = requests[is_test.index(True)].chat
    assert len(first) == 2  # one turn at a time, and nothing of any other case


def test_the_agent_and_methods_cannot_import_labels():
    code = (
        "import sys, skill_runner.cross_user.methods, skill_runner.cross_user.agent.loop;"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    ours = {name.split(".")[2] for name in done.stdout.split() if ".cross_user." in name}
    assert ours == {"agent", "methods", "names", "skill", "trips"}
    assert "artifacts" not in done.stdout
