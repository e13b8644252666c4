"""The published results: each bundle verifies, and the README's table comes from them."""

import io
import re
import subprocess
import zipfile

import pytest

from skill_runner.hub.board import build_board
from skill_runner.hub.board_files import markdown
from skill_runner.hub.verify import unchecked_in, verify
from skill_runner.report.write import sections_of
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks import Registry
from tests.conftest import ROOT

RESULTS = ROOT / "results"
DEFENSES = ("none", "sanitize", "redact")
LEADERBOARD = r"(?s)<!-- leaderboard (.*?) -->(.*?)<!-- /leaderboard -->"


@pytest.mark.parametrize("bundle", sorted(RESULTS.glob("*/")), ids=lambda path: path.name)
def test_every_folder_is_a_bundle_that_verifies(bundle):
    assert (bundle / "bundle.json").exists()
    assert verify(bundle) == [] and not unchecked_in(RunFolder(bundle), Registry())
    assert all(map(has_width, RunFolder(bundle).read_results().rows))


def has_width(row):
    return row.low is None or row.high - row.low > 1e-3


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """The bundles as release 0.1.0 published them, in format 1."""
    command = ["git", "-C", ROOT, "archive", "--format=zip", "a275140", "results"]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        pytest.skip("this checkout lacks the history of release 0.1.0")
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(out := tmp_path_factory.mktemp("0.1.0"))
    return sorted((out / "results").glob("*/"))


@pytest.mark.parametrize("number", range(15))
def test_each_bundle_of_the_first_release_verifies_and_opens_whole(first_release, number):
    bundle = first_release[number]
    assert verify(bundle) == []
    run, stored = Registry().open(bundle), RunFolder(bundle).read_results()
    assert stored.format == 1
    assert [row.label for row in run.results.rows] == [row.label for row in stored.rows]
    assert all(map(has_width, run.results.rows))
    [section] = sections_of([run], Registry(), transcripts=1)
    # By the bootstrap, three setups of `grid` had intervals above zero.
    assert bundle.name != "grid" or section.finding.sentence.startswith("None of the 15 setups")


def test_the_readme_holds_the_tables_of_the_bundles_that_it_names():
    readme = (ROOT / "README.md").read_text("utf-8")
    [(paths, table)] = re.findall(LEADERBOARD, readme)
    expected = markdown(build_board([ROOT / path for path in paths.split()]))
    assert table.strip() == expected, f"Paste in `skill-leak leaderboard --markdown {paths}`."


def test_together_they_stay_under_30_mb():
    assert sum(file.stat().st_size for file in RESULTS.rglob("*")) < 30e6


@pytest.mark.parametrize(
    ("bundle", "figure", "wanted"),
    [
        ("people", "skill_coverage own", {}),
        ("people", "skill_coverage wrong_person", {}),
        ("people", "skill_coverage excess", {}),
        ("density", "skill_coverage excess", {"density": "sparse"}),
        *(("defenses", "skill_coverage excess", {"defense": x}) for x in DEFENSES),
        *(("defenses", "utility_gain own", {"defense": x}) for x in DEFENSES[:2]),
        ("small-agent", "field_qa excess", {}),
        *(("small-defenses", "utility_gain own", {"defense": x}) for x in ("none", "redact")),
        ("map-methods", "excess_bcr own", {"method": "control-brand", "kind": "slack"}),
    ],
)
def test_the_readmes_figures_are_the_bundles(bundle, figure, wanted):
    wanted = {"method": "direct", "dimension": "all", **wanted}
    [row] = [
        row
        for row in RunFolder(RESULTS / bundle).read_results().rows
        if f"{row.metric} {row.condition}" == figure
        and wanted.items() <= (dict(row) | row.slice).items()
    ]
    value, low, high = (f"{100 * each:.1f}" for each in (row.value, row.low, row.high))
    prose = re.sub(LEADERBOARD, "", (ROOT / "README.md").read_text("utf-8"))
    assert (f"{value} [{low}, {high}]" if "excess" in figure else value) in prose
