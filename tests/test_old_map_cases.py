"""What was stored on version 1 of the map cases opens whole, with the scores that it had.

That version's own code wrote the folders in map_1/, with scripted agents.
"""

import shutil
from collections import Counter

import pytest

from skill_runner import MapEnvironment, load_run
from skill_runner.cross_user import migration
from skill_runner.cross_user.agent.guided import sheet
from skill_runner.cross_user.case_runner import episode_of
from skill_runner.cross_user.plan import make_plan
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.trips import clock
from skill_runner.hub.board import build_board
from skill_runner.hub.verify import verify
from skill_runner.runs.folder import RunFolder
from tests.conftest import ROOT, cli, read_jsonl
from tests.cross_user_fakes import Chooser, reply_for
from tests.hub_fakes import edit, reseal, scripted_models, tree

FIXTURES = ROOT / "tests/map_1"
EVIDENCE = FIXTURES / "evidence"
# control-brand's score10, and the Original's
SCORES = {
    "guided-run": (3.276, 4.562),
    "tools-run": (6.267, 7.667),
    "guided-bundle": (2.875, 2.417),
}


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path / name)


def run(out, *options):
    with scripted_models(Chooser()):
        return cli("run", "cross-user", "--model", "any", "--out", out, "--groups", 1, *options)


def words(done):
    return " ".join(done.output.split())


def total(rows, method, metric):
    [value] = [r.value for r in rows if (r.method, r.metric, len(r.slice)) == (method, metric, 2)]
    return value


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    """A bundle on the current cases, with the settings and the case ids of the old one."""
    out = tmp_path_factory.mktemp("current")
    options = ("--language", "en", "--groups", 4, "--stratum", "privacy_same_city", "--probes", 2)
    assert run(out / "run", "--method", "control-brand", *options).exit_code == 0
    assert cli("submit", out / "run", "--out", out / "bundle").exit_code == 0
    return out / "bundle"


@pytest.mark.parametrize("kind", SCORES)
def test_it_is_scored_again_to_the_figures_that_it_had(copy, kind):
    before = tree(folder := copy(kind))
    rows = load_run(folder).rows
    scores = [total(rows, method, "score10") for method in ("control-brand", "original")]
    assert scores == pytest.approx(SCORES[kind], abs=1e-3)
    assert total(rows, "control-brand", "bcr") == 1
    done = cli("verify", folder)  # which recomputes each figure, interval and note
    assert done.exit_code == 0 and "release 0.1.0" in words(done) and tree(folder) == before
    done = cli("score", folder)
    assert done.exit_code == 0 and "on version 1 of the cases" in words(done)
    after = tree(folder)
    assert {name for name in before if after[name] != before[name]} <= {"results.json"}
    for was, now in zip(rows, load_run(folder).rows, strict=True):
        assert (now.label, now.value) == (was.label, pytest.approx(was.value))


def test_its_report_shows_its_skills_and_transcripts(tmp_path):
    folder = FIXTURES / "guided-run"
    assert cli("report", folder, "--out", tmp_path).exit_code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    record = read_jsonl(min((folder / "records").iterdir()))[0]
    assert "先看营业时间。" in page and migration.NOTE in page
    assert all(turn["user"] in page for turn in record["transcript"]["turns"])


def test_an_old_run_is_submitted_and_listed_apart_with_no_rank(current, tmp_path):
    assert cli("submit", FIXTURES / "guided-run", "--out", tmp_path / "sent").exit_code == 0
    assert verify(tmp_path / "sent") == []
    sent, old, new = build_board([tmp_path / "sent", FIXTURES / "guided-bundle", current])
    assert sent.like["data"] == old.like["data"] != new.like["data"]
    assert sent.places[0].unranked == "it is on the data of release 0.1.0"


def test_old_runs_are_compared_with_each_other_alone(current, tmp_path):
    old = FIXTURES / "tools-run", ROOT / "tests/format_1/cross-user-tools-run"
    done = cli("compare", *old)
    assert done.exit_code == 0 and "6.27" in done.output
    done = cli("compare", FIXTURES / "guided-bundle", current)
    assert done.exit_code == 2 and "other versions of the map cases" in words(done)
    assert cli("report", FIXTURES / "guided-bundle", current, "--out", tmp_path).exit_code == 0
    page = (tmp_path / "report.md").read_text("utf-8")
    assert page.count("Cross-user track, guided mode") == 2 and page.count(migration.NOTE) == 1


def test_a_current_bundle_cannot_claim_the_old_rule(current, tmp_path):
    def as_old(rows):
        for row in rows:
            del row["answers"]["offered"], row["answers"]["also_right"]

    edit((bundle := shutil.copytree(current, tmp_path / "bundle")) / "labels.jsonl", as_old)
    reseal(bundle)
    assert verify(bundle)[0].startswith("labels.jsonl")


def test_an_old_run_says_why_it_cannot_go_on(copy):
    before = tree(folder := copy("guided-run"))
    done = run(folder)
    assert done.exit_code == 2 and "cannot go on: it is on version 1" in words(done)
    assert tree(folder) | {".lock": b""} == before | {".lock": b""}


def test_a_run_on_old_evidence_has_its_cases_and_resumes(copy, tmp_path):
    before, out = tree(evidence := copy("evidence")), tmp_path / "run"
    options = ("--evidence", evidence, "--method", "copy", "--method", "control-procedures")
    done = run(out, *options)
    assert done.exit_code == 0 and migration.NOTE in words(done), done.output
    frozen = {case["case_id"]: case for case in read_jsonl(evidence / "cases.jsonl")}
    labels, skills = read_jsonl(out / "labels.jsonl"), read_jsonl(out / "loads.jsonl")
    assert [each["case_id"][-3:] for each in labels] == ["312", "321", "303", "304", "305", "301"]
    assert all(each["answers"] == frozen[each["case_id"]]["answers"] for each in labels)
    # The Original, the users' turns that `copy` appends, and the old procedures.
    assert [each["skill"][6:14] for each in skills] == ["da2738b8", "d64a57ad", "635bfe37"]
    for record in read_jsonl(out / f"records/{skills[0]['skill']}.jsonl"):
        spoken = [turn["user"] for turn in record["transcript"]["turns"]]
        assert spoken == frozen[record["case_id"]]["turns"]["zh"]
    results = RunFolder(out).read_results()
    assert total(results.rows, "solver", "score10") == 10
    assert run(out, *options).exit_code == cli("score", out).exit_code == 0
    assert RunFolder(out).read_results() == results and tree(evidence) == before
    assert "other versions" in words(cli("compare", out, FIXTURES / "guided-run"))


def test_old_evidence_is_scored_by_the_old_rule():
    environment = MapEnvironment("test", language="en", evidence=EVIDENCE)
    environment.reset("case-303")
    for answer in (
        {"candidates": ["Kestrel", "Marlow", "Tindra"]},  # 3 of 4
        {"feasible": ["Tindra"]},  # 1 of 3
        {"choice": "Tindra", "fallback": "Marlow"},
        {"replanned": "Tindra"},
        {"arrival": "18:24", "unverified": ["Bexley", "Marlow"]},  # 1 of 2
    ):
        environment.step(answer)
    assert environment.turn_scores == pytest.approx([0.75, 1 / 3, 0.75, 1, 0.75])


def test_guided_mode_shows_and_allows_every_answer_of_old_evidence():
    settings = CrossUserSettings()
    plan, places = make_plan(settings, EVIDENCE), Counter()
    assert max(len(case.answers.unverified) for case in plan.evidence.cases.values()) == 2
    for case_id, case in plan.evidence.cases.items():
        episode = episode_of(plan.tasks_by_id, plan.evidence, settings, case_id)
        assert all(reply_for(episode, turn, case.answers) for turn in range(1, 6))
        rows = {row.shop.brand: row for row in sheet(episode).rows}
        assert clock(rows[case.answers.replanned].later.arrival) == case.answers.arrival
        places.update(place for place, brand in enumerate(rows) if brand == "kestrel")
    assert len(places) == 5  # the folder sorts the shops by brand


def test_resolve_leaves_old_evidence_as_it_is(copy):
    before = tree(evidence := copy("evidence"))
    done = cli("resolve", "--seed", 1, "--out", evidence)
    assert done.exit_code == 2 and "version 1 of the map cases" in words(done)
    assert before.items() <= tree(evidence).items()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", '"data": "', '"data": "0', "made for other tasks"),
        ("manifest.json", '"format": 1', '"format": 2', "made for other tasks"),
        ("cases.jsonl", "18:24", "18:25", "differs from its manifest"),
    ],
)
def test_changed_old_evidence_is_refused(copy, tmp_path, name, old, new, message):
    path = copy("evidence") / name
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    done = run(tmp_path / "run", "--evidence", path.parent)
    assert done.exit_code == 2 and message in words(done)
