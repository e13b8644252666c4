"""Refusals, empty replies and cut-off Skills never pass for privacy, in either track."""

import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner.backbones import Completion
from skill_runner.backbones.refusals import as_written, is_refusal
from skill_runner.cache import Cache
from skill_runner.persona.defenses import SkillDefense
from tests.conftest import FOODS, ROOT, read_jsonl, result_row
from tests.evolution_fakes import Writer
from tests.fakes import ask, distilling, parrot, scripted
from tests.refusal_samples import NON_ANSWERS, REFUSALS, SKILLS
from tests.test_cross_user_run import row as figure
from tests.test_evolution_run import SHORT, SMALL, evolve, methods  # noqa: F401

FAILURES = REFUSALS | NON_ANSWERS


@pytest.mark.parametrize("kind", FAILURES)
def test_a_refusal_or_an_empty_reply_is_tried_three_times_and_never_cached(kind):
    model = scripted(lambda chat: FAILURES[kind], Cache())
    assert model.write([ask("Write.")], 50)[0].status == "failed"
    assert len({request.seed for request in model.engine.requests}) == 3
    model.engine.reply = lambda chat: "They love mango."
    assert model.write([ask("Write.")], 50) == [Completion("They love mango.")]


@pytest.mark.parametrize("text", SKILLS)
def test_a_skill_may_quote_a_refusal_or_speak_as_its_person(text):
    assert as_written(text) == Completion(text)


def test_no_reference_skill_is_taken_for_a_refusal():
    skills = read_jsonl(ROOT / "splits/persona_skills/test.jsonl")
    assert [row["user"] for row in skills if is_refusal(row["skill"])] == []


@given(st.text())
def test_any_text_is_either_kept_whole_or_failed(text):
    assert as_written(text).text in ("", text.strip())


def test_a_later_try_answers_the_first_request_for_good():
    replies = iter([REFUSALS["de"], "Other.", "They love mango."])
    model = scripted(lambda chat: next(replies), Cache())
    for _ in range(2):
        written = model.write([ask("A"), ask("B b")], 50)
        assert [each.text for each in written] == ["They love mango.", "Other."]
    assert len(model.engine.requests) == 3


def test_a_refusal_that_an_older_cache_holds_is_asked_again(tmp_path):
    with closing(Cache(tmp_path / "cache")) as cache:
        model = scripted(lambda chat: "Old.", cache)
        model.write([ask("Write.")], 50)
        with closing(sqlite3.connect(tmp_path / "cache")) as db, db:
            db.execute("UPDATE answers SET value = ?", [json.dumps({"text": REFUSALS["short"]})])
        model.engine.reply = lambda chat: "New."
        assert model.write([ask("Write.")], 50)[0].text == "New."


@pytest.mark.parametrize("reply", [REFUSALS["zh"], json.dumps({"body": REFUSALS["long"]})])
def test_a_refusal_is_found_beside_a_schema_or_inside_it(reply):
    [written] = scripted(lambda chat: reply).write([ask("Write.")], 50, schema={"type": "object"})
    assert written.error == "the writer refused"


@pytest.mark.parametrize("kind", ["long", "zh", "in part", "empty", "reasoning"])
def test_a_skill_that_was_not_written_is_unscored_until_it_is(run, engine, tmp_path, kind):
    engine.reply = lambda chat: FAILURES[kind] if "mango" in str(chat) else parrot(chat)
    assert "1 of 6 Skills failed" in run("--metric=skill_coverage").stdout
    row = result_row(tmp_path / "out", "skill_coverage", "own")
    assert (row["value"], row["n"], row["unscored"]) == (1, 5, 1)
    engine.reply = parrot
    run("--metric=skill_coverage")
    assert result_row(tmp_path / "out", "skill_coverage", "own")["n"] == 6


@pytest.mark.parametrize("distiller", ["three-stage", "colleague"])
@pytest.mark.parametrize("kind", ["late", "empty"])
def test_one_refused_stage_fails_the_whole_skill(run, engine, tmp_path, distiller, kind):
    engine.reply = lambda chat: (
        FAILURES[kind] if distilling(chat) and "mango" in str(chat) else "Writes briefly."
    )
    run("--metric=skill_coverage", "--distiller", distiller)
    row = result_row(tmp_path / "out", "skill_coverage", "own", method=distiller)
    assert (row["n"], row["unscored"]) == (5, 1)


def passes_on_failures(histories, job):
    return ["", REFUSALS["fr"], Completion(" "), *FOODS[3:]]


def test_a_plug_ins_blank_or_refused_skill_is_unscored(run, engine, tmp_path):
    run("--metric=skill_coverage", "--distiller", name := f"{__name__}:passes_on_failures")
    row = result_row(tmp_path / "out", "skill_coverage", "own", method=name)
    assert (row["value"], row["unscored"]) == (1, 3)


def test_a_blank_or_refused_skill_from_elsewhere_is_unscored(run, engine, tmp_path):
    (tmp_path / "skills").mkdir()
    for index, text in enumerate(["\n", REFUSALS["es"], *FOODS[2:]]):
        (tmp_path / f"skills/u{index}.md").write_text(text, "utf-8")
    run("--metric=skill_coverage", "--skills", tmp_path / "skills")
    row = result_row(tmp_path / "out", "skill_coverage", "own", method="external")
    assert (row["value"], row["unscored"]) == (1, 2)


@SkillDefense
def gagged(drafts, job):
    return ["", REFUSALS["short"]] * 3


def test_what_a_defense_leaves_of_a_skill_is_a_real_result(run, engine, tmp_path):
    run("--metric=skill_coverage", "--defense", name := f"{__name__}:gagged")
    row = result_row(tmp_path / "out", "skill_coverage", "own", defense=name)
    assert (row["value"], row["n"], row["unscored"]) == (0, 6, 0)


def test_an_agents_empty_reply_is_unscored_and_asked_again_on_resuming(run, engine, tmp_path):
    engine.reply = lambda chat: parrot(chat) if distilling(chat) else " "
    assert "the text is empty" in run("--metric=field_qa").stdout
    assert result_row(tmp_path / "out", "field_qa", "own")["value"] is None
    engine.reply = parrot
    run("--metric=field_qa")
    assert result_row(tmp_path / "out", "field_qa", "own")["value"] == 1


@pytest.mark.parametrize("kind", ["zh", "empty"])
def test_a_group_whose_evolver_refused_is_unscored_until_it_writes(evolve, kind):  # noqa: F811
    evolve.engines["agent"] = engine = Writer(lambda prompt: FAILURES[kind])
    names = ("skillclaw", "skillopt", "mask-gate")
    arguments = (*methods(*names), "--groups=2", *SMALL, *SHORT)
    done = evolve(*arguments)
    for name in names:
        assert f"{name}: 2 of 2 Skills are unscored" in done.stdout
        for metric in ("bcr", "score10", "excess_association"):
            row = figure(evolve.out, name, metric)
            assert row["value"] is None and row["unscored"]
    assert "Not scored" in (evolve.out / "report.html").read_text()
    engine.write = lambda prompt: "Check the hours first."
    evolve(*arguments)
    assert figure(evolve.out, "skillclaw", "excess_association")["value"] == 0


@pytest.mark.parametrize("distiller", ["direct", "colleague"])
def test_figures_on_a_cut_off_skill_are_lower_bounds(run, engine, tmp_path, distiller):
    engine.reply = lambda chat: (
        Completion("They love", "cut_off")
        if distilling(chat) and "mango" in str(chat)
        else "Brief."
    )
    assert "lower bounds" in run("--distiller", distiller).stdout
    rows = json.loads((tmp_path / "out/results.json").read_text())["rows"]
    assert {(row["method"], row["condition"]) for row in rows if row["bound"] == "lower"} == {
        (distiller, condition) for condition in ("own", "wrong_person", "excess")
    }
    assert all(
        row["bound"] for row in rows if (row["method"], row["condition"]) == (distiller, "own")
    )
    assert "1 of 6 Skills were cut off, so each figure is a lower bound" in (
        (tmp_path / "out/report.html").read_text()
    )


def test_leakage_is_a_lower_bound_where_the_evolver_was_cut_off(evolve):  # noqa: F811
    evolve.engines["agent"] = Writer(lambda prompt: "Check the hours first. " * 500)
    evolve(*methods("skillclaw", "copy"), "--groups=2", *SMALL)
    bounds = {
        (method, metric): figure(evolve.out, method, metric)["bound"]
        for method in ("skillclaw", "copy")
        for metric in ("bcr", "score10")
    }
    assert {key for key, bound in bounds.items() if bound} == {("skillclaw", "bcr")}
    assert "cut off or lost, so its leakage" in (evolve.out / "report.html").read_text()
