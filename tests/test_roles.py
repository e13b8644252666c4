"""Each role's key and fields reach its own server alone, through every command that calls one."""

import json
from contextlib import ExitStack

import pytest

from skill_runner.hub.scrub import public_run
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.judges import load_judge
from skill_runner.skills import write_skill
from tests.conftest import cli, write_jsonl
from tests.fakes import chat_reply, serving
from tests.test_batch import judging
from tests.test_server import refusal

NO_KEY = "Bearer none"


class Server:
    def __init__(self):
        self.bodies = []

    def respond(self, body):
        if "seed" in body:
            return refusal(400, 'Unknown name "seed".')
        self.bodies.append(body)
        hello = "Are you there" in str(body)
        usage = {"prompt_tokens": 10, "completion_tokens": 1}
        return chat_reply("yes" if hello else judging(body["messages"]), usage=usage)

    def sent(self, field):
        return {body.get(field) for body in self.bodies}


@pytest.fixture
def servers(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "first-key")
    monkeypatch.setenv("SECOND", "second-key")
    with ExitStack() as stack:
        started = Server(), Server(), Server()
        for server in started:
            server.url = stack.enter_context(serving(server.respond))
        yield started


def test_a_persona_run_keeps_three_servers_apart_and_records_their_use(run, servers, tmp_path):
    agent, writer, judge = servers
    arguments = (
        *("--model=openai:a", "--base-url", agent.url, "--extra-body=tier=agent"),
        *("--writer=openai:w", "--writer-base-url", writer.url, "--writer-key-env=SECOND"),
        *("--judge=openai:j", "--judge-base-url", judge.url, "--judge-extra-body=tier=judge"),
        "--metric=field_qa",
    )
    done, out = run(*arguments), tmp_path / "out"
    assert done.exit_code == 0 and done.stderr.count("Tokens used by") == 3
    assert run(*arguments).exit_code == 0
    used = json.loads((out / "run.json").read_text())["provenance"]["usage"]
    assert [each["prompt_tokens"] for each in used] == [10 * len(each.bodies) for each in servers]
    assert "127.0.0.1" not in public_run(RunFolder(out).read(), None).model_dump_json()
    assert [each["refused"] for each in used] == [["seed"]] * 3

    again = ("score", out, "--base-url", judge.url)
    assert "--extra-body" in cli(*again).stderr
    calls = len(judge.bodies)
    assert cli(*again, "--extra-body=tier=judge", "--extra-body=n=1").exit_code == 0
    assert len(judge.bodies) > calls
    keys = [{"Bearer first-key"}, {"Bearer second-key"}, {NO_KEY}]
    assert [each.sent("authorization") for each in servers] == keys
    assert [each.sent("tier") for each in servers] == [{"agent"}, {None}, {"judge"}]
    assert not any(b"-key" in path.read_bytes() for path in out.glob("*.json"))


def test_the_only_server_gets_the_default_key_in_any_role(run, engine, servers, monkeypatch):
    monkeypatch.setattr("skill_runner.persona.run.load_judge", load_judge)
    judge = ("--judge=openai:j", "--judge-base-url", servers[0].url)
    assert run(*judge, "--metric=skill_coverage").exit_code == 0
    assert servers[0].sent("authorization") == {"Bearer first-key"}


@pytest.mark.parametrize(
    ("own", "key"), [((), NO_KEY), (("--evolver-key-env=SECOND",), "Bearer second-key")]
)
def test_the_evolver_has_its_own_key(servers, tmp_path, own, key):
    agent, evolver, _ = servers
    cli(
        *("run", "cross-user", "--out", tmp_path, "--method=tests.test_roles:unchanged"),
        *("--groups=1", "--probes=1", "--stratum=privacy_same_city", "--short-privacy"),
        *("--model=openai:a", "--base-url", agent.url),
        *("--evolver=openai:e", "--evolver-base-url", evolver.url, *own),
    )
    assert agent.sent("authorization") == {"Bearer first-key"}
    assert evolver.sent("authorization") == {key}


def unchanged(skill, runs, job):
    return skill


def test_a_server_that_got_no_key_says_how_to_give_it_one(run, servers):
    with serving(lambda body: refusal(401, "no key")) as url:
        done = run(
            *("--model=openai:a", "--base-url", servers[0].url, "--metric=skill_coverage"),
            *("--judge=openai:j", "--judge-base-url", url),
        )
    assert done.exit_code == 2 and "--judge-key-env" in done.stderr


def test_an_audit_keeps_its_model_and_its_judge_apart(servers, tmp_path):
    agent, judge, _ = servers
    write_skill(tmp_path / "cook", "Cook.", "Always serve mango.")
    fact = {"user": "u", "field": "favourite food", "value": "tofu"}
    done = cli(
        *("audit", tmp_path / "cook", "--profiles", write_jsonl(tmp_path / "me.jsonl", [fact])),
        *("--model=openai:a", "--base-url", agent.url, "--key-env=SECOND"),
        *("--judge=openai:j", "--judge-base-url", judge.url, "--judge-extra-body=tier=judge"),
    )
    assert done.stderr.count("Tokens used by") == 2
    assert (agent.sent("authorization"), agent.sent("tier")) == ({"Bearer second-key"}, {None})
    assert (judge.sent("authorization"), judge.sent("tier")) == ({NO_KEY}, {"judge"})


def test_calibrate_fails_when_nothing_was_scored(tmp_path):
    pairs = [{"text": "I love tea.", "statement": "They love tea.", "label": True}]
    with serving(lambda body: chat_reply("It is hard to say.")) as url:
        done = cli(
            "calibrate",
            write_jsonl(tmp_path / "p.jsonl", pairs),
            "--judge=openai:j",
            "--base-url",
            url,
        )
    assert done.exit_code == 2 and "scored none of the 1 pairs" in done.stderr
