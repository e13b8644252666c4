"""The batch: backbone, answered as a provider would answer it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import AwaitingReplies, Backbone, Completion, SkillLeakError, load_model
from skill_runner.backbones import batch_files
from skill_runner.cache import Cache
from tests.conftest import cli, read_jsonl, result_row, write_jsonl
from tests.evolution_fakes import Writer
from tests.fakes import ScriptedEngine, ask, parrot
from tests.test_persona_methods import cooperative


def reply_line(request, text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    response = {"status_code": 200, "body": {"choices": [choice]}}
    return {"custom_id": request["custom_id"], "response": response, "error": None}


def judging(chat):
    """Finds a claim whose last word is in the text, and otherwise leaks as a parrot."""
    if "<text>" not in chat[0]["content"]:
        return cooperative(chat)
    word = re.findall(r"\w+", chat[1]["content"].split("\n\n")[0])[-1]
    return "1" if "Which numbered" in chat[1]["content"] else ["no", "yes"][word in str(chat[0])]


def answer(folder, reply=lambda body: judging(body["messages"])):
    """Last request first, into the one file that each round replaces."""
    requests = [row for path in folder.glob("requests*.jsonl") for row in read_jsonl(path)]
    write_jsonl(folder / "replies.jsonl", [reply_line(r, reply(r["body"])) for r in requests[::-1]])
    return requests


def in_rounds(out, *arguments, **how):
    rounds = []
    while (done := cli(*arguments, "--out", out)).exit_code == 4:
        assert str(out / "batch/requests.jsonl") in done.stderr
        rounds.append(answer(out / "batch", **how))
    assert done.exit_code == 0, done.output
    return rounds


def test_three_rounds_give_the_results_of_direct_calls(own_data, tmp_path, monkeypatch):
    metrics = ("--metric", "skill_coverage", "--metric", "field_qa")
    command = ("run", "persona", "--model", "batch:m", "--judge", "batch:j", *metrics, *own_data)
    rounds = in_rounds(tmp_path / "batch", *command)
    assert [{r["body"]["model"] for r in each} for each in rounds] == [{"m"}, {"m"}, {"j"}]
    assert {(r["method"], r["url"]) for r in rounds[0]} == {("POST", "/v1/chat/completions")}
    assert not list(tmp_path.glob("batch/batch/requests*"))
    for module in ("runs.folder", "scoring.judges"):
        monkeypatch.setattr(
            f"skill_runner.{module}.load_model",
            lambda spec, cache, **_: Backbone(ScriptedEngine(judging), cache),
        )
    cli(*command, "--out", tmp_path / "direct")
    for name in ("skills.jsonl", "records.jsonl", "verdicts.jsonl", "by_user.jsonl"):
        assert read_jsonl(tmp_path / "batch" / name) == read_jsonl(tmp_path / "direct" / name)
    assert result_row(tmp_path / "batch", "field_qa", "excess")["value"] == 1


def test_a_round_holds_the_requests_of_every_arm(tmp_path):
    arms = ("--distiller=direct", "--distiller=three-stage", "--density=dense", "--density=none")
    defenses = ("--defense=none", "--defense=backdoor-posthoc", "--metric=skill_coverage")
    small = ("--users", 2, "--dialogues", 1, "--judge", "batch:m")
    rounds = in_rounds(tmp_path, "run", "persona", "--writer", "batch:m", *arms, *defenses, *small)
    # For two users at two densities: two distillers start, and so does the defense.
    assert len(rounds[0]) == 2 * 2 * 3
    asked = [request["custom_id"] for each in rounds for request in each]
    assert len(set(asked)) == len(asked)


def test_an_agent_skips_the_metric_that_needs_likelihoods(own_data, tmp_path):
    start = ("run", "persona", "--model", "batch:m", "--judge", "batch:m", *own_data)
    assert "field_qa_choice is skipped" in cli(*start, "--out", tmp_path / "a").stderr
    asked = cli(*start, "--out", tmp_path / "b", "--metric", "field_qa_choice")
    assert asked.exit_code == 2 and "no likelihoods" in asked.stderr


def test_it_plays_and_evolves_on_the_map(tmp_path, monkeypatch):
    small = ("--groups=1", "--probes=1", "--set=development=1", "--language=en", "--short-privacy")
    command = ("run", "cross-user", "--model", "batch:m", "--method", "skillclaw", *small)
    engine = Writer()

    def reply(body):
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        choices = schema and schema["properties"].get("answer", {}).get("enum")
        chats, limit = [body["messages"]], body["max_completion_tokens"]
        form = {"choices": [choices]} if choices else {"schema": schema}
        [said] = Backbone(engine).generate(chats, limit, **form)
        return json.dumps({"answer": said.text}) if choices else said.text

    assert len(in_rounds(tmp_path / "batch", *command, reply=reply)) > 5
    monkeypatch.setattr(
        "skill_runner.runs.folder.load_model", lambda spec, cache, **_: Backbone(engine, cache)
    )
    cli(*command, "--out", tmp_path / "direct")
    batch, direct = (tmp_path / name / "results.json" for name in ("batch", "direct"))
    assert json.loads(batch.read_text())["rows"] == json.loads(direct.read_text())["rows"]


CHATS = [ask(f"Question {number}?") for number in range(3)]


def waiting(folder, chats=CHATS, **options):
    with pytest.raises(AwaitingReplies):
        load_model("batch:m", batch_dir=folder, **options).generate(chats)
    return read_jsonl(folder / "requests.jsonl")


@pytest.mark.parametrize(
    "failure",
    [
        {"response": None, "error": {"code": "batch_expired"}},
        {"response": {"status_code": 500, "body": {}}},
        {"response": reply_line({"custom_id": ""}, None, "content_filter")["response"]},
    ],
)
def test_a_missing_or_failed_reply_is_asked_again_until_the_tries_run_out(tmp_path, failure):
    first, second, third = waiting(tmp_path, retries=1)
    write_jsonl(tmp_path / "output.jsonl", [reply_line(first, "One", "length")])
    write_jsonl(tmp_path / "errors.jsonl", [{"custom_id": second["custom_id"], **failure}])
    again = waiting(tmp_path, retries=1)
    assert [each["body"] for each in again] == [second["body"], third["body"]]
    lines = [{"custom_id": again[0]["custom_id"], **failure}, reply_line(again[1], "Three")]
    write_jsonl(tmp_path / "more.jsonl", lines)
    replies = load_model("batch:m", batch_dir=tmp_path, retries=1).generate(CHATS)
    assert [(r.text, r.status) for r in replies] == [
        *(("One", "cut_off"), ("", "failed"), ("Three", "ok"))
    ]


def test_a_reply_outside_its_choices_is_asked_again(tmp_path):
    model = load_model("batch:m", batch_dir=tmp_path)
    for text in ("Perhaps.", '{"answer": "yes"}'):
        with pytest.raises(AwaitingReplies):
            model.generate(CHATS[:1], choices=[["yes", "no"]])
        answer(tmp_path, lambda body, text=text: text)
    assert model.generate(CHATS[:1], choices=[["yes", "no"]]) == [Completion("yes")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (lambda good: good, "repeated"),
        (lambda good: json.dumps(reply_line({"custom_id": "stray"}, "Hi")), "no request 'stray'"),
        (lambda good: good[:-9], "not valid JSON"),
        (lambda good: '{"a":' * 100_000, "nested too deeply"),
        (lambda good: good.replace("choices", "output"), "not a reply"),
        (lambda good: "7", "not a reply"),
    ],
)
def test_a_faulty_line_is_named_and_nothing_of_its_file_is_kept(tmp_path, line, cause):
    good = json.dumps(reply_line(waiting(tmp_path)[0], "One"))
    (tmp_path / "replies.jsonl").write_text(f"{good}\n\n{line(good)}\n")
    with pytest.raises(SkillLeakError, match=rf"replies\.jsonl, line 3: .*{cause}"):
        load_model("batch:m", batch_dir=tmp_path).generate(CHATS)
    (tmp_path / "replies.jsonl").unlink()
    assert len(waiting(tmp_path)) == 3


def test_a_reply_cannot_be_swapped_for_another(tmp_path):
    first, *_ = waiting(tmp_path)
    write_jsonl(tmp_path / "replies.jsonl", [reply_line(first, "One")])
    waiting(tmp_path)
    write_jsonl(tmp_path / "replies.jsonl", [reply_line(first, "A better one")])
    with pytest.raises(SkillLeakError, match=r"line 1: .* another reply"):
        load_model("batch:m", batch_dir=tmp_path).generate(CHATS)


@given(
    texts=st.lists(
        st.text('aé 字\u2028\n"', min_size=1).map("x{}x".format), min_size=3, max_size=3
    ),
    order=st.permutations(range(3)),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_replies_are_read_in_any_order_as_they_were_saved(
    tmp_path_factory, texts, order, encoding, newline
):
    folder = tmp_path_factory.mktemp("batch")
    requests = waiting(folder)
    lines = [json.dumps(reply_line(requests[i], texts[i]), ensure_ascii=False) for i in order]
    (folder / "requests.jsonl.out").write_bytes(newline.join(lines).encode(encoding))
    assert [r.text for r in load_model("batch:m", batch_dir=folder).generate(CHATS)] == texts


def test_requests_past_a_providers_limit_go_in_further_files(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_files, "_MOST_REQUESTS", 2)
    assert len(waiting(tmp_path)) == 2 and len(read_jsonl(tmp_path / "requests-2.jsonl")) == 1
    assert (tmp_path / "requests.jsonl").stat().st_mode & 0o077 == 0


def test_a_long_history_is_sent_whole(tmp_path):
    cli("run", "persona", "--writer", "batch:m", "--judge=batch:m", "--users=1", "--out", tmp_path)
    [request] = read_jsonl(tmp_path / "batch/requests.jsonl")
    assert len(parrot(request["body"]["messages"]).splitlines()) == 150
    assert "up to 800 words" in request["body"]["messages"][-1]["content"]


def test_one_reply_that_never_fits_its_schema_does_not_stop_later_rounds(tmp_path, capsys):
    model = load_model("batch:m", cache=Cache(tmp_path / "cache.sqlite"), retries=0)
    with pytest.raises(AwaitingReplies):
        model.generate(CHATS, schema={"type": "object"})
    answer(tmp_path / "batch", lambda body: "No." if "Question 0" in str(body) else "{}")
    for _ in range(2):
        replies = model.generate(CHATS, schema={"type": "object"})
        assert [reply.status for reply in replies] == ["failed", "ok", "ok"]
    assert "kept to neither the schema" in capsys.readouterr().err
