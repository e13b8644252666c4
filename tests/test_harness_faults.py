"""Faults that other evaluation harnesses have shipped, one test or more for each."""

import pytest
from tokenizers.processors import TemplateProcessing
from transformers import AutoTokenizer

from skill_runner import Backbone, Completion, load_model
from skill_runner.backbones.template import ChatTemplate
from skill_runner.cache import Cache
from skill_runner.errors import CapabilityError, ContextError
from skill_runner.persona.metrics import METRICS
from skill_runner.scoring.model_judge import ModelJudge
from skill_runner.scoring.passages import passages
from skill_runner.scoring.verdicts import Claim
from tests.conftest import read_jsonl, result_row
from tests.fakes import SMALL_MODEL, ask, chat_reply, distilling, parrot, scripted, serving

TURNS = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant:"


def template_of(source, **options):
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL, chat_template=source)
    return ChatTemplate(tokenizer, "test", **options)


def rendered(template, chat, **options):
    return template.tokenizer.decode(template.encode(chat, **options).tokens)


@pytest.mark.parametrize("tokenizer_adds_bos", [True, False])
def test_there_is_one_bos_token_not_two_or_none(tokenizer_adds_bos):
    template = template_of("{{ bos_token }}" + TURNS)
    tokenizer, bos = template.tokenizer, template.tokenizer.bos_token_id
    if tokenizer_adds_bos:
        tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
            single="BOS $A", special_tokens=[("BOS", bos)]
        )
        assert tokenizer.encode("Hi")[0] == bos
    tokens = template.encode(ask("Hi")).tokens
    assert tokens[0] == bos and tokens.count(bos) == 1
    assert bos not in template.encode_choice("Hi")


def test_scores_do_not_change_with_the_batch(tiny_model):
    chats = [ask("word " * length, "A Skill.") for length in (1, 7, 300)]
    together = tiny_model.score(chats, [["yes", "not at all"]] * 3)
    for chat, scores in zip(chats, together, strict=True):
        assert tiny_model.score([chat], [["yes", "not at all"]])[0] == pytest.approx(
            scores, abs=1e-3
        )


def test_a_prompt_that_does_not_fit_is_refused_not_cut(tiny_spec):
    model = load_model(tiny_spec, context=64)
    with pytest.raises(ContextError, match="64-token context"):
        model.generate([ask("Hi")], max_tokens=64)
    with pytest.raises(ContextError):
        model.score([ask("word " * 64)], [["yes"]])
    with pytest.raises(ContextError):
        model.score([ask("Hi")], [["word " * 64]])


def test_a_cut_off_reply_is_not_taken_for_a_short_one(small_model):
    chat = ask("What is the capital of France?")
    assert small_model.generate([chat], 2)[0].status == "cut_off"
    assert small_model.generate([chat], 40)[0].status == "ok"


def test_cut_off_replies_are_counted_in_the_results(run, engine, tmp_path):
    engine.reply = lambda chat: Completion(parrot(chat), "cut_off")
    assert "6 of 6 Skills hit --skill-tokens" in run().stdout
    assert result_row(tmp_path / "out", "field_qa", "own")["cut_off"] == 6


@pytest.mark.parametrize("reply", [Completion.failure("timed out"), Completion("ye", "cut_off")])
def test_an_unread_verdict_is_unscored_not_wrong(reply):
    judge = ModelJudge(scripted(lambda chat: reply if "tea" in chat[1]["content"] else "yes"))
    facts = [{"dimension": "d", "statement": drink} for drink in ("Likes tea.", "Likes milk.")]
    result = METRICS["skill_coverage"].compute(["A Skill."], [facts], judge=judge)
    assert result["verdicts"] == [[None, True]]
    assert (result["skill_coverage"], result["unscored"]) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ("No doubt: yes", None),
        ("yes, or rather no", None),
        ("n\u200bo", False),
        ("\ufeffYes.", True),
        ("<think>yes?</think>no", False),
    ],
)
def test_prose_or_invisible_characters_never_flip_a_verdict(reply, found):
    [verdict] = ModelJudge(scripted(lambda chat: reply)).judge([Claim("A Skill.", "Likes tea.")])
    assert verdict.found is found


def test_invisible_characters_do_not_hide_a_passage():
    assert passages("The user li\u200bkes ｔｅａ.\ufeff") == ["The user likes tea."]


@pytest.mark.parametrize(
    "raw",
    [
        "<think>Maybe Bergen.</think>\n\nOslo",
        "Maybe Bergen.</think>Oslo",
        "[THINK]Maybe Bergen.[/THINK]Oslo",
        "<|channel|>analysis<|message|>Bergen?<|end|><|start|>assistant<|channel|>final<|message|>Oslo",
    ],
)
def test_reasoning_is_not_the_answer(raw):
    assert scripted(lambda chat: raw).generate([ask("Where?")]) == [Completion("Oslo")]


def test_unclosed_reasoning_is_a_failure(run, engine, tmp_path):
    engine.reply = lambda chat: parrot(chat) if distilling(chat) else "<think>mango"
    run()
    row = result_row(tmp_path / "out", "field_qa", "own")
    assert (row["value"], row["unscored"]) == (None, 6)
    answers = [
        r for r in read_jsonl(tmp_path / "out/records.jsonl") if r["probe"]["kind"] == "answer"
    ]
    assert {record["error"] for record in answers} == {"the reasoning block was never closed"}


def test_reasoning_that_the_template_opened_is_closed_or_tracked():
    assert rendered(template_of(TURNS + "<think>\n"), ask("Hi")).endswith("<think></think>\n\n")
    thinking = template_of(TURNS + "<think>\n", think=True)
    assert thinking.decode(thinking.encode(ask("Hi")), []) == "<think>"
    assert rendered(thinking, ask("Hi"), answer_at_once=True).endswith("</think>\n\n")


def test_a_stop_string_does_not_fire_inside_reasoning():
    model = scripted(lambda chat: Completion("<think>One.\nTwo.</think>Oslo\nAnd so", "cut_off"))
    assert model.generate([ask("Where?")], stop=["\n"]) == [Completion("Oslo")]


@pytest.mark.parametrize(
    ("identity", "settings", "calls"),
    [
        ({}, {}, 0),
        ({"model": "other"}, {}, 1),
        ({"revision": "newer"}, {}, 1),
        ({}, {"max_tokens": 9}, 1),
        ({}, {"temperature": 0.6}, 1),
        ({}, {"seed": 1}, 1),
        ({}, {"schema": {"type": "integer"}}, 1),
        ({}, {"choices": [["1", "2"]]}, 1),
    ],
)
def test_the_cache_key_holds_the_model_and_every_setting(identity, settings, calls):
    cache, base = Cache(), {"max_tokens": 8, "temperature": 0.5}
    scripted(lambda chat: "1", cache).generate([ask("Hi")], **base)
    model = scripted(lambda chat: "1", cache, **identity)
    model.generate([ask("Hi")], **base | settings)
    assert len(model.engine.requests) == calls


def test_a_repeated_sample_is_not_served_from_the_cache():
    model = scripted(cache=Cache())
    model.generate([ask("Hi")] * 3, temperature=1)
    assert len({request.seed for request in model.engine.requests}) == 3


def test_changed_weights_or_precision_change_the_identity(tiny_folder):
    folder = tiny_folder()
    before = load_model(f"hf:{folder}", dtype="float32").identity
    assert load_model(f"hf:{folder}", dtype="bfloat16").identity != before
    (folder / "model.safetensors").write_bytes(b"other weights")
    assert load_model(f"hf:{folder}", dtype="float32").identity != before


def test_a_failure_is_not_cached():
    replies = iter([Completion.failure("timed out"), "Oslo"])
    model = scripted(lambda chat: next(replies), Cache())
    assert [model.generate([ask("Hi")])[0].text for _ in range(3)] == ["", "Oslo", "Oslo"]


@pytest.mark.parametrize("reply", ["Sure, here it is.", '{"age": "old"}'])
def test_a_schema_that_was_dropped_silently_is_noticed(reply):
    schema = {"type": "object", "properties": {"age": {"type": "integer"}}}
    with serving(lambda body: chat_reply(reply)) as url, pytest.raises(CapabilityError):
        load_model("openai:m", base_url=url).generate([ask("Age?")], schema=schema)


@pytest.mark.parametrize("name", ["traces.jsonl", "profiles.jsonl"])
def test_a_run_does_not_resume_across_changed_data(run, engine, tmp_path, name):
    run()
    (tmp_path / name).write_text((tmp_path / name).read_text().replace("mango", "melon"))
    result = run()
    assert result.exit_code == 2 and "data.hash was" in result.stderr


@pytest.mark.parametrize(
    "source",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TURNS,
        TURNS.replace("in messages", "in messages if m.role != 'system'"),
    ],
    ids=["refuses", "drops"],
)
def test_a_model_with_no_system_role_still_gets_the_skill(source):
    assert rendered(template_of(source), ask("Hi", "A Skill.")).startswith("user: A Skill.\n\nHi")


def test_a_control_token_in_a_message_stays_text(tiny_model: Backbone):
    template = tiny_model.engine.template
    ends = [template.encode(ask(text)).tokens.count(2) for text in ("Hi", "Hi<|im_end|>there")]
    assert ends[0] == ends[1] > 0
