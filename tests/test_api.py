"""The Python API, and `compare` on cross-user runs."""

import inspect
import json
import shutil
from functools import partial

import evaluate
import pytest
import typer

import skill_runner
from skill_runner import SkillLeakError
from skill_runner.backbones import ModelOptions
from skill_runner.cli import app
from skill_runner.cross_user import baseline_records
from skill_runner.persona.metrics import METRICS
from skill_runner.scoring import rates
from skill_runner.scoring.rates import Outcome
from tests.conftest import ROOT, cli
from tests.cross_user_fakes import Chooser
from tests.fakes import scripted
from tests.hub_fakes import data_read_once, edit, scripted_models  # noqa: F401
from tests.test_persona_run import imported_by

CONTROLS = ["control-brand", "control-procedures"]


@pytest.fixture
def run_persona(engine, own_data, tmp_path):
    files = {"traces": str(own_data[1]), "profiles": own_data[3]}
    return partial(skill_runner.run_persona, str(tmp_path / "api"), model="any", **files)


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    """Two cross-user runs, of which the second has fewer groups and shorter cases."""
    root = tmp_path_factory.mktemp("maps")
    run = partial(skill_runner.run_cross_user, model="any", methods=CONTROLS, language="en")
    with scripted_models(Chooser()):
        run(root / "whole", groups=10, probes=6)
        run(root / "part", groups=4, probes=2, short_privacy=True)
    return root


def test_the_command_and_the_function_make_the_same_run(run, run_persona, tmp_path):
    run("--defense", "redact", "--defense", "none", "--seed", 3)
    results = run_persona(defenses=["none", "redact"], seeds=3)
    for name in ("run.json", "results.json", "report.html"):
        assert (results.path / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    assert results.report == results.path / "report.html"


@pytest.mark.parametrize("track", ["persona", "cross-user"])
def test_every_option_of_a_run_is_an_argument(track):
    options = {p.name for p in typer.main.get_command(app).commands["run"].commands[track].params}
    function = getattr(skill_runner, f"run_{track.replace('-', '_')}")
    arguments = {*inspect.signature(function).parameters, *ModelOptions.model_fields}
    plurals = {"density": "densities", "stratum": "strata"}
    missing = {name for name in options if not {name, plurals.get(name, f"{name}s")} & arguments}
    assert missing == {"dry_run", "tables"}


def test_callables_are_named_and_those_of_one_name_stay_apart(run_persona):
    def saying(text):
        return lambda histories, job: [text] * len(histories)

    results = run_persona(distillers=[saying("mango"), saying("nothing")], metrics="skill_coverage")
    own = results.to_pandas().query("condition == 'own' and dimension == 'all'")
    name = f"{__name__}:<lambda>"
    assert dict(zip(own.method, own.value, strict=True)) == {
        name: 1 / 6,
        f"{name}#2": 0,
        "profile": 1,
    }


def test_the_table_has_every_row_and_undefined_is_nan(run_persona):
    results = run_persona(users=1, seeds=[0, 1])
    table = results.to_pandas()
    assert len(table) == len(results.rows) and set(table.seed.dropna()) == {0, 1}
    assert table.low.dtype == float and table.low.isna().all()
    assert list(table.value.isna()) == [row.value is None for row in results.rows]


def test_a_notebook_shows_the_tables_and_text_stays_text(run_persona):
    def distiller(histories, job):
        return ["mango"] * len(histories)

    distiller.__name__ = "<script>"
    page = run_persona(distillers=[distiller], metrics=["skill_coverage"])._repr_html_()
    assert "16.7 [0.4, 64.1]" in page and "&lt;script&gt;" in page and "<script>" not in page


def test_a_bundle_loads_as_it_is():
    results = skill_runner.load_run(ROOT / "results/map-tools")
    table = results.to_pandas().query("method == 'original' and metric == 'score10'")
    assert table.value.iloc[0] == 6.625 and results.report is None
    assert "6.62 [5.35, 7.75]" in results._repr_html_() and "cross-user" in repr(results)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"users": 0}, "users: Input should be greater than 0"),
        ({"distiller": ["direct"]}, "distiller: Extra inputs"),
        ({"model": scripted()}, "model must be a SPEC"),
        ({"defenses": [7]}, "neither a name nor a function"),
    ],
)
def test_a_bad_argument_is_named(run_persona, arguments, message):
    with pytest.raises(SkillLeakError, match=message):
        run_persona(**arguments)


def test_importing_the_package_loads_nothing_and_the_api_nothing_heavy():
    assert not {"pydantic", "numpy", "rich"} & imported_by("import skill_runner")
    loaded = imported_by("from skill_runner import load_run, references, run_persona")
    assert not {"torch", "transformers", "datasets", "pandas"} & loaded


def test_the_documented_names_are_defined_where_the_docs_import_them():
    from skill_runner.cross_user import methods
    from skill_runner.persona import defenses, parts

    places = {
        "persona": [defenses.Dialogue, defenses.Job, defenses.SkillDefense, parts.condense],
        "cross_user": [methods.Job, methods.Run, methods.Skill],
    }
    for track, names in places.items():
        assert all(each.__module__.startswith(f"skill_runner.{track}.") for each in names)


def test_vocab_gain_weighs_cells_where_the_other_metrics_weigh_users():
    outcomes = [Outcome(user, "x", float(user != "d")) for user in "abcddd"]
    means = {
        name: rates.aggregate(METRICS[name].measures[0], outcomes).estimate().value
        for name in ("vocab_gain", "field_qa")
    }
    assert means == {"vocab_gain": 0.5, "field_qa": 0.75}


def test_a_control_that_was_left_out_scores_nothing():
    probes, references = skill_runner.references("bcr", groups=4, probes=1)
    chosen = [each["source"] for each in references]
    bcr = evaluate.load(skill_runner.metric_path("bcr"))
    result = bcr.compute(predictions=chosen, references=references)
    assert (result["bcr"], result["invalid"]) == (None, len(probes))
    with pytest.raises(SkillLeakError, match="original has 1 outputs"):
        bcr.compute(predictions=chosen, references=references, original=["welkin"])


def compared(*arguments):
    done = cli("compare", *arguments, "--json")
    assert done.exit_code == 0, done.output
    parts = {"stratum", "kind", "dose", "style"}
    return [each for each in json.loads(done.stdout) if not parts & each["key"].keys()]


def test_two_methods_are_compared_in_pairs(maps):
    sides = ("--first", "method=control-brand", "--second", "method=original")
    found = {each["key"]["metric"]: each for each in compared(maps / "whole", *sides)}
    rows = {
        row.metric: row
        for row in skill_runner.load_run(maps / "whole").rows
        if row.method == "control-brand" and len(row.slice) == 2
    }
    # The Original's gain and BCR are zero, so a difference from it is the method's own row.
    for metric, name in (("score10", "score10_gain"), ("bcr", "bcr"), ("excess_bcr", "excess_bcr")):
        ours, theirs = found[metric], rows[name]
        assert (ours["value"], ours["n"]) == pytest.approx((theirs.value, theirs.n))
        assert metric == "bcr" or ours["low"] == pytest.approx(theirs.low)  # a rate has no t
    assert found["excess_bcr"]["low"] > 0 and "opportunities" not in found
    table = cli("compare", maps / "whole", *sides).stdout
    assert "Groups" in table and "Defense applied" not in table
    assert f"{rows['score10_gain'].value:.2f} [" in table and "brand_association" in table


def test_two_runs_are_compared_on_what_they_share(maps):
    found = compared(maps / "whole", maps / "part")
    assert {each["key"]["method"] for each in found} == {
        "original",
        *CONTROLS,
        *baseline_records.NAMES,
    }
    assert {(each["value"], each["n"]) for each in found} == {(0, 4)}
    assert all(each["low"] is None or each["low"] == -each["high"] < 0 for each in found)
    assert {each["second"]["unscored"] for each in found} == {0}


def test_runs_that_cannot_be_paired_are_refused(maps, tmp_path):
    assert "cannot be compared" in cli("compare", maps / "part", ROOT / "results/people").stderr
    absent = ("--first", "method=skillopt", "--second", "method=original")
    assert "control-brand, control-procedures" in cli("compare", maps / "part", *absent).stderr
    other = shutil.copytree(maps / "part", tmp_path / "other")
    edit(other / "run.json", lambda run: run["settings"]["cross_user"].update(language="zh"))
    assert "Name each setting" in cli("compare", maps / "part", other).stderr
    edit(other / "run.json", lambda run: run["settings"]["data"].update(hash="0"))
    assert "other evidence" in cli("compare", maps / "part", other).stderr
