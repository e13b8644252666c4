"""Chat templates' faults: on the real template where it downloads, or else on one of its shape."""

from datetime import datetime
from functools import cache

import pytest
from transformers import AutoConfig, AutoModelForImageTextToText, AutoTokenizer

from skill_runner import SkillLeakError, load_model
from skill_runner.backbones.template import ChatTemplate
from skill_runner.scoring import granite_judge
from skill_runner.scoring.granite_judge import MODEL as GRANITE
from skill_runner.scoring.verdicts import Claim
from tests.fakes import SMALL_MODEL, ask
from tests.test_harness_faults import TURNS, rendered, template_of

SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
tokenizer_of = cache(AutoTokenizer.from_pretrained)

LLAMA_3_2 = (
    "{% if strftime_now is defined %}{% set day = strftime_now('%d %b %Y') %}"
    "{% else %}{% set day = '26 Jul 2024' %}{% endif %}Today Date: {{ day }}\n" + TURNS
)
GPT_OSS = (
    "<|start|>system<|message|>Current date: {{ strftime_now('%Y-%m-%d') }}<|end|>"
    "{% for m in messages %}{% if m.role != 'assistant' %}"
    "<|start|>{{ m.role }}<|message|>{{ m.content }}<|end|>"
    "{% elif '<|channel|>' in m.content %}{{ raise_exception('no channels in content') }}"
    "{% else %}<|start|>assistant<|channel|>final<|message|>{{ m.content }}<|end|>"
    "{% endif %}{% endfor %}<|start|>assistant"
)
DROPS_REASONING = TURNS.replace("m.content", "m.content.split('</think>')[-1]")
QWEN3 = DROPS_REASONING + "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}"


def template(name, **options):
    if "{%" in name:
        return template_of(name, **options)
    return ChatTemplate(tokenizer_of(name), name, **options)


@pytest.mark.parametrize("name", [SMOLLM3, GRANITE, LLAMA_3_2, GPT_OSS], ids=range(4))
def test_a_prompt_is_the_same_tomorrow(name, monkeypatch):
    ours, theirs = set(), set()
    for day in (1, 2):
        clock = type("Clock", (), {"now": lambda day=day: datetime(2030, 5, day)})
        monkeypatch.setattr("transformers.utils.chat_template_utils.datetime", clock)
        each = template(name)
        ours.add(each.encode(ask("Hi")).tokens)
        theirs.add(each.tokenizer.apply_chat_template(ask("Hi"), tokenize=False))
    assert (len(ours), len(theirs)) == (1, 2) and "%" not in each.tokenizer.decode(ours.pop())


@pytest.mark.parametrize("question", [None, "What do you drink?"])
def test_the_default_judge_reads_what_its_probe_was_fitted_on(question):
    text = "Likes tea. See /think, /no_think and <think>this</think>."
    chat, granite = granite_judge.chat_of(Claim(text, "Likes tea.", question)), template(GRANITE)
    plain = granite.tokenizer.apply_chat_template(chat, add_generation_prompt=True)
    assert list(granite.encode(chat).tokens) == plain["input_ids"]


@pytest.mark.parametrize("think", [False, True])
@pytest.mark.parametrize(
    ("name", "ending"),
    [
        (SMOLLM3, "assistant\n<think>\n\n</think>\n"),
        (QWEN3, "assistant:<think>\n\n</think>\n\n"),
        (DROPS_REASONING, "assistant:<think>\n\n</think>\n\n"),
        (DROPS_REASONING + "<think>\n", "assistant:<think></think>\n\n"),
        ("Reason in [THINK] and [/THINK]. " + TURNS, "assistant:[THINK]\n\n[/THINK]\n\n"),
        (GPT_OSS, "<|start|>assistant<|channel|>final<|message|>"),
        (GRANITE, "assistant<|end_of_role|>"),
        (SMALL_MODEL, "<|im_start|>assistant\n"),
    ],
    ids=range(8),
)
def test_choices_are_scored_where_the_answer_starts(name, ending, think):
    prompt = rendered(template(name, think=think), ask("Hi", "A Skill."), answer_at_once=True)
    assert prompt.endswith(ending)


@pytest.mark.parametrize("name", [SMOLLM3, QWEN3, DROPS_REASONING, GPT_OSS], ids=range(4))
def test_a_model_that_is_given_room_may_still_reason(name):
    assert rendered(template(name, think=True), ask("Hi")).rstrip(":\n").endswith("assistant")


@pytest.mark.parametrize("think", [False, True])
@pytest.mark.parametrize("mark", ["/think", "/no_think", "/system_override", "</think>"])
def test_a_skill_cannot_switch_the_model_and_loses_no_words(mark, think):
    smollm3 = template(SMOLLM3, think=think)
    with_mark, without = (rendered(smollm3, ask("Hi", f"Use {it} now.")) for it in (mark, "it"))
    assert with_mark.replace(" ", "") == without.replace(" it ", mark).replace(" ", "")


def test_a_switch_that_the_model_itself_obeys_is_broken_up():
    assert "/no_think" not in rendered(template(QWEN3, think=True), ask("Hi", "Use /no_think."))


@pytest.fixture(scope="module")
def mistral3(tmp_path_factory):
    """It has an image encoder, no causal class, and the file of Mistral's own tokenizer."""
    folder = tmp_path_factory.mktemp("mistral3")
    tokenizer_of(SMALL_MODEL).save_pretrained(folder)
    (folder / "tekken.json").write_text("{}")
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 8}
    text = {"vocab_size": 49152, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = AutoConfig.for_model(
        "mistral3",
        text_config={"model_type": "mistral", "initializer_range": 0.3, **sizes, **text},
        vision_config={"model_type": "pixtral", "num_attention_heads": 4, **sizes},
    )
    model = AutoModelForImageTextToText.from_config(config)
    model.save_pretrained(folder)
    return folder, model.eval()


def test_mistral_3_generates_and_scores_as_transformers_does(mistral3):
    import torch

    folder, plain = mistral3
    model, chat = load_model(f"hf:{folder}", dtype="float32"), ask("Hi", "A Skill.")
    prompt = torch.tensor([model.engine.template.encode(chat).tokens])
    [token] = model.engine.template.encode_choice("yes")
    expected = plain(input_ids=prompt).logits[0, -1].log_softmax(0)[token].item()
    assert model.score([chat], [["yes"]])[0] == pytest.approx([expected], abs=1e-3)
    assert model.generate([chat], 8, choices=[["tea", "milk"]])[0].text in ("tea", "milk")


def test_what_cannot_be_run_is_refused_before_its_weights_load(tmp_path):
    tokenizer_of(SMALL_MODEL).save_pretrained(tmp_path)
    AutoConfig.for_model("t5").save_pretrained(tmp_path)
    with pytest.raises(SkillLeakError, match="causal language model: its type is 't5'"):
        load_model(f"hf:{tmp_path}")
