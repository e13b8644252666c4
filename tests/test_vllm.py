"""Real vLLM agrees with transformers. Opt in with `make test-vllm`."""

import json
import shutil

import pytest
import torch

from skill_runner import load_model, run_cross_user
from skill_runner.backbones.reasoning import EMPTY, OUT_OF_TOKENS
from skill_runner.checkpoints import Checkpoint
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
    chats = [ask(f"{number}. " + "word " * 700) for number in range(4)]
    replies = model.generate(chats, 4, temperature=0.3)
    # A reply may be empty, as the model tends to end at once after so many words.
    assert {reply.error for reply in replies} <= {None, EMPTY, OUT_OF_TOKENS}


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


async def write_and_play_by_turns(skill, runs, job):
    for topic in ("walking", "tea"):
        [reply] = await job.generate([ask(f"Give one rule about {topic}.")], 8)
        skill = skill.extended(reply.text)
        await job.rollout(skill, [0])
    return skill


def test_a_run_with_a_second_model_starts_each_once_and_resumes(model, tmp_path, monkeypatch):
    import vllm

    def interrupt(*_):
        raise KeyboardInterrupt

    model.close()
    starts, real = [], vllm.LLM
    monkeypatch.setattr(vllm, "LLM", lambda **given: starts.append(given["model"]) or real(**given))
    second = shutil.copytree(Checkpoint.find(SMALL_MODEL).download(), tmp_path / "second")
    out, models = tmp_path / "out", {"model": f"vllm:{SMALL_MODEL}", "evolver": f"vllm:{second}"}
    small = {"groups": 1, "strata": ["privacy_same_city"], "probes": 1, "short_privacy": True}
    arguments = {"methods": [write_and_play_by_turns], "language": "en", **models, **small}
    with monkeypatch.context() as stopping, pytest.raises(KeyboardInterrupt):
        stopping.setattr("skill_runner.cross_user.run._play_test_cases", interrupt)
        run_cross_user(out, **arguments, **OPTIONS)
    assert len(starts) == len(set(starts)) == 2
    run_cross_user(out, **arguments, **OPTIONS)
    assert starts[2:] == starts[:1]  # the evolver's answers were kept
    assert len(list((out / "records").iterdir())) == 2
    usage = json.loads((out / "run.json").read_text())["provenance"]["usage"]
    assert [each["settings"]["VLLM_WORKER_MULTIPROC_METHOD"] for each in usage] == ["spawn"] * 2
