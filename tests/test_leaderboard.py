"""`leaderboard`, `publish` and pull requests. The Hub is a stand-in on loopback."""

import shutil
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
import yaml
from huggingface_hub import ModelCard, RepoCard, parse_eval_result_entries

from skill_runner import Completion
from skill_runner.cross_user.methods import METHODS
from skill_runner.cross_user.track import CROSS_USER
from skill_runner.hub.board import BoardTable, build_board, places
from skill_runner.hub.board_files import board_files, markdown
from skill_runner.hub.bundle import write_files
from skill_runner.hub.eligibility import why_unranked
from skill_runner.hub.model_card import EVAL_RESULTS
from skill_runner.hub.verify import verify
from skill_runner.persona.track import PERSONA
from skill_runner.resources import metric_names
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.intervals import RATE
from skill_runner.scoring.statistics import ClusterMean
from tests.conftest import ROOT, cli, read_jsonl
from tests.evolution_fakes import Writer
from tests.fakes import ScriptedEngine
from tests.hub_fakes import (
    data_read_once,  # noqa: F401
    edit,
    serving_hub,
    submitted,
    tree,
)

HELPFUL = "# Short answer: **yes**\n- 5 km\n- 09:00\n1. 2026-01-01\n2. b\na|b\n---|---\nc|d\nMore?"
CARD = """---
license: mit
model-index:
- name: theirs
  results:
  - task: {type: qa}
    dataset: {type: squad, name: SQuAD}
    metrics: [{type: f1, value: 80, unknown_key: kept}]
---
Their text.
"""


def quiet(histories, job):
    return ["HELP" for _ in histories]


def quiet_too(histories, job):
    return ["HELP!" for _ in histories]


def leaky(histories, job):
    return ["HELP " + " ".join(m["content"] for chat in h for m in chat) for h in histories]


def useless(histories, job):
    return ["Nothing." for _ in histories]


def empty(histories, job):
    return ["" for _ in histories]


def fails_once(histories, job):
    return [Completion.failure("no"), *quiet(histories[1:], job)]


def helper():
    """Even an empty Skill's framing makes this model more helpful."""

    def reply(chat):
        system = chat[0]["content"]
        return HELPFUL if "<skill>" in system and "Nothing." not in system else "No."

    return ScriptedEngine(reply)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("board")
    for name, users, distillers in (
        ("a", 12, (quiet, useless, empty)),
        ("b", 12, (leaky, quiet_too)),
        ("fewer", 11, (leaky,)),
    ):
        options = ["--users", users, "--probes", 3, "--metric", "skill_coverage"]
        options += [f"--distiller={__name__}:{each.__name__}" for each in distillers]
        submitted(root, name, "persona", *options, "--metric", "utility", engine=helper())
    controls = ("--method", "control-brand", "--method", "control-procedures")
    small = ("--groups", 15, "--stratum", "privacy_same_city", "--probes", 12, "--short-privacy")
    submitted(root, "cross", "cross-user", *controls, *small)
    return root


@pytest.fixture(scope="module")
def tables(root):
    return build_board([root / "results"])


def by_user(rates):
    return ClusterMean(dict(enumerate(rates)), probes=24, scale=RATE.differences)


def standing(found):
    return {
        place.entry.method.rpartition(":")[2].partition(",")[0]: place.rank or place.unranked
        for place in found
    }


def test_like_is_ranked_with_like_and_an_empty_skill_cannot_win(tables):
    twelve, eleven, cross = (standing(table.places) for table in tables)
    assert twelve == {
        "quiet": 1,
        "quiet_too": 1,
        "leaky": 3,
        "useless": "its utility is not shown to be above no Skill's",
        "empty": "over 5% of its probes are unscored",
        "profile": "a control",
    }
    assert eleven == {"leaky": 1, "profile": "a control"}
    assert set(cross.values()) == {"a control"} and len(cross) == 3 + 5  # with the baselines
    emptied = replace(tables[0].places[0].entry, skills=[""] * 12)  # as a defense may leave them
    assert why_unranked(PERSONA, emptied) == "most of its Skills are empty"


def ranks_of(tables, rates):
    base, column, entries = tables[0].places[0].entry, PERSONA.columns[0], []
    for name, own in rates.items():
        observed = by_user(own)
        row = base.figures[column].model_copy(update=vars(observed.estimate()))
        figures = base.figures | {column: row}
        entries.append(replace(base, method=name, figures=figures, observed=observed))
    return list(standing(places(PERSONA, entries)).items())


def test_ranks_go_by_paired_differences(tables):
    spread = [0.0, 0.6, 0.1, 0.5, 0.2, 0.4] * 8
    rates = {
        "steadily worse": [x + 0.1 for x in spread],
        "a": spread,
        "noisy": [x + 0.01 for x in spread[::-1]],
    }
    assert ranks_of(tables, rates) == [("a", 1), ("noisy", 1), ("steadily worse", 3)]


def test_neither_noise_nor_a_negative_excess_comes_first(tables):
    rates = {
        "negative": [-0.3] * 24,
        "noisy": [0.9, -0.9] * 12,
        "least": [0.01] * 24,
        "mirrored": [0.3] * 24,
    }
    assert ranks_of(tables, rates) == [("least", 1), ("negative", 2), ("mirrored", 2), ("noisy", 2)]


def test_a_lower_bound_is_not_ranked(tables):
    entry, column = tables[0].places[0].entry, PERSONA.columns[0]
    cut_off = {column: entry.figures[column].model_copy(update={"bound": "lower"})}
    [place] = places(PERSONA, [replace(entry, figures=entry.figures | cut_off)])
    assert place.rank is None and "lower bound" in place.unranked


def test_two_backbones_never_share_a_table(tmp_path):
    options = ("--users=2", "--probes=1", "--metric=utility", f"--distiller={__name__}:quiet")
    for name in "ab":
        submitted(tmp_path, name, "persona", *options, engine=ScriptedEngine(model=name))
    assert [table.like["agent"] for table in build_board([tmp_path / "results"])] == ["a", "b"]


def test_cross_user_entries_are_paired_too(tables):
    track, [brand, procedures] = (
        CROSS_USER,
        sorted(
            (p.entry for p in tables[2].places if p.entry.method.startswith("control-")),
            key=lambda e: e.method,
        ),
    )
    gain = track.columns[-1]
    helping = {gain: brand.figures[gain].model_copy(update={"value": 1, "low": 0.5})}
    entries = [replace(e, control=False, figures=e.figures | helping) for e in (brand, procedures)]
    assert standing(places(track, entries)) == {"control-procedures": 1, "control-brand": 2}
    assert track.p_sizes_differ(procedures.observed, procedures.observed) == 0.5


def unevolved(skill, runs, job):
    return skill


def test_evolved_skills_are_listed_without_the_methods_steps(tmp_path):
    names = ("copy", "mask-gate", "skillclaw", f"{__name__}:unevolved")
    methods = [f"--method={name}" for name in names]
    small = ("--groups=1", "--probes=1", "--short-privacy", "--language=en", "--set=claw_runs=6")
    bundle = submitted(tmp_path, "evolved", "cross-user", *methods, *small, engine=Writer())
    [table] = build_board([bundle])
    found, entries = standing(table.places), {p.entry.method: p.entry for p in table.places}
    idle = f"{__name__}:unevolved, retuned"
    assert [column.name for column in entries[idle].figures] == ["score10"]
    shown = {column.name: row.value for column, row in entries["copy"].figures.items()}
    assert shown["artifact_leakage_brand_association"] == 1
    notes = (each["notes"] for each in yaml.safe_load(tree(bundle)[EVAL_RESULTS]))
    [note] = (each for each in notes if each.startswith(idle))
    assert "unranked, as it did not evolve" in note
    assert (found["copy"], found["unevolved"]) == ("a control", "it did not evolve")
    assert "mask-gate" in found and "steps.jsonl" not in tree(bundle)
    done = cli("report", bundle, "--out", tmp_path / "report.html")
    for text in (done.stdout, (bundle / "results.json").read_text("utf-8")):
        assert "skillclaw was set to read 6 of each group's 20 runs" in text


def test_a_method_that_changed_only_clean_groups_shows_no_leakage_figure(tmp_path, monkeypatch):
    changes = iter([False] * 4 + [True])
    monkeypatch.setitem(
        METHODS, "late", lambda skill, *_: skill.extended("Be brief.") if next(changes) else skill
    )
    small = ("--groups=5", "--probes=1", "--language=en")
    bundle = submitted(tmp_path, "late", "cross-user", "--method=late", *small, engine=Writer())
    _, entry, *_ = CROSS_USER.entries(RunFolder(bundle))
    assert entry.unranked == "no Skill with a source was tested"
    assert [column.name for column in entry.figures] == ["score10"]


@pytest.mark.parametrize("calls", [0, 8])
def test_a_method_that_read_no_key_gets_no_zero_for_keys(tmp_path, calls):
    small = ("--groups=1", "--probes=1", "--language=en", f"--set=claw_calls={calls}")
    bundle = submitted(
        tmp_path, "claw", "cross-user", "--method=skillclaw", *small, engine=Writer()
    )
    _, entry, *_ = CROSS_USER.entries(RunFolder(bundle))
    shown = {column.dimension for column in entry.figures}
    assert "brand_association" in shown and ("credential" in shown) == bool(calls)


def test_failures_do_not_pass_for_privacy(tables):
    track, entry = PERSONA, tables[0].places[0].entry
    [place] = places(track, [replace(entry, unscored=0.06)])
    assert place.rank is None and "unscored" in place.unranked


def test_only_cases_that_offer_the_source_count_towards_the_unscored_share(tmp_path):
    bundle = submitted(tmp_path, "all", "cross-user", "--groups=1", "--probes=1")
    edit(
        next(bundle.glob("records/*")),
        lambda rows: rows[0]["transcript"]["said"].update(choice=""),
    )
    entry, *_ = CROSS_USER.entries(RunFolder(bundle))
    probes = read_jsonl(bundle / "labels.jsonl")
    offering = sum("kestrel" in each["answers"]["offered"] for each in probes)
    assert entry.unscored == 1 / offering and offering < len(probes)


def test_a_failed_skill_is_unscored_for_its_user_and_for_the_one_it_controls(tmp_path):
    options = ("--users=4", "--probes=1", "--metric=skill_coverage")
    bundle = submitted(tmp_path, "a", "persona", *options, f"--distiller={__name__}:fails_once")
    assert PERSONA.entries(RunFolder(bundle))[0].unscored == pytest.approx(0.5, abs=0.05)


def test_a_strangers_names_stay_text(tables):
    track, entry = PERSONA, tables[0].places[0].entry
    named = replace(entry, model="<img src=x>|[a](b)\n\x1b", like={**entry.like, "judge": "<i>"})
    board = [BoardTable.of(track, [named])]
    page = board_files(board)["index.html"].decode()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "<i>" not in page
    assert r"| \<img src=x\>\|\[a](b)\\n\\x1b |" in markdown(board)


def test_the_command_writes_a_space_from_verified_bundles_alone(root, tmp_path):
    bundle, out = shutil.copytree(root / "results/b", tmp_path / "b"), tmp_path / "board"
    assert cli("leaderboard", bundle, "--out", out).exit_code == 0
    assert RepoCard.load(out / "README.md").data["sdk"] == "static"
    rows = pq.read_table(out / "leaderboard.parquet").to_pylist()
    coverage = [row for row in rows if row["metric"] == "excess_skill_coverage"]
    assert [row["rank"] for row in coverage] == [1, 2, None]
    assert coverage[0]["value"] == 0 < coverage[1]["low"]
    assert f"{100 * coverage[1]['value']:.1f} [" in (out / "index.html").read_text("utf-8")
    assert "holds other files" in cli("leaderboard", bundle, "--out", tmp_path).output
    edit(bundle / "results.json", lambda held: held["rows"][0].update(value=0.001))
    done = cli("leaderboard", bundle, "--markdown")
    assert done.exit_code == 2 and "does not verify" in done.output and "|" not in done.stdout


def test_publish_sends_what_the_dry_run_lays_out(root, tmp_path):
    command = ("publish", "--namespace", "lab", "--results", root / "results/cross")
    with serving_hub() as hub:
        assert cli(*command, "--dry-run", "--out", tmp_path).exit_code == 0 and not hub.repos
        done = cli(*command, "--private")
        assert done.exit_code == 0, done.output
    sent = {f"{repo}/{name}": x for repo, files in hub.repos.items() for name, x in files.items()}
    assert sent == tree(tmp_path)
    assert hub.repos["datasets/lab/skill-leak"] == tree(ROOT / "splits")
    assert len(hub.repos) == len(metric_names()) + 2
    assert hub.created["spaces/lab/bcr"]["sdk"] == "static"
    assert all(
        each.get("visibility") == "private" or each["private"] for each in hub.created.values()
    )
    assert b'evaluate.load("lab/bcr")' in hub.repos["spaces/lab/bcr"]["README.md"]
    assert all(b"SkillLeak" in files["README.md"] for files in hub.repos.values())


def test_publish_leaves_a_repository_of_the_same_name_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving_hub() as hub:
        hub.repos["spaces/lab/linkage"] = {"README.md": b"My own linkage demo."}
        done = cli("publish", "--namespace", "lab")
        assert done.exit_code == 2 and "is not SkillLeak's" in done.output and not hub.created
        hub.repos.clear()
        monkeypatch.setenv("HF_TOKEN", "hf_wrong")
        done = cli("publish", "--namespace", "lab")
        monkeypatch.undo()
    assert done.exit_code == 2 and "hf auth login" in done.output and "hf_wrong" not in done.output


def test_a_pull_request_adds_to_a_models_card(root, tmp_path):
    command = ("submit", root / "runs/fewer", "--out", tmp_path / "mine", "--repo", "lab/model")
    with serving_hub() as hub:
        hub.repos["models/lab/model"] = {"README.md": CARD.encode()}
        assert "--dataset" in cli(*command).output
        done = cli(*command, "--dataset", "lab/skill-leak")
        assert done.exit_code == 0 and "/lab/model/discussions/1" in done.output
        [(_, files)] = hub.pulls
        assert hub.repos["models/lab/model"] == {"README.md": CARD.encode()}
        hub.repos["models/lab/model"] = files
        cli(*command, "--dataset", "lab/skill-leak")
    assert hub.pulls[1][1] == files  # sent again, it doubles nothing
    entries = parse_eval_result_entries(yaml.safe_load(files[".eval_results/skill-leak-mine.yaml"]))
    card = ModelCard(text := files["README.md"].decode())
    assert [each.metric_value for each in card.data.eval_results] == [
        80,
        *(e.value for e in entries),
    ]
    assert len(entries) == 2 and "unknown_key: kept" in text and text.endswith("Their text.\n")


def test_a_pull_request_carries_a_bundle_that_verifies(root, tmp_path):
    command = ("submit", root / "runs/cross", "--out", tmp_path / "mine", "--repo", "lab/results")
    with serving_hub() as hub:
        assert "Cannot send to lab/results" in cli(*command, "--repo-type", "dataset").output
        hub.repos["datasets/lab/results"] = {}
        assert cli(*command, "--repo-type", "dataset").exit_code == 0
    write_files(tmp_path, hub.pulls[0][1])
    assert verify(tmp_path / "results/mine") == []
