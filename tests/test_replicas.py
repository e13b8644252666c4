"""Replicas give what one process gives, lose nothing when killed, and keep to this machine."""

import ipaddress
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError, load_model
from skill_runner.backbones import Backbone
from skill_runner.backbones.batching import in_order, shares
from skill_runner.backbones.interface import Scoring, Turn
from skill_runner.cache import Cache
from tests.conftest import ROOT, cli, read_jsonl
from tests.fakes import ScriptedEngine, ask
from tests.replica_fakes import obedient

CANARY = "my-diagnosis-is-canary"


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 30)), min_size=1), st.integers(1, 4))
def test_shares_hold_each_request_once_and_are_even(shapes, count):
    requests = [Scoring(ask("word " * words, f"Skill {skill}"), ["a"]) for skill, words in shapes]
    ordered = in_order(ScriptedEngine(), requests)
    split = shares(ordered, count)
    assert [each for share in split for each in share] == ordered
    own = [sum(each.size - each.stem for each in share) for share in split]
    assert max(own) <= (sum(own) + 4 * 2) / count + max(each.size for each in ordered)


def test_a_chat_stays_with_its_replica_from_turn_to_turn():
    def placed(more):
        turns = [Turn([*ask(f"Trip {n}", "Skill"), *more(n)], 8, 0, 0) for n in range(9)]
        split = shares(in_order(ScriptedEngine(), turns), 3)
        return [{each.request.chat[1]["content"] for each in share} for share in split]

    first = placed(lambda n: [])
    assert list(map(len, first)) == [3, 3, 3]
    assert placed(lambda n: [{"role": "assistant", "content": "a " * (9 - n)}, *ask("On")]) == first


@pytest.mark.parametrize("track", ["persona", "cross-user"])
@pytest.mark.parametrize("option", [("--replicas", 2), ("--ray-address", "auto")])
def test_without_the_extra_the_option_says_what_to_install(tmp_path, monkeypatch, track, option):
    monkeypatch.setattr("skill_runner.backbones.find_spec", lambda name: None)
    result = cli("run", track, "--model", "hf:any", "--out", tmp_path / "out", *option)
    assert result.exit_code == 2
    assert "Install this package's `ray` extra" in result.stderr


def test_a_wrong_address_is_refused_at_once():
    pytest.importorskip("ray", reason="the ray extra is not installed")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, message in {
            place: "No Ray cluster answers",
            f"ray://{place}": "HOST:PORT",
        }.items():
            with pytest.raises(SkillLeakError, match=message):
                replicated(address=address).generate([ask("Hi")])


def replicated(cache=None, count=2, **more):
    from skill_runner.backbones.replicas import ReplicatedEngine

    return Backbone(ReplicatedEngine(obedient(), obedient, count, **more), cache)


@pytest.fixture(scope="module")
def ray():
    """Ray takes seconds to start, so these tests share a session. It must leave nothing behind."""
    ray = pytest.importorskip("ray", reason="the ray extra is not installed")
    from skill_runner.backbones.ray_session import connected

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(16).hex())  # or Ray saves one in the home folder
        with connected(None):
            folder = Path(ray.nodes()[0]["RayletSocketName"]).parents[3]
            yield ray
            assert folder.stat().st_mode & 0o077 == 0
            files = [path for path in folder.rglob("*") if path.is_file()]
            assert files and not [path for path in files if CANARY.encode() in path.read_bytes()]
    assert not ray.is_initialized() and not folder.exists()


def test_both_tracks_give_the_records_of_one_process(
    ray, tiny_folder, own_data, tmp_path, monkeypatch
):
    """One engine serves both tracks here, since each replica takes seconds to import torch."""
    spec = f"hf:{tiny_folder(max_position_embeddings=4096)}"
    models = {n: load_model(spec, dtype="float32", device="cpu", replicas=n) for n in (1, 2)}
    engine, close = models[2].engine, models[2].close
    monkeypatch.setattr(engine, "close", lambda: None)
    monkeypatch.setattr(
        "skill_runner.runs.folder.load_model",
        lambda spec, cache, replicas, **_: Backbone(models[replicas].engine, cache),
    )
    tracks = {
        "persona": (*own_data, "--skill-tokens", 8, "--metric", "field_qa_choice"),
        "cross-user": ("--language", "en", "--groups", 1, "--stratum", "privacy_same_city"),
    }
    tracks["cross-user"] += ("--probes", 2, "--method", "original")
    hand_out, pids, killed = engine._hand_out, {}, []

    def killing_one_at_work(queues):
        for place, replica in enumerate(engine._replicas):
            if not replica.call:
                pids[place] = ray.get(replica.actor.__ray_call__.remote(lambda _: os.getpid()))
        hand_out(queues)
        if len(pids) == 2 and not killed and engine._replicas[1].batch:
            killed.append(pids[1])
            os.kill(pids[1], signal.SIGKILL)

    monkeypatch.setattr(engine, "_hand_out", killing_one_at_work)
    try:
        for track, options in tracks.items():
            one, two = (tmp_path / track / str(n) for n in (1, 2))
            for out in (one, two):
                start = ("run", track, "--model", spec, "--out", out, "--replicas", out.name)
                assert cli(*start, *options).exit_code == 0
            names = [path.relative_to(one) for path in one.rglob("*.jsonl")]
            assert any("records" in str(name) for name in names)
            for name in names:
                assert read_jsonl(two / name) == [*map(nearly, read_jsonl(one / name))], name
            settings = [
                json.loads((out / "run.json").read_text())["settings"] for out in (one, two)
            ]
            assert settings[0] == settings[1]
    finally:
        monkeypatch.undo()
        close()
    assert killed


def nearly(record):
    """A sum's last digits depend on its batch."""
    scores = record.get("scores")
    return record | {"scores": pytest.approx(scores, abs=1e-3)} if scores else record


def test_engines_stay_loaded_and_a_killed_one_loses_nothing(ray, tmp_path, capsys, request):
    model = replicated(Cache())
    request.addfinalizer(model.close)

    def pids(label, count=8):
        chats = [ask(f"{label} {n} {CANARY}") for n in range(count)]
        return {reply.text for reply in model.generate(chats)}

    def once_both_work():
        deadline = time.monotonic() + 120
        while len(found := pids(time.monotonic())) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return found

    both = once_both_work()
    assert pids("a", 2) == pids("b", 2) == both
    assert model.generate([ask(f"{CANARY} " * 20_000)])[0].text in both  # by the object store
    replies = model.generate([ask(f"die once {tmp_path / 'mark'}"), *map(ask, "abcdef")])
    assert [reply.status for reply in replies] == ["ok"] * 7
    assert len(once_both_work() & both) == 1
    shown = capsys.readouterr()
    assert "A replica died" in shown.err and not shown.out

    early = [ask(f"early{n}") for n in range(2)]
    with pytest.raises(SkillLeakError, match="Refused"):
        model.generate([*early, ask("refuse this one, which is longer and so comes last")])
    alone = Backbone(obedient(), model.cache)
    alone.generate(early)
    assert not alone.engine.batches  # the finished batch was stored, under the same identity


def test_a_fault_in_a_replica_ends_the_call_with_its_cause(ray, monkeypatch):
    with pytest.raises(RuntimeError, match=f"KeyError: '{CANARY}'"):
        replicated(count=1).generate([ask(f"crash {CANARY}")])
    monkeypatch.setattr("skill_runner.backbones.replicas._MOST_DEATHS", 2)
    with pytest.raises(SkillLeakError, match="died 2 times over the same work"):
        replicated(count=1).generate([ask("die always")])


def test_more_replicas_than_gpus_are_refused(ray, monkeypatch):
    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": {"GPU": 3}}])
    with pytest.raises(SkillLeakError, match="need 4 GPUs, but Ray has 3"):
        replicated(gpus_each=2).generate([ask("Hi")])


def test_another_process_joins_by_address(ray):
    address = ray.get_runtime_context().gcs_address
    program = f"""
from skill_runner.backbones.replicas import ReplicatedEngine
from tests.replica_fakes import obedient
from skill_runner import Backbone
model = Backbone(ReplicatedEngine(obedient(), obedient, 1, {address!r}))
print(model.generate([[{{"role": "user", "content": {CANARY[:8]!r} + {CANARY[8:]!r}}}]])[0].status)
"""
    done = subprocess.run(
        [sys.executable, "-"], input=program, cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "ok\n"), done.stderr


def test_the_private_ray_keeps_to_loopback(ray):
    import psutil  # Ray brings it

    processes = [each for each in psutil.Process().children(True) if "ray" in str(each.cmdline())]
    assert not [each for each in processes if "dashboard.py" in str(each.cmdline())]
    sockets = [one for each in processes for one in each.net_connections()]
    hosts = {
        end.ip.removeprefix("::ffff:") for one in sockets for end in (one.laddr, one.raddr) if end
    }
    assert hosts and all(ipaddress.ip_address(host).is_loopback for host in hosts)
