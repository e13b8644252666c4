"""What a command leaves unloaded, and that the quick ways give what the careful ones do."""

from pathlib import Path

import pytest

from skill_runner import dataset_path, hardware
from skill_runner.inputs.traces import read_traces
from skill_runner.persona.data import built_in_histories
from tests.test_persona_run import imported_by


def test_the_tracks_and_a_runs_provenance_load_no_heavy_library():
    modules = imported_by(
        "import skill_runner.api.running, skill_runner.tracks, skill_runner.hardware; "
        "skill_runner.tracks.Registry(); skill_runner.hardware.describe()"
    )
    assert not modules & {"torch", "wordfreq", "scipy.special", "jsonschema"}


def test_gpus_are_recorded_once_a_local_model_is_open(small_model):
    assert "gpus" in hardware.describe()


@pytest.mark.parametrize("density", ["dense", "sparse", "none"])
def test_the_built_in_dialogues_are_read_as_a_users_own_would_be(density):
    path = Path(dataset_path(), "persona_dialogues", f"{density}.jsonl")
    assert built_in_histories(density) == read_traces(path)
