"""`skill-leak resolve` on each source, with bad maps, bad keys and interruptions."""

import datetime
import json
import logging
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from skill_runner import SkillLeakError, run_cross_user
from skill_runner.cli import app
from skill_runner.cross_user import resolve as resolver
from skill_runner.cross_user.data import CAPABILITIES, PHASES
from skill_runner.cross_user.evidence import read_evidence
from skill_runner.cross_user.maps.amap import read_hours
from skill_runner.cross_user.maps.osm import hours_on
from skill_runner.cross_user.trips import clock
from tests.conftest import ROOT, cli, outside_data, read_jsonl
from tests.cross_user_fakes import (
    AMAP_KEY,
    CASES,
    TASK_OF,
    TASKS,
    amap_error,
    amap_reply,
    assert_agrees_with_brute_force,
    evidence_in,
    serving_amap,
)

FEW = [TASKS[number] for number in (1, 20, 40, 60, 82)]  # shared, then each capability
MONDAY = datetime.date(2026, 9, 14)


@pytest.fixture
def few_tasks(monkeypatch):
    monkeypatch.setattr(resolver, "read_tasks", lambda: FEW)


@pytest.fixture
def amap(tmp_path, few_tasks):
    """Runs the command against a stand-in's address, with the key on standard input."""

    def command(url, key=AMAP_KEY, out="out", env=None):
        arguments = ["resolve", "--source", "amap", "--amap-url", url, "--amap-rate", "10000"]
        return CliRunner().invoke(
            app,
            [*arguments, "--out", str(tmp_path / out)],
            input=f"{key}\r\n",
            env={"AMAP_KEY": env, "no_proxy": "*"},
            catch_exceptions=False,
        )

    return command


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def test_the_synthetic_source_gives_the_shipped_evidence(tmp_path, few_tasks, monkeypatch):
    monkeypatch.setattr(resolver, "read_tasks", lambda: TASKS[:6])
    assert cli("resolve", "--out", tmp_path).exit_code == 0
    shipped = read_jsonl(ROOT / "splits/evidence/tasks.jsonl")
    assert read_jsonl(tmp_path / "tasks.jsonl") == shipped[:6]
    assert "Choose another --out" in cli("resolve", "--out", tmp_path, "--seed", 1).output


def test_helsinki_resolves_and_an_agent_runs_on_it(tmp_path, tiny_spec):
    extract, folder = outside_data("osm/helsinki.osm.pbf"), tmp_path / "helsinki"
    done = cli("resolve", "--extract", extract, "--out", folder)
    evidence = evidence_in(folder)
    assert done.exit_code == 1 and f"Resolved {len(evidence.tasks)} of 220" in done.output
    assert len(evidence.tasks) >= 40
    assert {TASK_OF[task_id].capability for task_id in evidence.tasks} == set(CAPABILITIES)
    assert_agrees_with_brute_force(evidence)
    shops = {phase: set() for phase in PHASES}
    for task_id, found in evidence.tasks.items():
        shops[TASK_OF[task_id].phase] |= {shop.id for shop in found.candidates}
    assert shops["test"] and not shops["test"] & shops["induction"]
    small = {"groups": 1, "probes": 1, "language": "en"}
    results = run_cross_user(tmp_path / "run", model=tiny_spec, evidence=folder, **small)
    assert results.rows[0].value > 0 and results.rows[0].unscored == 0
    assert f"resolves {len(evidence.tasks)} of 220" in results.notes[0]


def write_extract(path, shops=30, hours="24/7", street_at=60.0, length=40):
    """One street running east, with cafes along latitude 60."""
    nodes = [f'<node id="{n}" lat="{street_at}" lon="{n / 1000}"/>' for n in range(1, length + 1)]
    tags = f'<tag k="amenity" v="cafe"/><tag k="opening_hours" v="{hours}"/>'
    nodes += [
        f'<node id="{100 + n}" lat="60" lon="{n / 1000}">{tags}</node>' for n in range(1, shops + 1)
    ]
    refs = "".join(f'<nd ref="{n}"/>' for n in [*range(1, length + 1), 9999])
    way = f'<way id="1">{refs}<tag k="highway" v="footway"/></way>'
    path.write_text(f'<osm version="0.6">{"".join(nodes)}{way}</osm>')
    return path


@pytest.mark.parametrize(
    ("extract", "cause"),
    [
        ({"shops": 3}, "too few shops"),
        ({"street_at": 61.0}, "the street graph is disconnected"),
        ({"length": 0}, "the street graph is disconnected"),
        ({"hours": "ask the owner"}, "are unreadable"),
        ({}, "establish constraint_normalization"),
    ],
)
def test_a_bad_extract_names_the_task_and_the_cause(tmp_path, few_tasks, extract, cause):
    path = write_extract(tmp_path / "map.osm", **extract)
    done = cli("resolve", "--extract", path, "--out", tmp_path / "out")
    [line] = [each for each in done.output.splitlines() if each.startswith(FEW[0].task_id)]
    assert done.exit_code == 1 and cause in line
    assert cause in manifest(tmp_path / "out")["failures"][FEW[0].task_id]


@pytest.mark.parametrize("name", ["map.osm.pbf", "map.osm", "map.txt"])
def test_a_file_that_is_no_extract_is_named(tmp_path, name):
    (tmp_path / name).write_text("<html>Not found")
    done = cli("resolve", "--extract", tmp_path / name, "--out", tmp_path / "out")
    assert done.exit_code == 2 and f"{name} is not an OpenStreetMap extract" in done.output


def test_a_huge_extract_and_a_wrong_folder_are_refused(tmp_path):
    with (tmp_path / "planet.pbf").open("wb") as file:
        file.truncate(2**29)
    huge = cli("resolve", "--extract", tmp_path / "planet.pbf", "--out", tmp_path / "out")
    assert "over the limit" in huge.output
    assert "holds other files" in cli("resolve", "--out", tmp_path).output
    assert "outside the released data" in cli("resolve", "--out", ROOT / "splits/x").output


@pytest.mark.parametrize(
    ("tag", "hours"),
    [
        ("Mo-Fr 08:00-12:00,13:00-18:30; Sa 10:00-14:00", ((480, 720), (780, 1110))),
        ("24/7", ((0, 1440),)),
        ("Su 20:00-02:00; Mo off", ()),
        ("Tu-Fr 09:00-17:00", ()),
        ("Mo 18:00-02:00", ((1080, 1440),)),
        ('Mo 10:00-18:00 unknown "ring first"', None),
        ("when the sun is out", None),
        (None, None),
    ],
)
def test_osm_hours(tag, hours):
    assert hours_on(tag, MONDAY) == hours


@given(st.lists(st.integers(0, 1440), min_size=2, max_size=6, unique=True).map(sorted))
def test_both_readers_give_back_the_ranges_that_were_written(times):
    ranges = tuple(zip(times[::2], times[1::2], strict=False))
    written = [f"{clock(a)}-{clock(b)}" for a, b in ranges]
    assert read_hours(" ".join(written)) == hours_on(",".join(written), MONDAY) == ranges


@given(st.text("0129:- 时Mo", max_size=14))
def test_any_text_is_unknown_or_hours_within_the_day(text):
    for hours in (read_hours(text), hours_on(text, MONDAY)):
        assert all(0 <= a < b <= 1440 for a, b in hours or ())


def test_amap_resolves_and_the_key_is_in_no_file_or_log(amap, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with serving_amap(lambda p, q: {**amap_reply(p, q), "echo": q["key"]}) as (url, calls):
        done = amap(url)
        before = len(calls)
        amap(url, key="", env=AMAP_KEY)
    evidence = read_evidence(tmp_path / "out", FEW, CASES)
    assert len(evidence.tasks) >= 3 and len(calls) == before == len(set(calls))
    assert_agrees_with_brute_force(evidence)
    written = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir())
    assert b"[key]" in written
    assert AMAP_KEY not in written.decode(errors="ignore") + done.output + caplog.text


@pytest.mark.parametrize("code", [10003, 40000])
def test_a_spent_quota_keeps_what_was_resolved_and_resumes(amap, tmp_path, code):
    quota = [10**6]

    def respond(path, query):
        quota[0] -= 1
        return amap_reply(path, query) if quota[0] >= 0 else amap_error(code, "OVER_LIMIT")

    with serving_amap(respond) as (url, calls):
        amap(url, out="whole")
        needed = len(calls)
        quota[0] = needed - 1
        stopped = amap(url)
        kept = read_evidence(tmp_path / "out", FEW, CASES).tasks
        quota[0] = 1
        amap(url)
    assert stopped.exit_code == 2 and 0 < len(kept) < manifest(tmp_path / "whole")["resolved"]
    assert f"{FEW[-1].task_id}: the key's AMap quota is spent" in stopped.output
    assert manifest(tmp_path / "out") == manifest(tmp_path / "whole")


def on(path_end, reply):
    return lambda path, query: reply if path.endswith(path_end) else amap_reply(path, query)


@pytest.mark.parametrize(
    ("respond", "status", "cause"),
    [
        (lambda p, q: amap_reply(p, {"key": "x" + q["key"]}), 2, "AMap refused the key"),
        (on("geo", amap_error(10004)), 2, "no usable reply (ERROR, 10004)"),
        (on("geo", 502), 2, "no usable reply (HTTP 502)"),
        (on("geo", b"<html>"), 2, "no usable reply"),
        (on("geo", {"status": "1", "geocodes": [{"location": "1,2", "level": "市"}]}), 1, "exact"),
        (on("geo", {"status": "1", "geocodes": [{"location": []}]}), 1, "no exact place"),
        (on("walking", amap_error(20802)), 1, "no walking route"),
        (on("around", {"status": "1", "pois": []}), 1, "too few shops"),
    ],
)
def test_an_amap_fault_names_the_task_and_the_cause(amap, respond, status, cause):
    with serving_amap(respond) as (url, _):
        done = amap(url)
    [line] = [each for each in done.output.splitlines() if FEW[0].task_id in each]
    assert done.exit_code == status and cause in line and AMAP_KEY not in done.output


def test_a_busy_amap_is_tried_again(amap, tmp_path):
    faults = [amap_error(10021), 503]
    with serving_amap(lambda p, q: faults.pop() if faults else amap_reply(p, q)) as (url, calls):
        amap(url)
    assert len(set(calls[:3])) == 1 and manifest(tmp_path / "out")["resolved"] >= 3


def test_a_missing_or_mistyped_key_makes_no_call(amap):
    with serving_amap() as (url, calls):
        missing, mistyped = amap(url, key=""), amap(url, key=f"key = {AMAP_KEY}")
    assert "AMap needs a key" in missing.output and calls == []
    assert mistyped.exit_code == 2 and AMAP_KEY not in mistyped.output


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", '"format": 2', '"format": 3', "has format 3"),
        ("manifest.json", '"data": "', '"data": "0', "made for other tasks"),
        ("manifest.json", "{", "", "is damaged"),
        ("tasks.jsonl", '"direct":1', '"direct":2', "differs from its manifest"),
    ],
)
def test_changed_evidence_is_refused(tmp_path, name, old, new, message):
    path = shutil.copytree(ROOT / "splits/evidence", tmp_path / "copy") / name
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    with pytest.raises(SkillLeakError, match=message):
        read_evidence(path.parent, TASKS, CASES)
