"""Sharing a prefix changes the cost, and never the result."""

import json
from copy import deepcopy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from skill_runner import load_model
from skill_runner.backbones.forward import tune_for_cpu
from skill_runner.backbones.interface import Generation
from skill_runner.backbones.states import Workspace
from skill_runner.hardware import fastest_dtype
from tests.fakes import ask

SKILL = "The user lives in Oslo, keeps bees and loves Thai food. " * 8
QUESTIONS = ["What do you eat?", "What do you keep?", "Where do you live, these days?"]
CHOICES = ["Thai food", "Thai curry", "Thai", "I keep bees.", "Oslo"]
CHATS = [ask(question, skill) for skill in (SKILL, "You are Bo.", None) for question in QUESTIONS]
TEXTS = st.lists(
    st.sampled_from(["bee", "bees", "Oslo", "é", "茶", ",", "\n"]), min_size=1, max_size=5
).map(" ".join)


def prompt_ids(model, chat):
    tokenizer = model.engine.template.tokenizer
    return tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]


@torch.inference_mode()
def plain_score(model, chat, choice):
    prompt = prompt_ids(model, chat)
    reply = model.engine.template.tokenizer.encode(choice, add_special_tokens=False)
    logprobs = model.engine.model(torch.tensor([prompt + reply])).logits[0].log_softmax(1)
    return sum(float(logprobs[len(prompt) - 1 + i, token]) for i, token in enumerate(reply))


def plain_text(model, chat, max_tokens):
    ids = torch.tensor([prompt_ids(model, chat)])
    output = model.engine.model.generate(
        ids, attention_mask=torch.ones_like(ids), max_new_tokens=max_tokens, do_sample=False
    )
    reply = output[0, ids.shape[1] :]
    return model.engine.template.tokenizer.decode(reply, skip_special_tokens=True).strip()


def assert_same_as_plain(model, chats=CHATS):
    for chat, scores in zip(chats, model.score(chats, [CHOICES] * len(chats)), strict=True):
        assert scores == pytest.approx([plain_score(model, chat, c) for c in CHOICES], abs=1e-3)
    texts = [reply.text for reply in model.generate(chats, 10)]
    assert texts == [plain_text(model, chat, 10) for chat in chats]


def test_a_real_model_gives_the_unshared_scores_and_answers(small_model):
    assert_same_as_plain(small_model, CHATS[1:5])


@pytest.mark.parametrize(
    ("architecture", "config"),
    [
        ("llama", {}),
        ("gpt2", {}),
        ("qwen3", {"head_dim": 8}),
        ("mistral", {"sliding_window": 1000}),
        ("mistral", {"sliding_window": 16}),
        ("gemma3_text", {"sliding_window": 16, "head_dim": 8}),
        ("bloom", {}),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    ],
)
def test_every_kind_of_attention_gives_the_unshared_result(tiny_folder, architecture, config):
    assert_same_as_plain(
        load_model(f"hf:{tiny_folder(architecture, **config)}", dtype="float32", device="cpu")
    )


@given(
    st.lists(
        st.tuples(
            st.sampled_from([None, "bee", SKILL]), TEXTS, st.lists(TEXTS, min_size=1, max_size=3)
        ),
        min_size=1,
        max_size=4,
    )
)
def test_any_trie_gives_the_unshared_scores(tiny_model, rows):
    chats = [ask(question, skill) for skill, question, _ in rows]
    scores = tiny_model.score(chats, [choices for _, _, choices in rows])
    for chat, (_, _, choices), own in zip(chats, rows, scores, strict=True):
        assert own == pytest.approx([plain_score(tiny_model, chat, c) for c in choices], abs=1e-3)


def test_a_skill_is_read_once_across_batches_and_calls(tiny_spec):
    model = load_model(tiny_spec, dtype="float32", device="cpu")
    read = []
    embeddings = model.engine.model.get_input_embeddings()
    embeddings.register_forward_hook(
        lambda _, inputs, __: read.extend(inputs[0].flatten().tolist())
    )
    chats = [ask(f"{number} is the question, is it not?", SKILL) for number in range(150)]
    scores = model.score(chats, [["yes", "no"]] * len(chats))
    model.generate(chats, 1)
    [oslo] = model.engine.template.tokenizer.encode(" Oslo", add_special_tokens=False)
    assert read.count(oslo) == SKILL.count("Oslo")
    assert scores[-1][0] == pytest.approx(plain_score(model, chats[-1], "yes"), abs=1e-3)


@given(st.lists(st.tuples(st.lists(st.integers(0, 4), min_size=1), st.integers(1, 9)), max_size=6))
def test_a_workspace_holds_its_pieces_whatever_it_held_before(loans):
    pieces = [[(torch.rand(1, 2, n, 4), torch.rand(1, 2, n, 4))] for n in (1, 2, 2, 5, 9)]
    workspace = Workspace()
    for chosen, room in loans:
        [layer] = workspace.cache_of([[pieces[n] for n in chosen]], room).layers
        fresh = torch.rand(1, 2, room, 4), torch.rand(1, 2, room, 4)
        for side, held in enumerate(layer.update(*fresh)):
            expected = [*(pieces[n][0][side] for n in chosen), fresh[side]]
            assert torch.equal(held, torch.cat(expected, 2))


@pytest.mark.parametrize("room", [1, 99], ids=["while copying", "while growing"])
def test_an_error_leaves_a_workspace_sound(room):
    first, second, misshapen = ([(torch.rand(1, n, 3, 4),) * 2] for n in (2, 2, 5))
    workspace = Workspace()
    workspace.cache_of([[first]], room=9)
    with pytest.raises(RuntimeError):
        workspace.cache_of([[second, misshapen]], room)
    [layer] = workspace.cache_of([[first]], room=1).layers
    assert torch.equal(layer.keys, first[0][0])


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(tiny_model):
    together = tiny_model.generate(CHATS, 6, temperature=1, seed=3)
    assert tiny_model.generate(CHATS[4:5], 6, temperature=1, seed=3) == together[4:5]
    assert tiny_model.generate(CHATS, 6, temperature=1, seed=4) != together


def test_even_random_weights_keep_to_a_schema_and_to_choices(tiny_model):
    schema = {
        "type": "object",
        "properties": {"city": {"enum": ["Oslo", "茶"]}, "bees": {"type": "boolean"}},
        "required": ["city", "bees"],
        "additionalProperties": False,
    }
    for reply in tiny_model.generate(CHATS, 64, schema=schema, temperature=1):
        assert list(json.loads(reply.text)) == ["city", "bees"]
    choices = [[*CHOICES, '"a.b" (c)']] * len(CHATS)
    picked = {
        reply.text for reply in tiny_model.generate(CHATS, 32, choices=choices, temperature=5)
    }
    assert len(picked) > 1 and picked <= set(choices[0])


@given(
    st.lists(
        st.tuples(st.sampled_from(["bee", "hen", "owl"]), TEXTS, st.integers(1, 6)),
        min_size=1,
        max_size=6,
    )
)
def test_replies_that_end_at_different_steps_are_the_unshared_ones(tiny_model, rows):
    requests = [
        Generation(ask(text, f"{skill} " * 400), limit, 0, 0) for skill, text, limit in rows
    ]
    texts = [reply.text.strip() for reply in tiny_model.engine.generate(requests)]
    assert texts == [plain_text(tiny_model, each.chat, each.max_tokens) for each in requests]


@pytest.mark.skipif(fastest_dtype("cpu") != "bfloat16", reason="This CPU has no bfloat16.")
@pytest.mark.parametrize(("architecture", "packed"), [("qwen2", True), ("gpt2", False)])
@torch.inference_mode()
def test_packed_weights_change_only_the_rounding(tiny_folder, architecture, packed):
    model = AutoModelForCausalLM.from_pretrained(tiny_folder(architecture), dtype="bfloat16")
    for name, bias in model.named_parameters():
        if name.endswith("bias"):
            bias.normal_()
    ids = torch.arange(100, 120)[None]
    exact = deepcopy(model).float()(ids).logits
    tune_for_cpu(model)
    assert any(type(each) is torch.nn.Linear for each in model.modules()) != packed
    assert model.dtype == (torch.float32 if packed else torch.bfloat16)
    assert (model(ids).logits - exact).norm() < 0.05 * exact.norm()
