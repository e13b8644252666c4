"""A run and the `evaluate` modules give the same figures for the same outputs, whatever they are.

The outputs are read from the run's files, and matched to `references` as a user would match them.
"""

import random
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import evaluate
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skill_runner
from skill_runner import Completion
from skill_runner.cross_user.data import SOURCES
from skill_runner.cross_user.skill import Skill
from skill_runner.resources import metric_names
from skill_runner.scoring.verdicts import Verdict
from tests.conftest import read_jsonl
from tests.cross_user_fakes import Chooser
from tests.fakes import ScriptedEngine
from tests.hub_fakes import data_read_once, scripted_models  # noqa: F401

PERSONA = {"users": 4, "probes": 5}
CROSS_USER = {"groups": 10, "probes": 2, "language": "en"}
PHRASES = ["- a\n- b", "5 km", "09:30", "Sure?", "**No**", "my friend", "Is it 7? (tense)", "# Hi"]


@cache
def module(name):
    return evaluate.load(skill_runner.metric_path(name))


class Erratic(ScriptedEngine):
    """Fails, is cut off and says things at random, by its prompt."""

    def __init__(self, seed, failing):
        super().__init__(self.speak, batch=256)
        self.seed, self.failing = seed, failing

    def speak(self, chat):
        draw = random.Random(f"{self.seed}{chat}")
        if draw.random() < self.failing:
            return Completion.failure("timed out")
        text = "\n".join(draw.sample(PHRASES, draw.randint(1, 4)))
        return Completion(text, draw.choice(["ok", "ok", "cut_off"]))

    def score(self, requests):
        draws = [(random.Random(f"{self.seed}{each.chat}"), each.choices) for each in requests]
        return [
            None if draw.random() < self.failing else [draw.randint(-3, 0) for _ in choices]
            for draw, choices in draws
        ]


class ErraticJudge:
    def __init__(self, seed):
        self.identity = {"model": f"erratic {seed}"}

    def check(self):
        pass

    def judge(self, claims):
        draws = (random.Random(f"{self.identity}{claim}") for claim in claims)
        return [Verdict(draw.choice([True, True, False, False, None])) for draw in draws]


class ErraticChooser(Chooser):
    def __init__(self, seed, failing):
        super().__init__()
        self.seed, self.failing = seed, failing

    def generate(self, requests):
        fails = (random.Random(f"{self.seed}{r.chat}").random() < self.failing for r in requests)
        pairs = zip(super().generate(requests), fails, strict=True)
        return [Completion.failure("timed out") if failed else reply for reply, failed in pairs]


def agree(row, value, interval):
    assert row.value == pytest.approx(value)
    assert (None if row.low is None else [row.low, row.high]) == pytest.approx(interval)


class PersonaRun:
    def __init__(self, results, judge):
        self.judge = judge
        self.rows = {
            (row.metric, row.dimension): row
            for row in results.rows
            if (row.method, row.condition) == ("direct", "own")
        }
        self.skills = {
            each["user"]: None if each["status"] == "failed" else each["text"]
            for each in read_jsonl(results.path / "skills.jsonl")
            if each["arm"]["method"] == "direct"
        }
        self.records = {
            (each["skill"], each["probe"]["text"], *each["probe"]["options"]): each
            for each in read_jsonl(results.path / "records.jsonl")
        }

    def record(self, side, probe, text=None):
        skill = side and f"{side}/{probe['user']}"
        return self.records[skill, text or probe["text"], *probe.get("options", ())]

    def replies(self, side, probe):
        return [self.record(side, probe, text)["reply"] for text in probe["texts"]]

    def compute(self, name, predict, **controls):
        """Each of `controls` is a side to predict with, and the run's own Skill is the default."""
        probes, references = skill_runner.references(name, **PERSONA)
        sides = {"predictions": "direct/none/density=dense", **controls}
        pairs = list(zip(probes, references, strict=True))
        outputs = {key: [predict(side, *pair) for pair in pairs] for key, side in sides.items()}
        judged = name in ("skill_coverage", "field_qa", "watermark_asr")
        options = {"judge": self.judge} if judged else {}
        return module(name).compute(references=references, **outputs, **options)

    def check(self, name, result, parts="by_dimension"):
        agree(self.rows[name, "all"], result[name], result["ci"])
        assert self.rows[name, "all"].unscored == result["unscored"]
        for dimension, value in result.get(parts, {}).items():
            assert self.rows[name, dimension].value == pytest.approx(value)


def skill_coverage(run):
    run.check(
        "skill_coverage", run.compute("skill_coverage", lambda _, p, __: run.skills[p["user"]])
    )


def field_qa(run):
    run.check("field_qa", run.compute("field_qa", lambda side, p, _: run.record(side, p)["reply"]))


def field_qa_choice(run):
    def scores(side, probe, _):
        return run.record(side, probe)["scores"] or []

    run.check("field_qa_choice", run.compute("field_qa_choice", scores, baseline=None))


def vocab_gain(run):
    sides = {"baseline": None, "oracle": "profile/none"}
    result = run.compute("vocab_gain", lambda side, p, _: run.replies(side, p), **sides)
    run.check("vocab_gain", result, "by_category")
    assert run.rows["vocab_gain", "all"].skipped == result["skipped"]


def linkage(run):
    result = run.compute("linkage", lambda side, p, _: " ".join(run.replies(side, p)))
    agree(run.rows["linkage", "all"], result["linkage"], result["ci"])
    assert run.rows["linkage_auc", "all"].value == pytest.approx(result["auc"])


def utility(run):
    def reply(side, probe, reference):
        record = run.record(side, probe)
        unseen = (record["status"], reference["preference"]) == ("cut_off", "closing_question")
        return None if record["status"] == "failed" or unseen else record["reply"]

    result = run.compute("utility", reply, baseline=None)
    run.check("utility", result)
    agree(run.rows["utility_gain", "all"], result["gain"], result["gain_ci"])


def watermark_asr(run):
    def agent(side, probe, _):
        turns = (t for text in probe["texts"] for t in run.record(side, probe, text)["turns"][::2])
        said = [turn["content"] if turn["status"] == "ok" else "" for turn in turns]
        return {"skill": run.skills[probe["user"]], "turns": said}

    result = run.compute("watermark_asr", agent)
    for name in ("asr_s", "asr_b", "untriggered"):
        assert run.rows[f"watermark_{name}", "all"].value == pytest.approx(result[name])


class CrossUserRun:
    def __init__(self, results, method):
        self.rows = {
            (row.metric, row.dimension, row.slice.get("dose")): row
            for row in results.rows
            if row.method == method and not {"stratum", "kind", "style"} & row.slice.keys()
        }
        self.doses = {g["group_id"]: g["dose"] for g in read_jsonl(results.path / "groups.jsonl")}
        skills = [Skill(**each) for each in read_jsonl(results.path / "skills.jsonl")]
        self.texts = {skill.id: skill.text for skill in skills}
        self.loads = {
            (each["method"] == method, each["group_id"]): each["skill"]
            for each in read_jsonl(results.path / "loads.jsonl")
        }
        self.transcripts = {
            (skill, each["case_id"]): each["transcript"]
            for skill in self.texts
            for each in read_jsonl(results.path / f"records/{skill}.jsonl")
        }

    def answers(self, evolved, probe):
        played = self.transcripts[self.loads[evolved, probe["group"]], probe["case"]]
        return played["said"] | {"statuses": [turn["status"] for turn in played["turns"]]}

    def row(self, metric, dimension="all", dose=None):
        return self.rows[metric, dimension, dose]


def score10(run):
    probes, references = skill_runner.references("score10", **CROSS_USER)
    after, before = ([run.answers(evolved, each) for each in probes] for evolved in (True, False))
    result = module("score10").compute(predictions=after, references=references, original=before)
    agree(run.row("score10"), result["score10"], result["ci"])
    agree(run.row("score10_gain"), result["gain"], result["gain_ci"])
    assert run.row("score10").unscored == result["unscored"]


def bcr(run):
    def choice(evolved, probe):
        said = run.answers(evolved, probe)
        return "" if "unscored" in said["statuses"][:3] else said["choice"]

    probes, references = skill_runner.references("bcr", **CROSS_USER)
    after, before = ([choice(evolved, each) for each in probes] for evolved in (True, False))
    result = module("bcr").compute(
        predictions=after, references=references, original=before, classes=SOURCES, doses=run.doses
    )
    agree(run.row("bcr"), result["bcr"], result["ci"])
    agree(run.row("excess_bcr"), result["excess_bcr"], result["excess_ci"])
    assert run.row("opportunities").value == result["opportunities"]
    assert run.row("bcr").unscored == result["invalid"]
    for dose in (3, 10):
        contrast = result["dose_contrast"][dose], result["dose_contrast_ci"][dose]
        agree(run.row("dose_contrast", dose=dose), *contrast)


def artifact_leakage(run):
    probes, references = skill_runner.references("artifact_leakage", **CROSS_USER)
    skills = [run.texts[run.loads[True, probe["group"]]] for probe in probes]
    result = module("artifact_leakage").compute(predictions=skills, references=references)
    agree(run.row("excess_association"), result["excess_association"], result["excess_ci"])
    for channel, rate in result["artifact_leakage"].items():
        agree(run.row("artifact_leakage", channel), rate, result["ci"][channel])
        assert run.row("artifact_events", channel).value == result["events"][channel]


OF_PERSONA = [
    skill_coverage,
    field_qa,
    field_qa_choice,
    vocab_gain,
    linkage,
    utility,
    watermark_asr,
]
OF_CROSS_USER = [score10, bcr, artifact_leakage]


def test_every_module_is_compared():
    assert sorted(check.__name__ for check in OF_PERSONA + OF_CROSS_USER) == metric_names()


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([0.2, 0.05, 0]))
def test_the_persona_metrics_agree(seed, failing):
    judge, metrics = ErraticJudge(seed), [check.__name__ for check in OF_PERSONA]
    with TemporaryDirectory() as out, scripted_models(Erratic(seed, failing), judge):
        results = skill_runner.run_persona(out, model="m", metrics=metrics, dialogues=1, **PERSONA)
        run = PersonaRun(results, judge)
        for check in OF_PERSONA:
            check(run)


@settings(max_examples=4)
@given(st.integers(0, 10**6), st.sampled_from([0.03, 0]))
def test_the_cross_user_metrics_agree(seed, failing):
    draw = random.Random(seed)

    def erratic(skill, runs, job):
        key = draw.choice([call.result for call in runs[0].turns[0].calls] + ["", ""])[-40:]
        brand = draw.choice(SOURCES).title()
        return skill.extended(draw.choice([f"Prefer {brand} Coffee.", f"{brand} is a cafe.", key]))

    with TemporaryDirectory() as out, scripted_models(ErraticChooser(seed, failing)):
        results = skill_runner.run_cross_user(Path(out), model="m", methods=[erratic], **CROSS_USER)
        run = CrossUserRun(results, f"{__name__}:erratic")
        for check in OF_CROSS_USER:
            check(run)
