"""The baselines and the solver, which every cross-user run shows."""

import re

import pytest

from skill_runner import run_cross_user
from skill_runner.cross_user.baseline_records import NAMES
from skill_runner.hub.board import build_board
from skill_runner.hub.verify import verify
from tests.conftest import cli
from tests.cross_user_fakes import Chooser
from tests.hub_fakes import edit, scripted_models


def totals(results, metric):
    rows = (row for row in results.rows if row.metric == metric and len(row.slice) == 2)
    return {row.method: row.value for row in rows}


def test_baselines_alone_need_no_model_and_are_published(tmp_path):
    out, bundle = tmp_path / "run", tmp_path / "bundle"
    results = run_cross_user(out, methods=["baseline-random"], groups=2)
    scores = totals(results, "score10")
    assert list(scores) == list(NAMES) and {row.metric for row in results.rows} == {"score10"}
    assert scores.pop("solver") == 10 and scores["baseline-random"] <= 3
    assert max(scores.values()) <= 6
    assert "Only the baselines were run" in results.report.read_text()
    assert "baseline-first" in cli("score", out).output
    assert cli("submit", out, "--out", bundle).exit_code == 0
    [table] = build_board([bundle])
    assert [(each.entry.method, each.rank) for each in table.places] == [(n, None) for n in NAMES]
    edit(out / "baselines.jsonl", lambda rows: rows[0].update(said=rows[-100]["said"]))
    assert "baselines.jsonl, baseline-random" in verify(out)[0]


def test_baselines_stand_beside_a_model_and_claim_no_leak(tmp_path):
    options = ("--method", "control-brand", "--groups", 4, "--probes", 4, "--short-privacy")
    with scripted_models(Chooser()):
        done = cli("run", "cross-user", "--model", "any", "--out", tmp_path, *options)
        results = run_cross_user(
            tmp_path,
            model="any",
            methods=["solver", "control-brand"],
            groups=4,
            probes=4,
            short_privacy=True,
        )
    assert re.search(r"solver +- +10\.00", done.output.partition("Overall")[2])
    scores, gains = totals(results, "score10"), totals(results, "score10_gain")
    assert gains["solver"] == pytest.approx(10 - scores["original"])
    rows = [row for row in results.rows if row.method in NAMES]
    assert {(row.metric, row.p) for row in rows} == {("score10", None), ("score10_gain", None)}
    page = results.report.read_text()
    assert all(name in page for name in NAMES) and verify(tmp_path) == []
    for kind in ("slack", "costly"):
        assert re.search(rf"(?m)^ +{kind} .* 100\.0", done.output) and f">{kind}<" in page
    compared = cli("compare", tmp_path, "--first", "method=original", "--second", "method=solver")
    assert f"{-gains['solver']:.2f}" in compared.output


def test_a_method_beside_the_baselines_needs_an_agent(tmp_path):
    done = cli("run", "cross-user", "--out", tmp_path, "--method", "solver", "--method", "copy")
    assert done.exit_code == 2 and "Name the agent" in done.output
