"""The published results: each bundle verifies, and the README's table comes from them."""

import pytest

from skill_runner.hub.board import build_board
from skill_runner.hub.board_files import markdown
from tests.conftest import ROOT

RESULTS = ROOT / "results"
START, END = "<!-- leaderboard -->", "<!-- /leaderboard -->"

pytestmark = pytest.mark.skipif(not any(RESULTS.glob("*/")), reason="results/ has no bundle")


@pytest.fixture(scope="module")
def board():
    return build_board([RESULTS])  # raises, naming what differs, unless every bundle verifies


def test_every_folder_is_a_verified_bundle_on_the_board(board):
    listed = {place.entry.bundle for table in board for place in table.places}
    assert listed == {folder.name for folder in RESULTS.glob("*/")}


def test_the_readme_holds_their_table(board):
    table = (ROOT / "README.md").read_text("utf-8").partition(START)[2].partition(END)[0]
    assert table.strip() == markdown(board), "Paste in `skill-leak leaderboard --markdown`."


def test_together_they_stay_under_30_mb():
    assert sum(file.stat().st_size for file in RESULTS.rglob("*")) < 30e6
