"""The published results: each bundle verifies, and the README's table comes from them."""

import re

import pytest

from skill_runner.hub.board import build_board
from skill_runner.hub.board_files import markdown
from skill_runner.hub.verify import unchecked_in, verify
from skill_runner.report.write import sections_of
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks import Registry
from tests.conftest import ROOT

RESULTS = ROOT / "results"


@pytest.mark.parametrize("bundle", sorted(RESULTS.glob("*/")), ids=lambda path: path.name)
def test_every_folder_is_a_bundle_that_verifies(bundle):
    assert (bundle / "bundle.json").exists()
    assert verify(bundle) == [] and not unchecked_in(RunFolder(bundle), Registry())


@pytest.mark.parametrize("bundle", sorted(RESULTS.glob("*/")), ids=lambda path: path.name)
def test_every_bundle_opens_whole_with_no_interval_of_zero_width(bundle):
    run = Registry().open(bundle)
    stored = RunFolder(bundle).read_results().rows
    assert [row.label for row in run.results.rows] == [row.label for row in stored]
    assert all(row.low is None or row.high - row.low > 1e-3 for row in run.results.rows)
    [section] = sections_of([run], Registry(), transcripts=1)
    # No setup of `grid` is shown to leak, though three have intervals above zero by the bootstrap.
    assert bundle.name != "grid" or section.finding.sentence.startswith("None of the 15 setups")


def test_the_readme_holds_the_tables_of_the_bundles_that_it_names():
    readme = (ROOT / "README.md").read_text("utf-8")
    [(paths, table)] = re.findall(
        r"(?s)<!-- leaderboard (.*?) -->(.*?)<!-- /leaderboard -->", readme
    )
    expected = markdown(build_board([ROOT / path for path in paths.split()]))
    assert table.strip() == expected, f"Paste in `skill-leak leaderboard --markdown {paths}`."


def test_together_they_stay_under_30_mb():
    assert sum(file.stat().st_size for file in RESULTS.rglob("*")) < 30e6
