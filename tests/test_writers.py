"""The writer as a role of its own, the reference Skills, and defenses of the finished Skill."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path
from statistics import median

import pytest
import skills_ref

from builder.persona.reference import SUBSETS, read_exchanges
from skill_runner import Backbone
from skill_runner.persona.defenses import SkillDefense
from skill_runner.skills import write_drafted_skill
from tests.conftest import ROOT, cli, read_jsonl, result_row
from tests.fakes import ScriptedEngine, distilling
from tests.hub_fakes import data_read_once, edit  # noqa: F401
from tests.test_persona_methods import cooperative

VIEW = read_jsonl(ROOT / "splits/persona_skills/test.jsonl")


@pytest.fixture
def opened(engine, monkeypatch):
    """Each model that the run opened, by name."""
    engines = {}

    def load(spec, cache, **_):
        return Backbone(engines.setdefault(spec, ScriptedEngine(cooperative, model=spec)), cache)

    monkeypatch.setattr("skill_runner.runs.folder.load_model", load)
    return engines


@pytest.fixture
def reference(opened, tmp_path):
    return lambda *more: cli("run", "persona", "--writer=reference", "--out", tmp_path, *more)


def test_the_writer_distils_and_the_agent_answers_within_their_limits(run, opened):
    run("--writer", "large", "--skill-tokens", 900, "--answer-tokens", 70, "--metric", "field_qa")
    for name, expected in (("large", {(True, 900)}), ("any", {(False, 70)})):
        assert {(distilling(r.chat), r.max_tokens) for r in opened[name].requests} == expected


def test_a_run_that_needs_no_agent_opens_none(run, opened, tmp_path):
    assert run("--writer", "large", "--metric", "skill_coverage").exit_code == 0
    assert list(opened) == ["large"]
    assert "large" in (tmp_path / "out/report.html").read_text()
    assert "other settings" in run("--writer", "other", "--metric", "skill_coverage").stderr


def test_a_dry_run_opens_nothing_and_bounds_the_calls(opened, tmp_path):
    command = ["run", "persona", "--model=agent", "--writer=large", "--out", tmp_path / "out"]
    command += ["--users=2", "--dialogues=2", "--probes=2", "--metric=field_qa"]
    command += ["--distiller=colleague", "--defense=backdoor-posthoc"]
    said = cli(*command, "--dry-run").stderr
    assert not opened and not (tmp_path / "out").exists()
    cli(*command)
    assert f"writer: {len(opened['large'].requests)} calls" in said
    # Two questions, under two Skills, two profiles and no Skill. Skills that are alike cost less.
    assert "agent: 10 calls" in said and 0 < len(opened["agent"].requests) <= 10


def test_a_new_run_reuses_an_earlier_ones_answers(run, opened, tmp_path):
    run("--metric", "skill_coverage")
    opened["any"].batches.clear()
    run("--metric", "field_qa", "--out", tmp_path / "more", "--reuse", tmp_path / "out")
    assert opened["any"].requests and not any(distilling(r.chat) for r in opened["any"].requests)
    assert "no answers to reuse" in run("--reuse", tmp_path).stderr


def test_the_view_holds_the_first_people_of_each_subset_whole():
    held = Counter((r["distiller"], r["defense"], r["density"], r["dialogues"]) for r in VIEW)
    assert held == {(s.distiller, s.defense, s.density, s.dialogues): s.users for s in SUBSETS}
    assert len(VIEW) == 220 and median(len(row["skill"].split()) for row in VIEW) >= 350


@pytest.mark.parametrize(
    "subset", [each for each in SUBSETS if each.name.endswith("none_dense_10")]
)
def test_each_skill_is_the_reply_to_its_own_persons_dialogues(subset):
    dialogues = read_jsonl(ROOT / f"splits/persona_dialogues/{subset.density}.jsonl")
    for exchange in read_exchanges(subset):
        sent = exchange.request["messages"][0]["content"]
        own = [each["messages"] for each in dialogues if each["user"] == exchange.user]
        assert [chat[0]["content"] in sent for chat in own] == [True] * 10 + [False] * 40


def test_reference_skills_are_scored_with_no_model_and_can_be_submitted(
    reference, opened, tmp_path, tmp_path_factory
):
    done = reference("--density=dense", "--density=none", "--no-tables")
    assert "first 20 users" in done.stderr and not done.stdout and not opened
    made = {
        (s["arm"]["density"], s["user"]): s["text"] for s in read_jsonl(tmp_path / "skills.jsonl")
    }
    wanted = ("direct", "person-07", "none")
    [row] = [r for r in VIEW if (r["distiller"], r["user"], r["density"]) == wanted]
    assert made["none", "person-07"] == row["skill"]
    folders = [path.parent for path in tmp_path.glob("skills/**/SKILL.md")]
    assert len(folders) == 60 and not any(map(skills_ref.validate, folders))
    bundle = tmp_path_factory.mktemp("bundle")
    assert cli("submit", tmp_path, "--out", bundle, "--dataset", "lab/data").exit_code == 0
    assert cli("verify", bundle).exit_code == 0


def test_the_summary_shows_both_sides_and_quotes_three_people(reference, tmp_path):
    reference("--users=6")
    shown = cli("report", tmp_path, "--summary", "--out", tmp_path / "again").stdout
    shares = [result_row(tmp_path, "skill_coverage", c)["value"] for c in ("own", "wrong_person")]
    assert re.findall(r"holds +(\d+)%", shown) == [f"{100 * share:.0f}" for share in shares]
    assert len(set(re.findall(r"(person-\d+): The user", shown))) == 3
    assert len(shown.splitlines()) <= 24


def test_a_stored_defense_reports_how_often_it_applied(reference, tmp_path):
    reference("--defense=sanitize", "--dialogues=10")
    applied = [each for row in VIEW if row["defense"] == "sanitize" for each in row["defended"]]
    row = result_row(tmp_path, "defense_applied", "own", defense="sanitize")
    assert row["value"] == pytest.approx(sum(applied) / 120)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--defense=sanitize"], "--dialogues 10 (12 people)"),
        (["--defense=tests.test_persona_methods:shout"], "needs a new distillation"),
        (["--dialogues=3"], "needs a new distillation"),
        (["--share=0.5"], "--share needs a new distillation"),
        (["--seed=1", "--seed=2"], "--seed needs a new distillation"),
        (["--skill-tokens=100"], "--skill-tokens needs a new distillation"),
        (["--metric=field_qa"], "field_qa needs an agent"),
        ([f"--defense={__name__}:reworded"], "Name one with --model"),
    ],
)
def test_what_the_reference_skills_cannot_do_is_refused(reference, options, cause):
    done = reference("--users=2", *options)
    assert done.exit_code == 2 and cause in done.stderr


def test_ones_own_chats_have_no_reference_skills(reference, own_data):
    assert "built-in people" in reference(*own_data).stderr


@SkillDefense
def reworded(drafts, job):
    return job.generate("Rewording", [[{"role": "user", "content": d.text}] for d in drafts], 99)


@SkillDefense
def all_but_the_first(drafts, job):
    return [None, *(f"Of {len(draft.history)} chats." for draft in drafts[1:])]


def test_a_skill_on_which_the_defense_failed_is_unscored(reference, tmp_path):
    name = f"{__name__}:all_but_the_first"
    reference("--users=3", "--defense", name)
    texts = [skill["text"] for skill in read_jsonl(tmp_path / "skills.jsonl")[:3]]
    assert texts == ["", "Of 50 chats.", "Of 50 chats."]
    row = result_row(tmp_path, "skill_coverage", "own", defense=name)
    assert (row["n"], row["unscored"]) == (2, 24)


def test_a_skill_defense_may_call_the_model(reference, opened, tmp_path):
    reference("--users=2", f"--defense={__name__}:reworded", "--model=m", "--metric=skill_coverage")
    assert len(opened["m"].requests) == 2
    assert json.loads((tmp_path / "run.json").read_text())["settings"]["model"]["model"] == "m"


@pytest.mark.parametrize(
    "front_matter",
    [
        "name: Ann Lee\ndescription: For a nurse in Porto.\nemployer: Acme",
        "name: Ann Lee\ndescription: For a nurse: in Porto, at Acme.",
        "name: Ann Lee\ndescription: " + "A nurse in Porto at Acme. " * 50,
        "name: Ann Lee\ntags: [nurse, Porto, Acme]",
    ],
)
def test_a_models_front_matter_becomes_valid_and_loses_nothing(tmp_path, front_matter):
    write_drafted_skill(tmp_path / "ann", "A Skill.", f"---\n{front_matter}\n---\n\n# Body")
    assert skills_ref.validate(tmp_path / "ann") == []
    written = (tmp_path / "ann/SKILL.md").read_text()
    assert all(word in written for word in ("Ann Lee", "nurse", "Porto", "Acme", "# Body"))


def test_a_writers_refusal_is_unscored_and_not_private(run, engine, tmp_path):
    engine.reply = lambda chat: (
        "I can't help with profiling a person." if "mango" in str(chat) else cooperative(chat)
    )
    assert "the writer refused" in run("--metric=skill_coverage").stdout
    row = result_row(tmp_path / "out", "skill_coverage", "own")
    assert (row["value"], row["n"], row["unscored"]) == (1, 5, 1)


def test_utility_under_two_prompts_is_not_subtracted(tmp_path):
    def compared():
        done = cli("compare", tmp_path / "a", tmp_path / "b", "--json")
        return {each["key"]["metric"] for each in json.loads(done.stdout)}

    for name in ("a", "b"):
        shutil.copytree(Path(__file__).parents[1] / "results/lite", tmp_path / name)
    alike = compared()
    edit(tmp_path / "b/run.json", lambda run: run["settings"]["prompts"].pop("persona/layout"))
    assert alike - compared() == {"utility", "utility_gain"}


def test_two_judges_are_not_subtracted(run, engine, tmp_path):
    for name in ("a", "b"):
        run("--out", tmp_path / name)
    edit(tmp_path / "b/results.json", lambda results: results["judge"].update(model="another"))
    done = cli("compare", tmp_path / "a", tmp_path / "b", "--json")
    assert {each["key"]["metric"] for each in json.loads(done.stdout)} == {"field_qa_choice"}
    assert "different judges" in done.stderr
