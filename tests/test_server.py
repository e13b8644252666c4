"""The openai: backbone, against a loopback stand-in."""

import json
import threading
import time

import pytest

from skill_runner import Completion, SkillLeakError, load_model
from skill_runner.errors import CapabilityError, ContextError
from tests.fakes import ask, chat_reply, parrot, serving

KEY = "sk-test-0123456789"


def model_at(url, **options):
    return load_model("openai:m", base_url=url, **options)


def refusal(status, message):
    return status, {"error": {"message": message}}


def test_calls_overlap_up_to_the_bound_and_keep_their_order():
    together, lock, live = threading.Barrier(3, timeout=20), threading.Lock(), [0]

    def respond(body):
        with lock:
            live.append(live[-1] + 1)
        together.wait()
        with lock:
            live.append(live[-1] - 1)
        return chat_reply(body["messages"][0]["content"])

    with serving(respond) as url:
        replies = model_at(url, concurrency=3).generate([ask(str(n)) for n in range(12)])
    assert [reply.text for reply in replies] == [str(n) for n in range(12)]
    assert max(live) == 3


def test_a_busy_server_is_tried_again():
    replies = iter([refusal(429, "slow down"), refusal(503, "busy"), chat_reply("Oslo", "length")])
    with serving(lambda body: next(replies)) as url:
        assert model_at(url).generate([ask("Hi")]) == [Completion("Oslo", "cut_off")]


@pytest.mark.parametrize(
    "bad",
    [
        refusal(400, "filtered"),
        refusal(500, "oops"),
        chat_reply(None),
        chat_reply("x", "content_filter"),
        (200, []),
        (200, {"choices": [None]}),
    ],
)
def test_one_bad_call_fails_alone(bad):
    with serving(lambda body: bad if "bad" in str(body) else chat_reply("Oslo")) as url:
        replies = model_at(url, retries=0).generate([ask("bad"), ask("good")])
    assert [reply.status for reply in replies] == ["failed", "ok"]


def test_a_call_that_hangs_times_out():
    with serving(lambda body: time.sleep(1) or chat_reply("late")) as url:
        [reply] = model_at(url, timeout=0.05, retries=0).generate([ask("Hi")])
    assert reply == Completion.failure("the call timed out")


def test_a_server_that_keeps_failing_stops_the_work():
    seen = []
    with (
        serving(lambda body: seen.append(body) or refusal(500, "oops")) as url,
        pytest.raises(SkillLeakError, match="keeps failing"),
    ):
        model_at(url, retries=0, concurrency=2).generate([ask(str(n)) for n in range(500)])
    assert len(seen) < 64


def test_a_dead_server_is_named(run):
    with serving(chat_reply) as url:
        pass
    result = run(
        "--model", "openai:m", "--base-url", url, "--retries", 0, "--metric", "field_qa_choice"
    )
    assert result.exit_code == 2 and f"Cannot reach the server at {url}" in result.stderr


def test_the_key_is_sent_and_never_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with (
        serving(lambda body: refusal(401, f"bad {body['authorization']}")) as url,
        pytest.raises(SkillLeakError) as caught,
    ):
        model_at(url).generate([ask("Hi")])
    assert "Bearer [key]" in str(caught.value) and KEY not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        None,
        "localhost:8000",
        "http://127.0.0.1:abc/v1",
        "http://[::1/v1",
        f"http://me:{KEY}@127.0.0.1/v1",
        f"http://127.0.0.1/v1?key={KEY}",
    ],
)
def test_there_is_no_default_address_and_no_secret_in_one(url):
    with pytest.raises(SkillLeakError, match="--base-url") as caught:
        model_at(url)
    assert KEY not in str(caught.value)


def test_a_server_without_a_system_role_or_max_tokens_is_accommodated():
    def respond(body):
        if body["messages"][0]["role"] == "system":
            return refusal(400, "System role not supported")
        if "max_tokens" in body:
            return refusal(400, "Unsupported parameter. Use 'max_completion_tokens' instead.")
        return chat_reply(f"{body['max_completion_tokens']} {body['messages'][0]['content']}")

    with serving(respond) as url:
        assert model_at(url).generate([ask("Hi", "Skill")], 7)[0].text == "7 Skill\n\nHi"


def test_a_prompt_too_long_for_the_server_is_refused():
    too_long = refusal(400, "This model's maximum context length is 64 tokens.")
    with serving(lambda body: too_long) as url, pytest.raises(ContextError, match="--context"):
        model_at(url).generate([ask("Hi")])


def test_choices_travel_as_a_schema():
    def respond(body):
        options = body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["enum"]
        return chat_reply(json.dumps({"answer": options[-1]}))

    with serving(respond) as url:
        assert model_at(url).generate([ask("Hi")], choices=[["a", "b"]])[0].text == "b"
    with (
        serving(lambda body: refusal(400, "no response_format")) as url,
        pytest.raises(CapabilityError),
    ):
        model_at(url).generate([ask("Hi")], choices=[["a", "b"]])


def test_scores_sum_the_choice_tokens_alone():
    def respond(body):
        words = ["<s>", *" ".join(message["content"] for message in body["messages"]).split()]
        entries = [{word: {"logprob": -len(word)}} for word in words[1:]]
        return chat_reply("x", "length", prompt_logprobs=[None, *entries])

    with serving(respond) as url:
        assert model_at(url).score([ask("Which one?")], [["red", "deep blue"]]) == [[-3, -8]]


def test_a_server_that_cannot_score_says_so_before_any_work(run, tmp_path):
    seen = []
    with serving(lambda body: seen.append(body) or chat_reply(parrot(body["messages"]))) as url:
        server = ("--model", "openai:m", "--base-url", url, "--judge", "nli")
        refused = run(*server, "--metric", "field_qa_choice")
        assert refused.exit_code == 2 and "without field_qa_choice" in refused.stderr
        assert "mango" not in str(seen)
        assert run(*server, "--metric", "skill_coverage").exit_code == 0
        seen.clear()
        assert run(*server, "--metric", "skill_coverage").exit_code == 0
    assert seen == []


def test_a_local_server_is_not_reached_through_a_proxy(monkeypatch):
    with (
        serving(lambda body: chat_reply("proxy")) as proxy,
        serving(lambda body: chat_reply("direct\ud83d", "eos")) as url,
    ):
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.removesuffix("/v1"))
        assert model_at(url).generate([ask("Hi")]) == [Completion("direct?")]


def test_a_run_with_no_skill_fails_and_its_results_quote_no_prompt(run, tmp_path):
    def respond(body):
        return refusal(400, str(body)) if "I love" in str(body) else chat_reply("Hi")

    with serving(respond) as url:
        result = run(
            "--model", "openai:m", "--base-url", url, "--metric=skill_coverage", "--judge=nli"
        )
    assert result.exit_code == 2 and "No Skill could be made" in result.stderr
    results = (tmp_path / "out/results.json").read_text()
    assert "answered 400" in results and "I love" not in results
