"""Stand-ins for what hosted and local servers refuse, ignore and cut, by their documentation."""

import json
from itertools import product

import pytest

from skill_runner import AwaitingReplies, Completion, SkillLeakError, load_model
from skill_runner.backbones import ModelOptions, Role, assign_roles
from skill_runner.backbones.truncation import TruncationCheck
from skill_runner.backbones.usage import metered
from skill_runner.cache import kept_apart
from skill_runner.errors import ContextError
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.verdicts import Claim
from tests.conftest import read_jsonl, write_jsonl
from tests.fakes import ask, chat_reply, serving
from tests.test_server import model_at, refusal

CLAIMS = [Claim("The user drinks tea.", f"Drinks {drink}.") for drink in ("tea", "milk")]


def verdict(body):
    return "no" if "milk" in body["messages"][-1]["content"] else "yes"


def as_json(body):
    return json.dumps({"answer": verdict(body)})


def openai_reasoning(body):
    if "max_tokens" in body:
        return refusal(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if body.get("temperature", 1) != 1:
        return refusal(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    if "top_p" in body:
        return refusal(400, "Unsupported parameter: 'top_p' is not supported with this model.")
    if body["max_completion_tokens"] < 100:
        return chat_reply("", "length")
    strict = body["response_format"]["json_schema"].get("strict")
    return chat_reply(as_json(body) if strict else "It may well be so.")


def claude(body):
    if "temperature" in body and "top_p" in body:
        return refusal(400, "`temperature` and `top_p` cannot both be specified for this model.")
    return chat_reply(verdict(body).title() + ".")  # it ignores response_format


def gemini(body):
    if "seed" in body:
        return 400, [{"error": {"message": 'Invalid JSON payload. Unknown name "seed".'}}]
    return chat_reply(as_json(body))


def in_parts(body):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps not."}]}
    halves = as_json(body)[:5], as_json(body)[5:]
    return chat_reply([thought, *({"type": "text", "text": half} for half in halves)])


def never_strict(body):
    if "strict" in body["response_format"]["json_schema"]:
        return refusal(422, "response_format.json_schema.strict: Extra inputs are not permitted")
    return chat_reply(as_json(body))


def ollama(context):
    """A word is a token. It drops the oldest turns, and then cuts what is left."""

    def respond(body):
        sizes = [len(message["content"].split()) for message in body["messages"]]
        while sum(sizes) > context and len(sizes) > 2:
            del sizes[1]
        return chat_reply(as_json(body), usage={"prompt_tokens": min(sum(sizes), context)})

    return respond


@pytest.mark.parametrize(
    ("dialect", "refused"),
    [
        (openai_reasoning, ["temperature", "top_p"]),
        (claude, ["top_p"]),
        (gemini, ["seed"]),
        (never_strict, ["strict"]),
        (in_parts, []),
        (ollama(4096), []),
    ],
)
def test_each_dialect_gives_verdicts_and_its_refusals_are_said_once(dialect, refused, capsys):
    calls = []
    with serving(lambda body: calls.append(body) or dialect(body)) as url, metered() as accounts:
        judge = load_judge("openai:m", base_url=url, reasoning_tokens=100)
        judge.check()
        calls.clear()
        assert [each.found for each in judge.judge(CLAIMS)] == [True, False]
    assert len(calls) == len(CLAIMS) and accounts[0].refused == refused
    assert capsys.readouterr().err.count(" refuses ") == len(refused)


def test_an_error_that_quotes_the_request_costs_no_field():
    def respond(body):
        return refusal(400, str(body)) if "bad" in str(body) else chat_reply(" ".join(body))

    with serving(respond) as url:
        model = model_at(url)
        assert model.generate([ask("bad")])[0].status == "failed"
        assert "temperature top_p seed" in model.generate([ask("good")])[0].text


def test_a_schema_that_cannot_be_strict_leaves_the_next_one_strict():
    def respond(body):
        layout = body["response_format"]["json_schema"]
        if layout.get("strict") and "additionalProperties" not in layout["schema"]:
            return refusal(400, "Invalid schema for response_format 'reply'.")
        return chat_reply(json.dumps({"answer": "yes" if layout.get("strict") else "no"}))

    with serving(respond) as url:
        model = model_at(url)
        assert model.generate([ask("Hi")], schema={"type": "object"})[0].status == "ok"
        assert model.generate([ask("Hi")], choices=[["yes", "no"]])[0].text == "yes"


@pytest.mark.parametrize(
    "message",
    [{"content": "", "refusal": "Sorry."}, {"content": [{"type": "refusal", "refusal": "Sorry."}]}],
)
def test_a_refusal_is_no_answer(message):
    with serving(lambda body: (200, {"choices": [{"message": message}]})) as url:
        assert model_at(url).generate([ask("Hi")]) == [
            Completion.failure("the model refused: Sorry.")
        ]


@pytest.mark.parametrize(
    "reply", [chat_reply(""), chat_reply(None, "length"), chat_reply("<think>So", "length")]
)
def test_a_preflight_with_an_empty_reply_fails(reply):
    with serving(lambda body: reply) as url, pytest.raises(SkillLeakError, match="--reasoning"):
        model_at(url).engine.check(scoring=False)


@pytest.mark.parametrize(
    ("context", "chat"),
    [
        (2048, ask("word " * 2060)),
        (3001, ask("Hi", "字 " * 9000)),
        (256, ask("word " * 2000)),
        (2048, [*ask("word " * 1500, "A Skill."), *ask("word " * 1500)]),
    ],
)
def test_a_prompt_that_was_cut_in_silence_is_refused(context, chat):
    with serving(ollama(context)) as url, pytest.raises(ContextError, match="without saying so"):
        model_at(url).generate([ask("Hi"), chat])


def test_whole_prompts_pass_however_few_their_tokens_and_cost_one_more_call():
    chats = [ask("-" * 9000 + " word" * length) for length in range(1100, 1110)]
    with serving(ollama(2048)) as url:
        model = model_at(url)
        assert {reply.status for reply in model.generate(chats) + model.generate(chats)} == {"ok"}
    assert model.engine.usage.calls == 2 * len(chats) + 1


def test_one_owners_prompts_do_not_decide_whether_anothers_are_tested():
    check = TruncationCheck(lambda chat: 2000)
    with kept_apart("ann"):
        assert check.find_cut([(ask("word " * 3000), 3000)]) is None
    with kept_apart("bo"):
        assert check.find_cut([(ask("word " * 2500), 2000)]) == 2000


@pytest.mark.parametrize(
    "listed", [{"max_model_len": 500}, {"context_length": 500}, {"meta": {"n_ctx": 500}}]
)
def test_the_server_is_asked_for_its_context(listed):
    with serving(chat_reply, [{"id": "other", "max_model_len": 9}, {"id": "m", **listed}]) as url:
        assert model_at(url).engine.context == 500
        assert model_at(url, context=900).engine.context == 900


def test_an_unknown_context_is_said_once(capsys):
    with serving(chat_reply, [{"id": "m", "meta": {"n_ctx_train": 500}}]) as url:
        model = model_at(url)
        assert model.fits(ask("word " * 10**5), 1) and model.fits(ask("Hi"), 1)
    assert capsys.readouterr().err.count("no limit is assumed") == 1


def test_extra_fields_are_sent_and_decide_the_identity():
    seen, extra = [], {"reasoning_effort": "low", "seed": None, "api_key": "hush"}
    with serving(lambda body: seen.append(body) or chat_reply("Hi")) as url:
        model = model_at(url, extra_body=extra)
        model.generate([ask("Hi")])
        with pytest.raises(SkillLeakError, match="cannot set `messages`"):
            model_at(url, extra_body={"messages": []})
    assert seen[0]["reasoning_effort"] == "low" and not {"seed", "provider"} & seen[0].keys()
    assert model.identity["extra_body"] == {"reasoning_effort": "low", "seed": None}


def test_openrouter_is_asked_not_to_keep_prompts(monkeypatch):
    seen = []
    monkeypatch.setattr(
        "skill_runner.backbones.connection.Connection.complete",
        lambda self, messages, fields: seen.append(fields) or chat_reply("Hi")[1],
    )
    routing = {"provider": {"sort": "price"}}
    model_at("https://openrouter.ai/api/v1", context=999, extra_body=routing).generate([ask("Hi")])
    assert seen[0]["provider"] == {"data_collection": "deny", "sort": "price"}


def test_tokens_are_reported(capsys):
    usage = {"prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 12}
    with serving(lambda body: chat_reply("Hi", usage=usage)) as url, metered():
        model_at(url).generate([ask("One"), ask("Two")])
    assert "Tokens used by m: 14 read and 10 written, in 2 calls." in capsys.readouterr().err


def test_a_batch_goes_without_a_refused_field_and_counts_each_reply_once(tmp_path):
    def attempt():
        model = load_model("batch:m", batch_dir=tmp_path)
        return model.generate([ask("Hi")])[0].text, model.engine.usage

    for _ in range(2):
        with pytest.raises(AwaitingReplies):
            attempt()
        [request] = read_jsonl(tmp_path / "requests.jsonl")
        status, body = claude(request["body"])
        response = {"status_code": status, "body": body | {"usage": {"prompt_tokens": 5}}}
        write_jsonl(tmp_path / "replies.jsonl", [request | {"response": response}])
    text, usage = attempt()
    assert (text, usage.refused, usage.prompt_tokens) == ("Yes.", ["top_p"], 5)
    assert attempt()[1].prompt_tokens == 0


A, B, OPENAI = "https://a.test/v1", "https://a.test/b/v1", "https://api.openai.com/v1"


def variables(base_url, key_env=None, **roles):
    """The key variable of each server. The agent is local unless there is a `base_url`."""
    options = ModelOptions(base_url=base_url, key_env=key_env)
    models = assign_roles(options, "openai:m" if base_url else None, **roles)
    keys = [each.options.key_env for each in models if each]
    return ["OPENAI_API_KEY" if key is None else key for key in keys]


def test_the_default_key_goes_to_the_only_server_or_else_the_main_one():
    assert variables(A, judge=Role("openai:j", A + "/")) == ["OPENAI_API_KEY"] * 2
    assert variables(None, judge=Role("openai:j", B)) == ["OPENAI_API_KEY"]
    assert variables(A, judge=Role("openai:j", B)) == ["OPENAI_API_KEY", ""]
    assert variables(A, judge=Role("openai:j", OPENAI)) == ["", ""]
    assert variables(A, "A_KEY", judge=Role("openai:j", OPENAI)) == ["A_KEY", "OPENAI_API_KEY"]
    named = Role("openai:j", B, key_env="OPENAI_API_KEY")
    assert variables(A, judge=named) == ["", "OPENAI_API_KEY"]


def test_no_key_goes_to_a_second_server_unless_it_was_named_for_it():
    places = list(product([None, A, B, OPENAI], [None, "OPENAI_API_KEY", "OTHER"]))
    for main, writer, judge in product(places, repeat=3):
        roles = {
            name: Role("openai:m", address, key_env=key)
            for name, (address, key) in (("writer", writer), ("judge", judge))
        }
        models = assign_roles(ModelOptions(base_url=main[0], key_env=main[1]), "openai:m", **roles)
        sent = {(m.options.base_url, m.options.key_env) for m in models if m.options.base_url}
        sent = {(address, "OPENAI_API_KEY" if key is None else key) for address, key in sent}
        named = {(address or main[0], key) for address, key in (main, writer, judge)}
        for address, key in sent - named:
            assert not key or all(at == address for at, other in sent if other == key)


def test_what_the_client_reads_from_the_environment_goes_with_the_default_key(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: theirs\nX-Api-Key: theirs")
    monkeypatch.setenv("MINE", "my-own")
    headers = []
    with serving(lambda body: chat_reply("Hi"), headers=headers) as url:
        for key_env in ("", "MINE"):
            model_at(url, key_env=key_env).generate([ask("Hi")])
    assert "theirs" not in str(headers) and "Bearer my-own" in headers[-1]


def test_a_key_given_in_place_of_its_variable_is_not_shown():
    with pytest.raises(SkillLeakError, match="variable's name") as caught:
        model_at(A, key_env="gsk_0123456789")
    assert "0123456789" not in str(caught.value)
