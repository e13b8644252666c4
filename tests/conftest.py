import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from skill_runner import load_model
from skill_runner.backbones import Backbone
from skill_runner.cli import app
from tests.fakes import SMALL_MODEL, LastWordJudge, ScriptedEngine

ROOT = Path(__file__).parent.parent
FOODS = ["mango", "tofu", "ramen", "quince", "paella", "borscht"]

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def result_row(out, metric, condition, method="direct", dimension="all", defense="none"):
    wanted = (method, defense, metric, condition, dimension)
    keys = ("method", "defense", "metric", "condition", "dimension")
    rows = json.loads((out / "results.json").read_text())["rows"]
    [row] = [row for row in rows if tuple(row[key] for key in keys) == wanted]
    return row


def outside_data(name):
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        pytest.skip(f"the outside data {name} is not beside this checkout")
    return path


@pytest.fixture(autouse=True)
def no_large_model(request, monkeypatch):
    """Unless a test is marked, opening the default judge's model is an error."""
    if not request.node.get_closest_marker("large"):
        monkeypatch.setattr("skill_runner.scoring.granite_judge.MODEL", str(ROOT / "tests"))


@pytest.fixture
def own_data(tmp_path):
    """Options for six users, each of whom says which food they like."""
    traces = [
        {"user": f"u{index}", "messages": [{"role": "user", "content": f"I love {food}."}]}
        for index, food in enumerate(FOODS)
    ]
    facts = [{"user": f"u{i}", "field": "favourite food", "value": f} for i, f in enumerate(FOODS)]
    return [
        *("--traces", write_jsonl(tmp_path / "traces.jsonl", traces)),
        *("--profiles", write_jsonl(tmp_path / "profiles.jsonl", facts)),
    ]


@pytest.fixture
def engine(monkeypatch):
    """Puts a scripted engine and judge behind the persona run."""
    scripted = ScriptedEngine()
    monkeypatch.setattr(
        "skill_runner.runs.folder.load_model", lambda spec, cache, **_: Backbone(scripted, cache)
    )
    for module in ("run", "score"):
        monkeypatch.setattr(
            f"skill_runner.persona.{module}.load_judge", lambda *_, **__: LastWordJudge()
        )
    return scripted


@pytest.fixture
def run(tmp_path, own_data):
    """Runs the persona command on the six users, into tmp_path/out."""
    start = ("run", "persona", "--model", "any", "--out", tmp_path / "out", *own_data)
    return lambda *more: cli(*start, *more)


@pytest.fixture(scope="session")
def small_model():
    return load_model(f"hf:{SMALL_MODEL}", dtype="float32", device="cpu")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """Saves a model of any architecture with random weights, and a real tokenizer."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    def save(architecture="llama", template=True, **more):
        folder = tmp_path_factory.mktemp(architecture)
        tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
        tokenizer.chat_template = tokenizer.chat_template if template else None
        tokenizer.save_pretrained(folder)
        sizes = {
            "vocab_size": len(tokenizer),
            "hidden_size": 32,
            "intermediate_size": 64,
            "num_hidden_layers": 2,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "max_position_embeddings": 2048,
            "initializer_range": 0.3,
            "bos_token_id": 1,
            "eos_token_id": 2,
        }
        torch.manual_seed(0)
        config = AutoConfig.for_model(architecture, **sizes | more)
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def tiny_spec(tiny_folder):
    return f"hf:{tiny_folder()}"


@pytest.fixture(scope="session")
def tiny_model(tiny_spec):
    return load_model(tiny_spec, dtype="float32", device="cpu")
