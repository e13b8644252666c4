"""What release 0.1.0 stored still opens. It wrote the folders in format_1/.

Their model is SmolLM2-135M, but for the run in `tools` mode, which a scripted agent played.
"""

import json
import shutil

import pytest

from skill_runner import load_run
from skill_runner.hub import released
from skill_runner.hub.board import build_board
from skill_runner.hub.verify import verify
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks.migration import NOTE
from tests.conftest import ROOT, cli
from tests.hub_fakes import data_read_once, edit, reseal, tree  # noqa: F401

FIXTURES = ROOT / "tests/format_1"
KINDS = ["persona-run", "persona-bundle", "own-data-run", "cross-user-run", "cross-user-bundle"]
KINDS += ["cross-user-tools-run"]


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path / name)


def points(rows):
    return [(row.label, row.value and round(row.value, 12), row.n, row.unscored) for row in rows]


@pytest.mark.parametrize("kind", KINDS)
def test_it_opens_whole_and_unchanged_with_new_intervals(copy, kind, tmp_path):
    before = tree(folder := copy(kind))
    stored, opened = RunFolder(folder).read_results(), load_run(folder)
    assert stored.format == 1 and any(r.low is not None and r.low == r.high for r in stored.rows)
    assert points(opened.rows) == points(stored.rows)
    assert all(row.low is None or row.low < row.high for row in opened.rows)
    assert cli("report", folder, "--out", tmp_path / "page").exit_code == 0
    assert NOTE in (tmp_path / "page/report.md").read_text("utf-8")
    done = cli("compare", folder, folder)
    assert done.exit_code == 0 and "format 1" in done.output and "[0.0, 0.0]" not in done.output
    done = cli("verify", folder)
    if kind == "own-data-run":
        assert "your own data" in done.output  # as in 0.1.0
    else:
        assert done.exit_code == 0 and "Not checked: its stored intervals" in done.output
    assert tree(folder) == before


@pytest.mark.parametrize("kind", KINDS)
def test_score_brings_a_run_up_to_date_and_only_shows_a_bundle(copy, kind):
    before, migrated = tree(folder := copy(kind)), load_run(folder).rows
    done = cli("score", folder)
    assert done.exit_code == 0, done.output
    if "bundle" in kind:
        assert tree(folder) == before and "format 1" in done.output
    else:
        results = RunFolder(folder).read_results()
        assert (results.format, results.rows) == (2, migrated)


@pytest.mark.parametrize("track", ["persona", "cross-user"])
def test_an_old_run_is_submitted_in_the_new_format(copy, track, tmp_path):
    done = cli("submit", copy(f"{track}-run"), "--out", tmp_path / "new")
    assert done.exit_code == 0, done.output
    assert json.loads((tmp_path / "new/bundle.json").read_bytes())["format"] == 2
    assert verify(tmp_path / "new") == []


@pytest.fixture
def new_data(monkeypatch):
    """As if both tracks' data had changed since the release."""
    for track in ("persona", "cross_user"):
        monkeypatch.setattr(
            f"skill_runner.{track}.verification.earlier_release",
            lambda track, held, shipped: released.earlier_release(track, held, "new"),
        )


@pytest.mark.parametrize("track", ["persona", "cross-user"])
def test_released_data_verifies_as_far_as_it_can_and_is_not_ranked(copy, new_data, track):
    done = cli("verify", bundle := copy(f"{track}-bundle"))
    assert done.exit_code == 0 and "Not checked: its labels and probes" in done.output
    [table] = build_board([bundle])
    reasons = {place.unranked for place in table.places if not place.entry.control}
    assert not any(place.rank for place in table.places)
    assert reasons <= {"it is on the data of release 0.1.0"} and (reasons or track != "persona")


def unknown_data(run):
    data = run["settings"]["data"]
    data["source" if "source" in data else "hash"] = "0" * 64


@pytest.mark.parametrize("track", ["persona", "cross-user"])
@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("run.json", unknown_data, "run.json: data"),
        ("results.json", lambda held: held["rows"][0].update(value=0.123), "value is 0.123"),
        ("results.json", lambda held: held["rows"].pop(), "results.json lacks"),
        ("results.json", lambda held: held.update(format=3), "Upgrade skill-leak"),
        ("labels.jsonl", lambda rows: rows.append(rows[0]), "2 times"),
        ("skills.jsonl", list.pop, ""),
    ],
)
def test_an_old_bundle_that_was_altered_fails(copy, new_data, track, name, change, words):
    edit((bundle := copy(f"{track}-bundle")) / name, change)
    reseal(bundle)
    done = cli("verify", bundle)
    assert done.exit_code == 1 and words in " ".join(done.output.split())


def test_an_old_bundles_metadata_must_give_its_figures(copy):
    index = (bundle := copy("persona-bundle")) / "model-index.yaml"
    index.write_text(index.read_text().replace("value: ", "value: 1"))
    reseal(bundle)
    assert verify(bundle) == ["model-index.yaml does not give the figures of results.json."]
