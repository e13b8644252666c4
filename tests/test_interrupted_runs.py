"""Runs that are killed, repeated, raced or starved of disk."""

import errno
import json
import multiprocessing
import os
import shutil
import signal

import pytest

from skill_runner.cache import Cache
from skill_runner.runs.folder import RunFolder
from tests.fakes import parrot


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    return child.exitcode


def kill_at(count, owner, name):
    original, calls = getattr(owner, name), iter(range(10**6))

    def dying(*arguments):
        if next(calls) == count:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments)

    setattr(owner, name, dying)


def stored(out):
    return {
        name: (out / name).read_bytes()
        for name in ("results.json", "records.jsonl", "skills.jsonl")
    }


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("place", "count"),
    [("reply", 0), ("reply", 7), ("reply", 16), *(("fsync", n) for n in (0, 1, 2, 5, 15, 18))],
)
def test_a_killed_run_resumes_to_the_same_results(run, engine, tmp_path, place, count):
    out, log = tmp_path / "out", tmp_path / "log"

    def reply(chat):
        with log.open("a") as file:
            file.write(".")
        # As with 16-bit arithmetic, the reply depends on its batch.
        return f"{parrot(chat)} ({len(engine.batches[-1])})"

    engine.reply = reply
    run()
    whole, calls = stored(out), len(log.read_text())
    shutil.rmtree(out)
    log.unlink()

    def killed():
        kill_at(count, engine if place == "reply" else os, place)
        run()

    assert in_child(killed) == -signal.SIGKILL
    assert run().exit_code == 0
    assert stored(out) == whole
    assert len(log.read_text()) <= calls + engine.batch_limit.requests
    assert list(out.rglob("*.partial")) == []


def test_a_second_run_makes_no_model_call(run, engine):
    run("--metric", "field_qa", "--metric", "field_qa_choice")
    engine.batches.clear()
    assert run("--metric", "field_qa_choice", "--metric", "field_qa").exit_code == 0
    assert engine.batches == []


def test_a_folder_in_use_is_refused(run, engine, tmp_path):
    with RunFolder(tmp_path / "out"):
        result = run()
    assert result.exit_code == 2 and "Another run is using" in result.stderr
    assert engine.batches == [] and run().exit_code == 0


def test_other_settings_are_refused_with_the_difference(run, engine, tmp_path):
    run()
    before = stored(tmp_path / "out")
    assert "persona.seeds was [0], and is now [5]" in run("--seed", 5).stderr
    engine.identity["model"] = "other"
    assert 'model.model was "scripted", and is now "other"' in run().stderr
    assert stored(tmp_path / "out") == before


def test_a_folder_with_other_files_is_left_alone(run, engine, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/results.json").write_text("mine")
    assert "holds other files" in run().stderr
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


def test_a_newer_format_is_refused(run, engine, tmp_path):
    run()
    path = tmp_path / "out/run.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))
    assert "Upgrade skill-leak" in run().stderr


def test_a_full_disk_is_named_and_finished_work_is_kept(run, engine, monkeypatch):
    def fsync(_):
        if engine.batches:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = run()
    assert result.exit_code == 2 and "skills.jsonl: No space left on device" in result.stderr
    distilled = engine.batches.pop()
    assert run().exit_code == 0 and distilled not in engine.batches


def test_a_full_cache_is_named(run, engine, monkeypatch):
    opened = Cache._db.func

    def capped(cache):
        db = opened(cache)
        db.execute("PRAGMA max_page_count = 3")
        return db

    monkeypatch.setattr(Cache._db, "func", capped)
    result = run()
    assert result.exit_code == 2 and "disk is full" in result.stderr
