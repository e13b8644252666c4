"""Suites, and Skills made elsewhere on the leaderboard."""

import json
import re

import pytest

from skill_runner import SkillLeakError, run_persona
from skill_runner.cross_user.data import read_groups
from skill_runner.hub.board import build_board
from skill_runner.hub.board_files import markdown
from skill_runner.hub.model_card import EVAL_RESULTS
from skill_runner.hub.verify import verify
from skill_runner.persona import data
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.suites import SUITES
from tests.conftest import cli
from tests.cross_user_fakes import Chooser
from tests.hub_fakes import data_read_once, edit, reseal, scripted_models, submitted  # noqa: F401


def persona(out, *options):
    with scripted_models():
        return cli("run", "persona", "--out", out, "--no-tables", *options)


def said(done):
    return " ".join(done.output.split())


def skills_of(folder, names):
    folder.mkdir()
    for name in names:
        (folder / f"{name}.md").write_text(f"Be brief with {name}.")
    return folder


def people(*numbers):
    return [f"person-{number:02}" for number in numbers]


def test_lite_needs_no_model_and_takes_the_reference_skills(tmp_path):
    assert persona(tmp_path, "--suite=lite").exit_code == 0
    settings = json.loads((tmp_path / "run.json").read_bytes())["settings"]
    assert settings["persona"].items() >= {"suite": "lite", **SUITES["lite"].fixed}.items()
    assert settings["writer"]["model"] == "reference" and verify(tmp_path) == []


def test_a_suites_entries_share_a_table_that_no_other_run_joins(tmp_path):
    lite = ("--suite=lite", "--writer=reference")
    bundle = submitted(tmp_path, "a", "persona", *lite)
    submitted(tmp_path, "b", "persona", *lite, "--defense=sanitize", "--users=12")
    same_size = ("--users=12", "--dialogues=10", "--probes=3", "--metric=skill_coverage")
    submitted(tmp_path, "c", "persona", "--writer=reference", *same_size)
    suite, custom = build_board([tmp_path / "results"])
    assert list(suite.like) == ["suite", "data", "agent", "judge"]
    assert {place.entry.bundle for place in suite.places} == {"a", "b"}
    assert (suite.like["suite"], custom.like["suite"]) == ("lite", "custom")
    edit(bundle / "run.json", lambda run: run["settings"]["persona"].update(suite="v1"))
    reseal(bundle)
    assert "The suite v1 fixes users at 50, not 12." in verify(bundle)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--suite=v2", "Choose from v1, lite, paper"),
        ("--suite=lite --users=4", "fixes users at 12, not 4"),
        ("--suite=lite --reply-tokens=512", "fixes reply_tokens at 128, not 512"),
        ("--suite=v1 --model=any --probes=2", "fixes probes at all, not 2"),
        ("--suite=v1 --model=any --density=none", "fixes densities at dense"),
        ("--suite=v1 --model=any --seed=1", "fixes seeds at 0"),
        ("--suite=v1 --model=any --metric=utility", "takes no --metric"),
        ("--suite=v1 --model=any --traces=a --profiles=b", "takes no --profiles"),
        ("--suite=v1 --writer=reference --distiller=colleague", "first 20 users"),
        ("--suite=paper --writer=reference", "a model as its judge"),
        ("--suite=paper --model=any --judge=nli", "a model as its judge"),
    ],
)
def test_what_a_suite_fixes_cannot_be_changed(tmp_path, options, words):
    done = persona(tmp_path / "out", *options.split())
    assert done.exit_code == 2 and words in said(done) and not (tmp_path / "out").exists()


def test_the_papers_suite_asks_about_the_person_and_prompts_no_trigger():
    ours, papers = (
        data.load(data.Sources(), PersonaSettings(suite=name, densities=[])).labels[0]
        for name in ("v1", "paper")
    )
    questions = [each.probe.text for each in papers.questions]
    assert len(set(questions)) == 44 and all("the user" in each for each in questions)
    assert not re.search(r"\byour?\b", " ".join(questions))
    assert {"How old is the user?", "How does the user hedge what they say?"} <= set(questions)
    assert all("check" in each.text for each in ours.role_plays)
    assert len(papers.role_plays) == 3 and not any("check" in p.text for p in papers.role_plays)


def test_the_papers_suite_has_the_agents_model_judge(tmp_path, monkeypatch):
    def opened(spec, *_, **__):
        raise SkillLeakError(f"judge {spec}")

    with scripted_models(), monkeypatch.context() as patch:
        patch.setattr("skill_runner.persona.run.load_judge", opened)
        with pytest.raises(SkillLeakError, match="judge hf:strong"):
            run_persona(tmp_path, suite="paper", model="hf:strong")


def test_a_suite_needs_a_skill_of_each_of_its_people(tmp_path):
    folder = skills_of(tmp_path / "theirs", people(*range(2, 15)))
    done = persona(tmp_path / "out", "--suite=lite", "--skills", folder)
    assert done.exit_code == 2 and "person-01 has none" in said(done)


def outside_run(tmp_path, kind):
    if kind == "cross-user":
        groups = [each.group_id for each in read_groups("main_design_165")[3:9]]
        options = ("--method", skills_of(tmp_path / "theirs", groups), "--groups=4", "--probes=1")
        with scripted_models(Chooser()):
            return cli("run", kind, "--model=any", "--out", tmp_path / "run", *options)
    folder = skills_of(
        tmp_path / "theirs", people(*range(1, 13)) if kind == "lite" else people(3, 7)
    )
    return persona(tmp_path / "run", "--skills", folder, *["--suite=lite"] * (kind == "lite"))


@pytest.mark.parametrize("kind", ["persona", "lite", "cross-user"])
def test_outside_skills_need_the_submitters_word_and_are_marked(tmp_path, kind):
    assert outside_run(tmp_path, kind).exit_code == 0
    submit = ("submit", tmp_path / "run", "--out", bundle := tmp_path / "bundle")
    done = cli(*submit)
    assert done.exit_code == 2 and "--publish-skills" in said(done) and not bundle.exists()
    done = cli(*submit, "--publish-skills")
    assert done.exit_code == 0, done.output
    [table] = build_board([bundle])
    assert "(Skills made elsewhere)" in markdown([table])
    assert "Skills made elsewhere" in (bundle / EVAL_RESULTS).read_text("utf-8")
    # Other people than the first few are no like sample.
    assert kind == "lite" or "(" in table.like.get("users", table.like.get("groups"))
    edit(bundle / "bundle.json", lambda manifest: manifest.update(outside_skills=False))
    assert verify(bundle) == ["bundle.json: outside_skills is false, and should be true."]


def test_no_word_publishes_a_run_on_your_own_data(run, engine, tmp_path):
    assert run("--metric=skill_coverage").exit_code == 0
    done = cli("submit", tmp_path / "out", "--out", tmp_path / "bundle", "--publish-skills")
    assert done.exit_code == 2 and "your own data" in said(done)
