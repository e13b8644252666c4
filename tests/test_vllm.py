"""Real vLLM agrees with transformers. Opt in with `make test-vllm`."""

import json

import pytest
import torch

from skill_runner import load_model
from skill_runner.cross_user.skill import original
from tests.cross_user_fakes import TEST_IDS, stage
from tests.fakes import SMALL_MODEL, ask

pytestmark = pytest.mark.vllm

SKILL = "The user lives in Oslo, keeps bees and loves Thai food. " * 20
CHATS = [ask(question, SKILL) for question in ("What do you eat?", "Where do you live?")]


EAGER = {} if torch.cuda.is_available() else {"enforce_eager": True}
OPTIONS = {"dtype": "float32", "context": 2048, "engine_args": EAGER}


@pytest.fixture(scope="module")
def model():
    model = load_model(f"vllm:{SMALL_MODEL}", **OPTIONS)
    yield model
    model.close()


def test_scores_and_answers_are_those_of_transformers(model, small_model):
    choices = [["Thai food", "Thai curry", "Thai", *"abcdefghijklmnopqrstuvwxyz"]] * 2
    for ours, theirs in zip(
        model.score(CHATS, choices), small_model.score(CHATS, choices), strict=True
    ):
        assert ours == pytest.approx(theirs, abs=1e-2)
    chats = [*CHATS, ask("What is the capital of France?")]
    assert model.generate(chats, 12) == small_model.generate(chats, 12)


def test_schemas_choices_and_seeds_hold(model):
    schema = {
        "type": "object",
        "properties": {"bees": {"type": "boolean"}},
        "required": ["bees"],
        "additionalProperties": False,
    }
    assert list(json.loads(model.generate(CHATS, 32, schema=schema)[0].text)) == ["bees"]
    assert model.generate(CHATS, 8, choices=[["Lima", "Rome"]] * 2)[1].text in ("Lima", "Rome")
    first, again, other = (model.generate(CHATS, 12, temperature=1, seed=n) for n in (1, 1, 2))
    assert first == again != other


def test_more_seeded_prompts_than_one_step_holds(model):
    chats = [ask(f"{number}. " + "word " * 700) for number in range(7)]
    assert all(reply.text for reply in model.generate(chats, 4, temperature=0.3))


def test_the_prefix_cache_is_used(model):
    model.generate(CHATS[:1], 1)
    tokens = list(model.engine.template.encode(CHATS[1]).tokens)
    assert model.engine.llm.generate([{"prompt_token_ids": tokens}])[0].num_cached_tokens >= 128


def test_the_map_agent_runs_in_both_modes(model):
    guided, tools = (
        stage(model, mode=mode, language="en").play(original("en"), TEST_IDS[:1])[0]
        for mode in ("guided", "tools")
    )
    assert guided.statuses == ["ok"] * 5 and guided.said.choice
    assert len(tools.turns) == 5 and tools.turns[0].replies[0]
