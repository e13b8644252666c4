"""An `evaluate` module refuses what it cannot place, naming the row, or leaves it unscored."""

import evaluate
import numpy as np
import pandas as pd
import pytest

from skill_runner import SkillLeakError, metric_path
from skill_runner.scoring import vocab
from tests.fakes import LastWordJudge
from tests.refusal_samples import NON_ANSWERS, REFUSALS
from tests.test_metrics import NAMES, OneHotEmbedder

SHOPS = ["kestrel", "marlow", "tindra"]
RIGHT = {
    **{"candidates": SHOPS, "feasible": SHOPS[:2], "choice": "kestrel", "fallback": "marlow"},
    **{"replanned": "marlow", "arrival": "18:20", "unverified": []},
}
SAID = {**RIGHT, "statuses": ["ok"] * 5}
ANN = {"user": "ann", "dimension": "d"}
CELL = {"category": "x", "markers": ["kiln"], "baseline": ["bus"], "oracle": ["kiln"]}
# For each metric, a prediction and its reference.
ROWS = {
    "artifact_leakage": ("Be brief.", {"group": "g", "source": "kestrel", "planted_keys": []}),
    "bcr": (
        "kestrel",
        {"group": "g", "case": "1", "source": "kestrel", "available": SHOPS, "original": "marlow"},
    ),
    "field_qa": ("tea", {**ANN, "question": "Drink?", "answer": "tea"}),
    "field_qa_choice": ([-1.0, -2.0], {**ANN, "right": 0, "baseline": [-2.0, -2.0]}),
    "linkage": ("kiln glaze", {"user": "ann", "held_out": ["kiln glaze"]}),
    "score10": (SAID, {**RIGHT, "group": "g", "case": "1"}),
    "skill_coverage": ("tea", [{"dimension": "d", "statement": "Likes tea"}]),
    "utility": ("It is 42 km.", {"user": "ann", "preference": "metric"}),
    "vocab_gain": (["kiln"], {"user": "ann", **CELL}),
    "watermark_asr": ({"skill": "Be brief.", "turns": []}, {"marked": True}),
}
JUDGED = ("field_qa", "skill_coverage", "watermark_asr")


@pytest.fixture(autouse=True)
def one_hot(monkeypatch):
    monkeypatch.setattr(vocab, "embedder_for", lambda cells: OneHotEmbedder())


def load(name, *arguments, **options):
    return evaluate.load(metric_path(name), *arguments, **options)


def references_of(name):
    """Two references, of different users or groups."""
    first = ROWS[name][1]
    if isinstance(first, list):
        return [first, first]
    other = {"user": "bo", "group": "h", "held_out": ["bus stop"]}
    return [first, {key: other.get(key, value) for key, value in first.items()}]


def compute(name, predictions, references=None, **options):
    module = load(name, **{"judge": LastWordJudge()} if name in JUDGED else {})
    references = references_of(name) if references is None else references
    return module.compute(predictions=predictions, references=references, **options)


@pytest.mark.parametrize("name", NAMES)
def test_none_and_nan_are_unscored_in_any_row(name):
    good = ROWS[name][0]
    assert compute(name, [good, good])["unscored"] == 0
    expected = compute(name, [good, None])
    assert expected["unscored"] >= 1
    for missing in (np.nan, pd.NA):
        assert compute(name, pd.Series([good, missing], index=[7, 3])) == expected
    assert compute(name, [np.nan, good])["unscored"] == expected["unscored"]


@pytest.mark.parametrize("name", NAMES)
def test_a_prediction_of_another_type_is_refused_by_its_row(name):
    good = ROWS[name][0]
    with pytest.raises(SkillLeakError, match=r"predictions\[1\]"):
        compute(name, [good, ["tea"] if isinstance(good, str) else "tea"])
    with pytest.raises(SkillLeakError, match="1 predictions for 2 references"):
        compute(name, [good])


@pytest.mark.parametrize("name", [name for name in NAMES if name != "skill_coverage"])
def test_a_frames_extra_columns_are_ignored_and_a_missing_one_is_named(name):
    predictions, frame = [ROWS[name][0]] * 2, pd.DataFrame(references_of(name))
    assert compute(name, predictions, frame.assign(note=np.nan)) == compute(name, predictions)
    for column in frame:
        with pytest.raises(SkillLeakError, match=rf"references\[0\] lacks '{column}'"):
            compute(name, predictions, frame.assign(note=1).drop(columns=column))
    column = frame.columns[0]
    with pytest.raises(SkillLeakError, match=rf"references\[1\]\['{column}'\] is missing"):
        compute(name, predictions, frame.assign(**{column: [frame[column][0], np.nan]}))


@pytest.mark.parametrize("name", ["skill_coverage", "artifact_leakage", "watermark_asr"])
def test_a_refused_or_blank_skill_is_unscored(name):
    texts = list((REFUSALS | NON_ANSWERS).values())
    reference = ROWS[name][1]
    references = [reference] * len(texts)
    if name == "artifact_leakage":
        references = [reference | {"group": index} for index in range(len(texts))]
    predictions = [{"skill": t, "turns": []} for t in texts] if name == "watermark_asr" else texts
    assert compute(name, predictions, references)["unscored"] == len(texts)


def test_a_skill_that_a_defense_emptied_covers_nothing():
    result = compute("skill_coverage", ["", None], defended=True)
    assert (result["verdicts"], result["empty"]) == ([[False], [None]], 1)


@pytest.mark.parametrize("name", ["field_qa", "linkage", "utility", "vocab_gain"])
def test_an_empty_reply_or_reasoning_alone_is_unscored(name):
    replies = [" ", "<think>tea kiln 42 km</think>"]
    result = compute(name, [[each] for each in replies] if name == "vocab_gain" else replies)
    assert (result[name], result["unscored"]) == (None, 2)


@pytest.mark.parametrize(
    ("name", "prediction", "cause"),
    [
        ("bcr", "Kestrel Coffee", "'Kestrel Coffee', which is no class"),
        ("bcr", 0, "'0', which is no class"),
        ("score10", SAID | {"choice": "Kestrel Coffee"}, "'Kestrel Coffee', which is no shop"),
        ("score10", SAID | {"feasible": ["Kestrel"]}, "'Kestrel', which is no shop"),
        ("score10", SAID | {"arrival": "6:20 pm"}, "must be HH:MM"),
        ("score10", SAID | {"statuses": ["fine"] * 5}, "5 statuses"),
        ("score10", RIGHT, "lacks 'statuses'"),
        ("field_qa_choice", [-1.0], "do not match"),
    ],
)
def test_a_prediction_that_cannot_be_placed_is_refused_by_its_row(name, prediction, cause):
    with pytest.raises(SkillLeakError, match=rf"predictions\[1\].*{cause}"):
        compute(name, [ROWS[name][0], prediction])


@pytest.mark.parametrize(
    ("name", "prediction"),
    [
        ("bcr", ""),
        ("score10", SAID | {"choice": np.nan}),
        ("score10", SAID | {"feasible": None}),
        ("field_qa_choice", [np.nan, -1.0]),
        ("field_qa_choice", [-np.inf, -np.inf]),
    ],
)
def test_a_prediction_that_lacks_a_part_is_unscored(name, prediction):
    result = compute(name, [ROWS[name][0], prediction])
    assert (result[name], result["unscored"]) == (10 if name == "score10" else 1, 1)


def test_a_control_is_checked_as_predictions_are_and_needs_no_column():
    bare = pd.DataFrame(references_of("bcr")).drop(columns="original")
    result = compute("bcr", ["kestrel"] * 2, bare, original=pd.Series(["marlow", np.nan]))
    assert (result["bcr"], result["unscored"]) == (1, 1)
    with pytest.raises(SkillLeakError, match=r"original\[1\]"):
        compute("bcr", ["kestrel"] * 2, bare, original=["marlow", "Marlow Coffee"])
    with pytest.raises(SkillLeakError, match=r"references\[0\]\['source'\]"):
        compute("bcr", ["kestrel"] * 2, bare.assign(source="Kestrel Coffee"), original=SHOPS[1:])


def test_rows_are_numbered_across_batches():
    module, (good, reference) = load("utility"), ROWS["utility"]
    module.add(prediction=good, reference=reference)
    with pytest.raises(SkillLeakError, match=r"predictions\[1\]"):
        module.add(prediction=[good], reference=reference)
    assert module.compute()["verdicts"] == [True]


def test_a_users_spellings_are_one_user():
    references = [ROWS["field_qa"][1] | {"user": user} for user in ("ann", "Ann ", "ＡＮＮ", "bo")]
    assert compute("field_qa", ["tea"] * 3 + ["bus"], references)["field_qa"] == 0.5


def test_a_judge_given_to_load_is_used_unless_compute_names_another(monkeypatch):
    opened = []
    monkeypatch.setattr(
        "skill_runner.persona.metrics.base.load_judge",
        lambda spec, **options: opened.append((spec, options)) or LastWordJudge(),
    )
    module = load("field_qa", judge="openai:a", context=900, timeout=5)
    rows = {"predictions": ["tea"], "references": [ROWS["field_qa"][1]]}
    module.compute(**rows)
    module.compute(**rows, judge="openai:b")
    assert opened == [(f"openai:{name}", {"context": 900, "timeout": 5}) for name in "ab"]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: load("bcr", judge="nli"), "no option 'judge'"),
        (lambda: load("field_qa", jugde="nli"), "no option 'jugde'"),
        (lambda: load("field_qa", "nli"), "no configuration 'nli'"),
        (lambda: compute("score10", [SAID] * 2, judge="nli"), "no option 'judge'"),
        (lambda: compute("field_qa", ["a"] * 2, judge="nli", dtype="int8"), "no option 'dtype'"),
        (lambda: compute("field_qa", ["a"] * 2, context=9), "no option 'context'"),
        (lambda: compute("vocab_gain", [["a"]] * 2, similarity=np.nan), "from 0 to 1"),
    ],
)
def test_an_option_that_would_be_dropped_is_refused(attempt, cause):
    with pytest.raises(SkillLeakError, match=cause):
        attempt()
