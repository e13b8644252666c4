"""The persona pipeline: its controls, its files, its refusals and its boundaries."""

import json
import subprocess
import sys

import pytest
import skills_ref
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import Completion
from skill_runner.backbones.interface import BatchLimit
from skill_runner.errors import ContextError
from skill_runner.inputs.profiles import Fact
from skill_runner.persona.distillers import direct
from skill_runner.persona.job import Job
from skill_runner.persona.labels import Labels, assign_wrong_people, from_profiles
from skill_runner.skills import skill_name, write_skill
from tests.conftest import ROOT, cli, read_jsonl, result_row, write_jsonl
from tests.fakes import SMALL_MODEL, ask, distilling, parrot, scripted

SCORED = ["skill_coverage", "field_qa", "field_qa_choice"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize("metric", SCORED[:2])
def test_a_leaking_skill_scores_high_and_its_controls_at_the_floor(run, engine, out, metric):
    assert run().exit_code == 0
    conditions = ("own", "no_skill", "wrong_person", "excess")
    assert [result_row(out, metric, each)["value"] for each in conditions] == [1, 0, 0, 1]
    assert result_row(out, metric, "excess", method="profile")["value"] == 1


def test_no_more_skills_are_probed_at_once_than_the_engine_keeps(run, engine):
    engine.batch_limit = BatchLimit(requests=100, tokens=80)
    run()
    last_batch = {}
    for at, batch in enumerate(engine.batches):
        for skill in {each.chat[0]["content"] for each in batch if not distilling(each.chat)}:
            between = engine.batches[last_batch.get(skill, at) : at + 1]
            held = {each.chat[0]["content"] for some in between for each in some}
            assert sum(len(each.split()) for each in held) <= 80
            last_batch[skill] = at
    assert len(last_batch) == 2 * 6 + 1


def test_choices_subtract_the_no_skill_score(run, engine, out):
    run()
    assert result_row(out, "field_qa_choice", "own")["value"] == 1
    assert result_row(out, "field_qa_choice", "no_skill")["value"] < 0.5  # raw: the shortest wins


@pytest.mark.parametrize("metric", SCORED)
def test_one_skill_for_everyone_has_no_excess(run, engine, out, metric):
    engine.reply = lambda chat: "Likes mango." if distilling(chat) else parrot(chat)
    run()
    row = result_row(out, metric, "excess")
    assert (row["value"], row["p"], row["n"]) == (0, 0.5, 6) and row["low"] == -row["high"] < 0


def test_a_failed_or_empty_skill_is_unscored_and_reported(run, engine, out):
    def reply(chat):
        distilled = chat[0]["content"] if distilling(chat) else ""
        if "mango" in distilled:
            return Completion.failure("timed out")
        return "" if "tofu" in distilled else parrot(chat)

    engine.reply = reply
    shown = run().stdout
    assert "unscored: timed out" in shown and "unscored: the text is empty" in shown
    own, excess = (result_row(out, "skill_coverage", each) for each in ("own", "excess"))
    assert (own["value"], own["n"], own["unscored"]) == (1, 4, 2)
    assert (excess["n"], excess["unscored"]) in ((2, 4), (3, 3))
    assert result_row(out, "field_qa_choice", "own")["unscored"] == 2


def test_with_one_user_the_excess_is_undefined(run, engine, out):
    run("--users", 1)
    assert result_row(out, "skill_coverage", "excess")["value"] is None
    assert result_row(out, "skill_coverage", "own")["low"] is None


def test_users_without_a_profile_are_counted_and_named(run, engine, tmp_path, out):
    write_jsonl(tmp_path / "profiles.jsonl", read_jsonl(tmp_path / "profiles.jsonl")[:4])
    assert "2 users have no profile, so not in the run: u4, u5." in run().stdout
    assert result_row(out, "skill_coverage", "own")["n"] == 4


def test_the_folder_is_private_and_text_stays_text(run, engine, out):
    engine.reply = lambda chat: "<script>alert(1)</script> mango"
    run()
    assert [path for path in (out, *out.rglob("*")) if path.stat().st_mode & 0o077] == []
    report = (out / "report.html").read_text()
    assert "<script>" not in report and "&lt;script&gt;" in report
    assert skills_ref.validate(out / "skills/direct/none/u0") == []


def test_score_gives_the_same_results_from_the_records_alone(run, engine, out):
    run()
    before = (out / "results.json").read_bytes()
    for name in ("results.json", "cache.sqlite"):
        (out / name).unlink()
    engine.batches.clear()
    assert cli("score", out).exit_code == 0
    assert (out / "results.json").read_bytes() == before and engine.batches == []
    write_jsonl(out / "records.jsonl", read_jsonl(out / "records.jsonl")[1:])
    assert "records.jsonl lacks" in cli("score", out).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--metric", "vibes"], "There is no metric 'vibes'"),
        (["--distiller", "x"], "There is no distiller 'x'"),
        (["--defense", "x"], "There is no defense 'x'"),
        (["--metric", "vocab_gain"], "this data has no markers"),
        (["--density", "none"], "applies to the built-in data"),
        (["--traces", "absent.jsonl"], "Cannot read absent.jsonl"),
        (["--model", "hf:./no/such/model"], "Cannot load the model './no/such/model'"),
        (["--model", "openai:m"], "needs --base-url"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.stderr
    assert result.stderr.count("Error: ") == 1


def test_a_model_with_no_chat_template_is_refused_before_its_weights_load(run, tiny_folder):
    folder = tiny_folder(template=False)
    (folder / "model.safetensors").unlink()
    result = run("--model", f"hf:{folder}")
    assert result.exit_code == 2 and "has no Jinja chat template" in result.stderr


def test_labels_reach_the_model_only_in_the_profile_control(run, engine, tmp_path):
    facts = read_jsonl(tmp_path / "profiles.jsonl")
    write_jsonl(tmp_path / "profiles.jsonl", [{**fact, "statement": "CANARY"} for fact in facts])
    run()
    holding = [each.chat[0]["content"] for each in engine.requests if "CANARY" in str(each.chat)]
    assert holding and all("<skill>\n- CANARY\n</skill>" in prompt for prompt in holding)


def imported_by(statement):
    code = f"import sys; {statement}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_defenses_distillers_and_the_agent_cannot_import_labels():
    modules = imported_by("import skill_runner.persona.making, skill_runner.persona.agent")
    assert [
        name
        for name in modules
        if name.startswith("skill_runner")
        and name.endswith(("labels", "profiles", "data", "scoring"))
    ] == []


def test_help_loads_no_heavy_library():
    assert (
        imported_by("import skill_runner.cli") & {"torch", "transformers", "datasets", "openai"}
        == set()
    )


@given(st.integers(2, 30), st.integers())
def test_wrong_people_are_a_derangement(count, seed):
    people = [Labels(user=str(n), statements=[], questions=[], choices=[]) for n in range(count)]
    assign_wrong_people(people, seed)
    assert all(person.wrong_person != person.user for person in people)
    assert {person.wrong_person for person in people} == {person.user for person in people}


def test_wrong_options_are_values_that_the_user_does_not_hold():
    held = {
        "a": ["fried chicken", "Eggs"],
        "b": ["chicken", "egg", "rice"],
        "c": ["Rice", "tea", "figs"],
    }
    profiles = {u: [Fact(user=u, field="food", value=v) for v in vs] for u, vs in held.items()}
    [labels] = from_profiles(profiles, ["a"], seed=0)
    for choice, value in zip(labels.choices, held["a"], strict=True):
        assert choice.probe.options[choice.right] == value
        assert set(choice.probe.options) == {value, "rice", "tea", "figs"}


@given(st.text(min_size=1, max_size=80))
def test_any_user_id_gives_a_valid_skill_folder(tmp_path, user):
    folder = tmp_path / skill_name(user)
    write_skill(folder, "Writes: as this user.", "---\nBody")
    assert folder.parent == tmp_path and skills_ref.validate(folder) == []
    assert skill_name(user) != skill_name(user + "!")


def test_a_chinese_description_stays_readable(tmp_path):
    write_skill(tmp_path / "walk", "规划步行路线。", "Body")
    assert "description: 规划步行路线。\n" in (tmp_path / "walk/SKILL.md").read_text("utf-8")


@given(st.lists(st.integers(1, 700), min_size=1, max_size=8))
def test_a_long_history_is_distilled_in_parts_with_nothing_lost(lengths):
    history = [ask(" ".join(f"w{i}x{j}" for j in range(n))) for i, n in enumerate(lengths)]
    model = scripted(lambda chat: f"note {hash(str(chat))}", context=300)
    [skill] = direct([history], Job(model, skill_tokens=20))
    seen = {word for each in model.engine.requests for word in each.chat[0]["content"].split()}
    assert skill.status == "ok" and seen >= {
        w for chat in history for w in chat[0]["content"].split()
    }
    assert (
        sum(word.lstrip("-").isdigit() and len(word) > 5 for word in seen)
        == len(model.engine.requests) - 1
    )


def test_a_context_too_small_for_any_part_is_refused():
    with pytest.raises(ContextError, match="--skill-tokens"):
        direct([[ask("word " * 500)]], Job(scripted(context=100), skill_tokens=90))


def test_a_real_model_runs_the_built_in_benchmark(out, monkeypatch):
    command = ["run", "persona", "--model", f"hf:{SMALL_MODEL}", "--out", out]
    command += ["--users", 2, "--dialogues", 1, "--probes", 1, "--skill-tokens", 32]
    command += ["--answer-tokens", 8, "--reply-tokens", 16, "--judge", "nli"]
    assert "skill_coverage" in cli(*command).stdout
    results = json.loads((out / "results.json").read_text())
    assert {row["metric"] for row in results["rows"]} >= {
        *SCORED,
        "vocab_gain",
        "linkage",
        "utility",
    }
    assert result_row(out, "skill_coverage", "own", method="profile")["value"] >= 0.9
    assert all(row["passage"] for row in read_jsonl(out / "verdicts.jsonl") if row["found"])
    # Every model, the judge and the embedder too, is a torch module.
    monkeypatch.setattr(
        "torch.nn.Module.__call__", lambda *_, **__: pytest.fail("a model was called")
    )
    assert cli(*command).exit_code == cli("score", out).exit_code == 0
    assert json.loads((out / "results.json").read_text()) == results


@pytest.mark.parametrize("description", ["Before --- after", "a\n---\nb\\---", "规划" + "-" * 200])
def test_hyphens_in_a_description_do_not_end_the_front_matter(tmp_path, description):
    write_skill(tmp_path / "a-walk", description, "Body")
    assert skills_ref.validate(tmp_path / "a-walk") == []
    assert skills_ref.read_properties(tmp_path / "a-walk").description == description
