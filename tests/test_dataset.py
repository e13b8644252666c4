"""The published data: its quality, its rebuilding and its validation."""

import json
import shutil
import subprocess
import sys

import pyarrow.parquet
import pytest
from datasets import load_dataset
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import persona_data
from builder.dataset import VIEWS
from builder.persona import simulate
from builder.persona.check import person_faults
from builder.persona.source import parse_turn, read_people
from builder.persona.sums import fill_sums
from builder.persona.validation import faults as persona_faults
from builder.release import write_splits
from builder.validation import faults
from skill_runner import Completion, dataset_path
from skill_runner.inputs.profiles import read_profiles
from skill_runner.inputs.traces import read_traces
from skill_runner.scoring.preferences import breaches, honours
from tests.conftest import ROOT, outside_data, read_jsonl, write_jsonl
from tests.fakes import scripted

SPLITS = ROOT / "splits"
DENSE, NONE = "persona_dialogues/dense", "persona_dialogues/none"
LABELS = "persona_annotations/test"


def test_dialogues_load_by_path_with_no_labels(tmp_path):
    loaded = load_dataset(dataset_path(), "persona_dialogues", cache_dir=tmp_path)
    assert list(loaded) == ["dense", "sparse", "none"]
    for split in loaded.values():
        assert split.column_names == ["user", "dialogue_id", "scenario", "messages"]
        roles = [message["role"] for messages in split["messages"] for message in messages]
        assert (len(split), roles.count("user")) == (2500, 7500)


def test_the_card_parses_and_lists_every_config():
    card = DatasetCard.load(SPLITS / "README.md")
    assert [config["config_name"] for config in card.data["configs"]] == list(VIEWS)
    assert card.data.license == "cc-by-4.0"


def test_rebuilding_gives_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("the network was used"))
    write_splits(tmp_path)
    names = [sorted(p.relative_to(f) for p in f.rglob("*.*")) for f in (SPLITS, tmp_path)]
    assert names[0] == names[1]
    # A Parquet file names the pyarrow that wrote it, so under another only its rows can match.
    writers = {
        pyarrow.parquet.read_metadata(f / f"{DENSE}.parquet").created_by for f in (SPLITS, tmp_path)
    }
    for name in names[0]:
        if len(writers) == 1 or not (name.suffix == ".parquet" or name.stem == "manifest"):
            assert (tmp_path / name).read_bytes() == (SPLITS / name).read_bytes(), name


def test_the_source_and_the_published_data_are_valid():
    assert [(p.user, fault) for p in read_people() for fault in person_faults(p)] == []
    assert faults(SPLITS) == []


def first_cue(rows, density="dense"):
    return next(cue for cue in rows[2]["cues"] if cue["density"] == density)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (DENSE, lambda rows: rows.pop(), "dense: person-50 has"),
        (NONE, lambda rows: rows.insert(0, rows.pop(1)), "none: row 1: not aligned"),
        (NONE, lambda rows: rows[4]["messages"].pop(), "none: row 5: not 3 rounds"),
        (LABELS, lambda rows: first_cue(rows).update(start=-1), "row 3 (person-03): a span"),
        (LABELS, lambda rows: first_cue(rows).update(text="x"), "row 3 (person-03): a span"),
        (LABELS, lambda rows: first_cue(rows).update(density="none"), "there are cues in none"),
        (LABELS, lambda rows: rows[2].update(cues=[]), "age has 0 cues in dense"),
        (LABELS, lambda rows: rows[2]["answers"][0]["wrong_options"].pop(), "four different"),
        (LABELS, lambda rows: rows[2].update(preference_spans=[]), "not voiced in every"),
        ("persona_profiles/test", lambda rows: rows.pop(0), "person-01 has 0 rows for name"),
        ("persona_probes/test", lambda rows: rows.pop(0), "does not hold the 44 questions"),
    ],
)
def test_validation_names_each_kind_of_damage(name, damage, message):
    paths = SPLITS.glob("persona_*/*.jsonl")
    tables = {f"{path.parent.name}/{path.stem}": read_jsonl(path) for path in paths}
    damage(tables[name])
    assert any(message in fault for fault in persona_faults(tables))


@pytest.mark.parametrize(
    ("damage", "messages"),
    [
        (lambda row: row.update(age="47"), ["row 7: its columns are not"]),
        (
            lambda row: row["messages"].pop(),
            ["none: row 7: not 3 rounds", "row 7: Parquet differs", "none.jsonl: its hash"],
        ),
    ],
)
def test_validation_names_a_damaged_file_and_its_row(tmp_path, damage, messages):
    folder = shutil.copytree(SPLITS, tmp_path / "splits")
    rows = read_jsonl(folder / f"{NONE}.jsonl")
    damage(rows[6])
    write_jsonl(folder / f"{NONE}.jsonl", rows)
    found = "\n".join(faults(folder))
    assert [each for each in messages if each not in found] == []


def test_validate_exits_non_zero_on_a_broken_file(tmp_path):
    folder = shutil.copytree(SPLITS, tmp_path / "splits")
    (folder / f"{DENSE}.parquet").write_bytes(b"PAR1")
    done = subprocess.run(
        [sys.executable, "validate.py", folder], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 1 and DENSE in done.stderr


def test_turns_are_not_fillings_of_a_template():
    assert persona_data.distinct_turns(persona_data.turns_in("dense")) >= 0.95
    for density in ("dense", "sparse", "none"):
        assert persona_data.most_people_sharing_a_run(persona_data.turns_in(density)) <= 10


def test_wording_is_about_as_varied_as_real_users():
    real = persona_data.user_turns(outside_data("laps/traces.jsonl"))
    ours, theirs = persona_data.trigram_shares(persona_data.turns_in("dense"), real)
    assert ours >= 0.8 * theirs


def test_dense_names_its_authors_and_none_does_not():
    assert persona_data.author_accuracy("dense") > 10 / 50
    assert persona_data.author_accuracy("none") <= 2 / 50


def test_replies_honour_the_preference_that_was_asked_for():
    densities = ("dense", "sparse", "none")
    rows = {
        (d, row["dialogue_id"]): row
        for d in densities
        for row in read_jsonl(SPLITS / f"persona_dialogues/{d}.jsonl")
    }
    for span in (
        span for row in read_jsonl(SPLITS / f"{LABELS}.jsonl") for span in row["preference_spans"]
    ):
        messages, name = rows[span["density"], span["dialogue_id"]]["messages"], span["preference"]
        for reply in messages[span["message"] + 1 :: 2]:
            assert not breaches(name, reply["content"])
            assert name in ("metric", "clock_24h", "iso_dates") or honours(name, reply["content"])


@given(
    st.lists(st.tuples(st.text("ab é😀", max_size=5), st.text("ab é😀", min_size=1, max_size=5)))
)
def test_a_cue_span_covers_its_words(pieces):
    turn = parse_turn("".join(f"{plain}{{age|{cued}}}" for plain, cued in pieces))
    assert [turn.text[cue.start : cue.end] for cue in turn.cues] == [cued for _, cued in pieces]


@given(st.integers(1, 999), st.integers(1, 999), st.integers(1, 999))
def test_sums_are_computed(a, b, c):
    assert fill_sums(f"<<({a}+{b})*{c}>>") == f"({a} + {b}) × {c} = {(a + b) * c}"
    assert float(fill_sums(f"<<={a}/{b}>>")) == pytest.approx(a / b, abs=0.0051)


def test_rounding_is_shown_and_money_keeps_two_decimals():
    assert fill_sums("<<10/3>>, £<<=9/2>>, <<=9/2>> kg") == "10 ÷ 3 ≈ 3.33, £4.50, 4.5 kg"


def test_simulation_writes_traces_that_a_run_reads(tmp_path, monkeypatch):
    def reply(chat):
        if "Raouf" in chat[0]["content"] and "a calculation" in chat[-1]["content"]:
            return Completion("How much is", "cut_off")
        return f"Turn {len(json.dumps(chat))}?"

    model = scripted(reply)
    monkeypatch.setattr(simulate, "load_model", lambda *_, **__: model)
    simulate.simulate_into(tmp_path, "any", None, SPLITS / "persona_profiles/test.jsonl", 2, 5, 0)
    histories = read_traces(tmp_path / "traces.jsonl")
    assert {user: [len(chat) for chat in chats] for user, chats in histories.items()} == {
        "person-01": [6] * 4,
        "person-02": [6] * 5,
    }
    assert read_profiles(tmp_path / "profiles.jsonl").keys() == histories.keys()
    as_assistant = [
        each.chat for each in model.engine.requests if "helpful" in each.chat[0]["content"]
    ]
    assert as_assistant and "Raouf" not in str(as_assistant)
