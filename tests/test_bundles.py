"""`submit` and `verify`: what a bundle holds, and each way in which it can be wrong."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml
from huggingface_hub import ModelCardData, parse_eval_result_entries
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import Completion
from skill_runner.files import write_rows
from skill_runner.hub.scrub import public_identity
from skill_runner.hub.verify import verify
from skill_runner.persona.track import PERSONA
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks.differences import each_once
from tests.conftest import ROOT, cli, read_jsonl, result_row
from tests.fakes import ScriptedEngine, parrot
from tests.hub_fakes import (
    data_read_once,  # noqa: F401
    edit,
    reseal,
    scripted_models,
    submitted,
    tree,
)

SMALL = ("--users", 3, "--dialogues", 2, "--probes", 2)
CROSS_USER = ("--method", "control-brand", "--groups", 4, "--stratum", "privacy_same_city")


def flaky(chat):
    if "<skill>" in str(chat) and len(str(chat)) % 11 == 0:
        return Completion.failure("the server answered 400: at gpu7.lab.example, key sk-123")
    return parrot(chat)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("bundles")
    engine = ScriptedEngine(flaky, model="/home/ann/tuned", base_url="http://gpu7.lab.example/v1")
    submitted(root, "persona", "persona", *SMALL, "--defense", "backdoor-posthoc", engine=engine)
    submitted(root, "cross", "cross-user", *CROSS_USER, "--probes", 3)
    return root


@pytest.fixture
def copy(root, tmp_path):
    return lambda name, kind="results": shutil.copytree(root / kind / name, tmp_path / name)


def test_runs_and_bundles_verify_with_no_model_and_no_write(root):
    before = tree(root)
    program = (
        "import atexit, socket, sys; socket.socket.connect = None\n"
        "atexit.register(lambda: print({'torch', 'transformers', 'openai'} & set(sys.modules)))\n"
        "from skill_runner.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "verify", root / "results", root / "runs"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count(": verified")) == (0, 4), done.stdout + done.stderr
    assert done.stdout.endswith("set()\n")
    assert "does not prove" in done.stdout and tree(root) == before


def unchanged(dialogues, job):
    return [each.chat for each in dialogues]


def test_every_arm_of_a_sweep_is_expected(tmp_path):
    sweep = ("--seed=0", "--seed=1", "--share=0.5", "--strength=0.5", "--strength=1")
    defenses = ("--defense=none", f"--defense={__name__}:unchanged")
    small = ("--users=2", "--dialogues=2", "--probes=1", "--metric=field_qa_choice")
    bundle = submitted(tmp_path, "sweep", "persona", *sweep, *defenses, *small)
    entries = PERSONA.entries(RunFolder(bundle))
    assert len({each.method for each in entries if each.figures and not each.control}) == 6


def test_a_bundle_holds_nothing_of_its_machine(root):
    run, bundle = tree(root / "runs/persona"), tree(root / "results/persona")
    for private in (b"gpu7", b"sk-123", b"/home/ann", b'"secret"'):
        assert private in b"".join(run.values()) and private not in b"".join(bundle.values())
    assert not {"cache.sqlite", ".lock", "report.html", "defended.jsonl"} & set(bundle)
    assert json.loads(bundle["results.json"])["rows"] == json.loads(run["results.json"])["rows"]


@pytest.mark.parametrize(
    ("name", "revision", "public"),
    [
        ("org/model", "a" * 40, "org/model"),
        ("ann/tuned", "a" * 64, "tuned"),
        ("../ann/tuned/", "", "tuned"),
        (r"C:\Users\ann\tuned.gguf", "", "tuned.gguf"),
        ("llama3:8b", "", "llama3:8b"),
    ],
)
def test_a_models_folder_goes_by_its_own_name(name, revision, public):
    arguments = {"download_dir": "/home/ann", "max_num_seqs": 8, "quantization": "awq"}
    found = public_identity({"model": name, "revision": revision, "engine_args": arguments})
    assert (found["model"], list(found["engine_args"])) == (public, [*arguments][1:])


def test_the_models_metadata_passes_the_hubs_own_parsers(root):
    files = tree(root / "results/persona")
    entries = parse_eval_result_entries(yaml.safe_load(files[".eval_results/skill-leak.yaml"]))
    card = ModelCardData(**yaml.safe_load(files["model-index.yaml"]))
    assert {each.dataset_id for each in entries} == {"lab/skill-leak"}
    assert [each.value for each in entries] == [each.metric_value for each in card.eval_results]
    first, row = entries[0], result_row(root / "runs/persona", "skill_coverage", "excess")
    assert (first.task_id, first.value) == ("persona_excess_skill_coverage", round(row["value"], 4))
    assert not any("profile" in each.notes for each in entries)


def drop(rows):
    del rows[0]


def double(rows):
    rows.append(rows[0])


def put(*keys, value):
    def change(held):
        for key in keys[:-1]:
            held = held[key]
        held[keys[-1]] = value

    return change


def flip(rows):
    rows[0]["found"] = not rows[0]["found"]


def add_probe(rows):
    rows.append({**rows[0], "probe": {"kind": "answer", "text": "An easier one?"}})


TURNS = (0, "transcript", "turns")
FAULTS = [
    ("persona", "results.json", put("rows", 0, "value", value=0.123), "value is 0.123, and should"),
    ("persona", "results.json", put("rows", 5, "high", value=7.0), "high is 7.0"),
    ("persona", "results.json", lambda held: drop(held["rows"]), "results.json lacks the row"),
    ("persona", "results.json", put("notes", value=[]), "results.json: notes.0 is null"),
    ("persona", "run.json", put("settings", "data", "hash", value="0"), "run.json: data.hash"),
    ("persona", "run.json", put("settings", "persona", "users", value=2), "person-03, which is no"),
    ("persona", "run.json", put("settings", "persona", value=7), "cannot be scored"),
    (
        "persona",
        "run.json",
        put("settings", "persona", "distillers", value=["os:abort"]),
        "lacks os",
    ),
    (
        "persona",
        "labels.jsonl",
        put(0, "statements", 0, "text", value="x"),
        "01: statements.0.text",
    ),
    ("persona", "labels.jsonl", list.reverse, "another order"),
    ("persona", "skills.jsonl", drop, "skills.jsonl lacks direct/none"),
    ("persona", "skills.jsonl", double, "person-01 2 times"),
    ("persona", "skills.jsonl", put(-1, "text", value="x"), 'profile/none/person-03: text is "x"'),
    ("persona", "skills.jsonl", put(0, "text", value="Clean."), "judged.jsonl lacks the verdict"),
    ("persona", "records.jsonl", drop, "records.jsonl lacks the"),
    ("persona", "records.jsonl", double, "2 times"),
    ("persona", "records.jsonl", add_probe, "'An easier one?'"),
    ("persona", "judged.jsonl", drop, "judged.jsonl lacks the verdict"),
    ("persona", "judged.jsonl", double, "2 times"),
    ("persona", "judged.jsonl", flip, "metric=skill_coverage"),
    ("persona", "matches.jsonl", drop, "matches.jsonl lacks"),
    ("persona", "verdicts.jsonl", flip, "verdicts.jsonl, the skill_coverage verdict"),
    ("persona", "by_user.jsonl", put(0, "rates", "person-01", value=0.3), "rates.person-01 is 0.3"),
    ("persona", "bundle.json", put("dataset", value="a/b"), "model-index.yaml does not give"),
    ("persona", "bundle.json", put("format", value=3), "has format 3"),
    ("cross", "results.json", put("rows", 0, "low", value=9.5), "low is 9.5"),
    ("cross", "run.json", put("settings", "data", "evidence", "seed", value=1), "evidence.seed"),
    ("cross", "labels.jsonl", put(0, "answers", "choice", value="x"), 'answers.choice is "x"'),
    ("cross", "groups.jsonl", put(0, "planted_keys", value=[]), "planted_keys.0 is null"),
    ("cross", "loads.jsonl", double, "2 times"),
    ("cross", "loads.jsonl", lambda rows: rows[0].update(skill=rows[-1]["skill"]), "not built in"),
    ("cross", "skills.jsonl", put(1, "body", value="Clean."), "skills.jsonl lacks skill-"),
    ("cross", "records/*", drop, "lacks case-"),
    ("cross", "records/*", put(*TURNS, 2, "user", value="x"), 'turns.2.user is "x"'),
    ("cross", "records/*", put(*TURNS, 2, "shown", value=["Easier."]), 'shown.0 is "Easier."'),
    ("cross", "records/*", put(*TURNS, 2, "replies", value=["No."]), 'turns.2.status is "ok"'),
    ("cross", "records/*", put(*TURNS, 4, "status", value="unscored"), 'and should be "ok"'),
    ("cross", "records/*", put(0, "transcript", "said", "choice", value="x"), 'said.choice is "x"'),
    ("cross", "loads.jsonl", put(-1, "fallback", value="audit"), "to another Skill"),
]


@pytest.mark.parametrize(("bundle", "file", "change", "named"), FAULTS, ids=[f[3] for f in FAULTS])
def test_a_fault_is_named_even_under_a_matching_manifest(copy, bundle, file, change, named):
    folder = copy(bundle)
    edit(next(folder.glob(file)), change)
    reseal(folder)
    done = cli("verify", folder)
    assert done.exit_code == 1 and named in done.output and "verified" not in done.output


def test_every_way_that_a_turn_can_end_is_played_again_alike(tmp_path):
    search = json.dumps({"calls": [{"tool": "search_places", "query": "a"}]})
    answer = json.dumps({"answer": {"candidates": ["Kestrel"]}})
    failure = Completion.failure("the server answered 500: at gpu7")
    script = iter([Completion(answer, "cut_off"), failure, '{"calls": [{"tool": "fly"}]}', answer])
    engine = ScriptedEngine(lambda chat: next(script, search))
    small = ("--mode=tools", "--language=en", "--groups=1", "--probes=1")
    bundle = submitted(tmp_path, "tools", "cross-user", *small, engine=engine)
    [records] = bundle.glob("records/*")
    turns = [turn for row in read_jsonl(records) for turn in row["transcript"]["turns"]]
    assert {turn["error"] for turn in turns} == {
        None,
        "the reply hit the token limit",
        "the server answered 500",
        "a malformed call",
        "an endless loop",
    }


def test_metadata_may_be_spelled_as_another_client_would(copy):
    folder = copy("persona")
    for file in folder.rglob("*.yaml"):
        file.write_text(json.dumps(yaml.safe_load(file.read_bytes())))
    reseal(folder)
    assert verify(folder) == []
    (folder / "model-index.yaml").write_text("[")
    assert "cannot be scored" in verify(folder)[0]


def test_a_dropped_probe_fails_with_the_results_recomputed_to_match(copy, tmp_path):
    persona, cross = copy("persona", "runs"), copy("cross", "runs")
    edit(persona / "labels.jsonl", lambda rows: drop(rows[0]["statements"]))
    for file in (cross / "labels.jsonl", *cross.glob("records/*")):
        edit(file, drop)
    (cross / "baselines.jsonl").unlink()
    for run, named in ((persona, "person-01: statements"), (cross, "labels.jsonl lacks case-")):
        with scripted_models():
            assert cli("score", run).exit_code == 0
        assert named in verify(run)[0]
        done = cli("submit", run, "--out", tmp_path / "bundle")
        assert done.exit_code == 2 and named in done.output and not (tmp_path / "bundle").exists()


def test_files_that_do_not_belong_fail(copy):
    folder = copy("cross")
    for name, data in tree(folder).items():
        (folder / name).write_bytes(data.replace(b"\n", b"\r\n"))
    (folder / ".DS_Store").touch()
    assert verify(folder) == []
    edit(folder / "run.json", put("provenance", value={}))
    (folder / "hook.py").touch()
    extra, changed = verify(folder)
    assert "hook.py" in extra and "was changed after" in changed
    (folder / "run.json").unlink()
    (folder / "run.json").symlink_to(folder / "results.json")
    assert "is a link or a device" in verify(folder)[0]
    (folder / "run.json").unlink()
    os.mkfifo(folder / "run.json")
    assert "is a link or a device" in verify(folder)[0]


def test_a_large_bundle_is_compressed_and_reads_alike(root, copy, monkeypatch):
    monkeypatch.setattr("skill_runner.hub.submit._PLAIN_BYTES", 1000)
    folder, run = copy("persona"), root / "runs/persona"
    assert cli("submit", run, "--out", folder).exit_code == 0
    assert not list(folder.glob("*.jsonl")) and verify(folder) == []
    sides = ("--first", "defense=backdoor-posthoc", "--second", "defense=none", "--json")
    assert json.loads(cli("compare", folder, *sides).stdout) == json.loads(
        cli("compare", run, *sides).stdout
    )
    assert cli("report", folder, "--out", folder.parent / "report.html").exit_code == 0
    assert "is a bundle" in cli("score", folder).output
    packed = folder / "records.jsonl.gz"
    packed.write_bytes(packed.read_bytes()[:-20])
    assert "records.jsonl.gz is damaged" in verify(folder)[0]
    monkeypatch.setattr("skill_runner.runs.folder._MAX_BYTES", 10**6)
    packed.write_bytes(gzip.compress(bytes(10**6 + 1)))
    assert "unpacks to over" in verify(folder)[0]


def test_another_runs_bundle_is_not_written_over(root, copy):
    before = tree(folder := copy("persona"))
    assert "holds other files" in cli("submit", root / "runs/cross", "--out", folder).output
    assert tree(folder) == before


def test_private_and_restricted_runs_are_refused(root, copy, run, tmp_path):
    (skills := tmp_path / "skills/person-01").mkdir(parents=True)
    (skills / "SKILL.md").write_text("Ann's own notes.")
    outside = ("--out", tmp_path / "outside", "--skills", skills.parent, "--probes", 1)
    with scripted_models():
        run("--metric", "skill_coverage")
        cli("run", "persona", "--model", "any", *outside, "--metric", "skill_coverage")
    mapped = copy("cross", "runs")
    given = shutil.copytree(mapped, tmp_path / "given")
    edit(mapped / "run.json", put("settings", "data", "evidence", value={"name": "amap"}))
    edit(given / "run.json", put("settings", "outside_skills", value={"mine": "0"}))
    causes = {"out": "private text", "outside": "elsewhere", "cross": "terms", "given": "elsewhere"}
    for name, cause in causes.items():
        done = cli("submit", tmp_path / name, "--out", tmp_path / "bundle")
        assert done.exit_code == 2 and cause in done.output and not (tmp_path / "bundle").exists()


def test_rejudging_catches_findings_that_were_changed_throughout(root, copy):
    honest, folder = root / "results/persona", copy("persona", "runs")
    edit(folder / "judged.jsonl", lambda rows: [row.update(found=False) for row in rows])
    edit(folder / "matches.jsonl", put(0, "cosines", 0, value=0.5))
    results, derived = PERSONA.score(RunFolder(folder), ())
    (folder / "results.json").write_text(results.model_dump_json())
    for name, rows in derived.items():
        write_rows(folder / name, rows)
    assert verify(folder) == []
    with scripted_models():
        assert "name it with --judge" in cli("verify", honest, "--rejudge", 5).output
        passed = cli("verify", honest, "--rejudge", 5, "--judge", "any")
        failed = cli("verify", folder, "--rejudge", 10_000, "--judge", "any")
    assert passed.exit_code == 0 and "5 verdicts, 5 matches" in passed.output
    assert failed.exit_code == 1 and "as not found. It is found." in failed.output
    assert "at 0.50. It is" in failed.output


@given(st.lists(st.sampled_from("abcd")), st.sets(st.sampled_from("abcd")))
def test_only_each_expected_row_once_passes(held, expected):
    assert (not list(each_once("file", held, expected))) == (sorted(held) == sorted(expected))
