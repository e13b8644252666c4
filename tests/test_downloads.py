"""Models are fetched ahead, in one format, and then found with no network."""

import pytest

from skill_runner import download_models, load_model
from skill_runner.api import downloading
from skill_runner.checkpoints import _needed
from skill_runner.scoring import embedding, granite_judge, nli_judge
from tests.conftest import cli
from tests.fakes import SMALL_MODEL, ask


def test_one_copy_of_the_weights_is_taken():
    wanted = ["model-00001-of-00001.safetensors", "config.json", "1_Pooling/config.json"]
    others = ["consolidated.safetensors", "pytorch_model.bin", "onnx/model.onnx", "original/a.json"]
    assert _needed(wanted + others) == wanted
    assert _needed(["pytorch_model.bin", "training_args.bin"]) == ["pytorch_model.bin"]


def test_a_run_s_names_give_all_its_models():
    names = ("vllm:org/agent", "openai:writer", "org/evolver", "granite", "nli")
    assert list(downloading._models(names, "v2")) == [
        ("org/agent", "v2"),
        ("org/evolver", None),
        (granite_judge.MODEL, granite_judge.REVISION),
        (nli_judge.DEFAULT_MODEL, None),
        (embedding.ENGLISH, None),
        (embedding.MULTILINGUAL, None),
    ]


def test_what_was_downloaded_runs_offline(monkeypatch):
    monkeypatch.setattr(embedding, "MULTILINGUAL", embedding.ENGLISH)
    folder, _ = download_models(f"hf:{SMALL_MODEL}")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    model = load_model(f"hf:{SMALL_MODEL}", dtype="float32")
    assert model.engine.checkpoint.source == str(folder)
    assert model.generate([ask("Hi")], 2)[0].text


@pytest.mark.parametrize("name", ["hf:", "{folder}"])
def test_a_model_with_no_weights_is_an_error(name, tmp_path):
    assert cli("download", name.format(folder=tmp_path)).exit_code == 2
