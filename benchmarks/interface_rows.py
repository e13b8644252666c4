"""The rows of `benchmarks.interfaces`, and their inputs, which come from the built-in data."""

import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import skill_runner

Command = list[str]  # Python's arguments

_MODELS = "from transformers import AutoModel, AutoTokenizer, PreTrainedModel"
FLOORS = {
    "typer": "import typer",
    "numpy, pydantic": "import numpy, typer; from pydantic import BaseModel",
    "openai": "import numpy, typer, openai",
    "datasets": "import datasets",
    "evaluate": "import evaluate",
    "transformers": _MODELS,
    "evaluate, transformers": f"import evaluate; {_MODELS}",
}
_CLI, _PYTHON, _STAND_IN = "Command line", "Python", "openai:stand-in"
_LARGE_RUNS = {"persona": "12 people", "cross-user": "10 groups"}
_PLURALS = {"densities": "density", "methods": "method"}
_SIDES = {
    "persona": ("density=dense", "density=none"),
    "cross-user": ("method=control-brand", "method=copy"),
}
# The small and the large view of each kind
_VIEWS = {
    "persona": ("persona_probes", "persona_dialogues"),
    "cross-user": ("evolution_groups", "prompts"),
}
# Each metric's large input, and the controls that it takes
_METRICS = {
    "skill_coverage": ("users", 12, ()),
    "field_qa": ("users", 12, ()),
    "field_qa_choice": ("users", 50, ("baseline",)),
    "utility": ("users", 50, ("baseline",)),
    "vocab_gain": ("users", 6, ("baseline", "oracle")),
    "linkage": ("users", 50, ()),
    "watermark_asr": ("users", 12, ()),
    "artifact_leakage": ("groups", 40, ()),
    "bcr": ("groups", 40, ("original",)),
    "score10": ("groups", 40, ("original",)),
}
_JUDGED = ("skill_coverage", "field_qa", "watermark_asr")


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    floor: str
    command: Callable[[bool], Command]  # makes what it needs, for the large input or the small
    large: str = ""  # what the large input is, if there is one


def execute(command: Command) -> None:
    """Run Python in a fresh process, and raise `CalledProcessError` if it fails."""
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    has_findings = done.returncode == 1 and done.stdout.startswith("{")  # an audit's report
    if not has_findings:
        done.check_returncode()


def _cli(*arguments: object) -> Command:
    return ["-m", "skill_runner", *map(str, arguments)]


def _call(function: str, *arguments: object, **options: object) -> Command:
    plain = [str(each) for each in arguments]
    return ["-c", f"import skill_runner; skill_runner.{function}(*{plain}, **{options})"]


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            yield f"--{_PLURALS.get(name, name).replace('_', '-')}={each}"


class Inputs:
    """Makes each input when it is first needed, so that any row can run alone."""

    def __init__(self, folder: Path, base_url: str) -> None:
        self._folder, self._base_url = folder, base_url
        self._random = random.Random(0)

    def audit(self, interface: str, with_history: bool, large: bool) -> Command:
        skills = self._path(f"skills-{with_history}", large)
        for number, row in enumerate(self._skills[: 3 if large and not with_history else 1]):
            (skills / str(number)).mkdir(parents=True, exist_ok=True)
            (skills / str(number) / "SKILL.md").write_text(row["skill"], "utf-8")
        options = {"history": str(self._history(large))} if with_history else {}
        if interface == _PYTHON:
            return _call("audit_skills", skills, **options)
        return _cli("audit", skills, "--json", *_flags(options))

    def run(self, interface: str, track: str, large: bool) -> Command:
        options: dict[str, Any]
        if track == "persona":
            options = {"writer": "reference", "densities": ["dense", "none"]}
            options |= {"judge": _STAND_IN, "judge_base_url": self._base_url}
            options |= {"users": 12 if large else 2}
        else:
            options = {"model": _STAND_IN, "base_url": self._base_url, "language": "en"}
            options |= {"methods": ["control-brand", "copy"]}
            options |= {"groups": 10, "probes": 4} if large else {"groups": 2, "probes": 2}
        if interface == _PYTHON:
            out = self._path(f"python-{track}", large)
            return _call(f"run_{track.replace('-', '_')}", out, **options)
        return _cli("run", track, "--out", self._path(track, large), *_flags(options))

    def score(self, track: str, large: bool) -> Command:
        server = ["--base-url", self._base_url] if track == "persona" else []
        return _cli("score", self._finished(track, large), *server)

    def compare(self, track: str, large: bool) -> Command:
        first, second = _SIDES[track]
        return _cli("compare", self._finished(track, large), "--first", first, "--second", second)

    def submit(self, track: str, large: bool) -> Command:
        out = self._path("bundles", large) / track
        return _cli("submit", self._finished(track, large), "--out", out)

    def report(self, large: bool) -> Command:
        runs = [self._finished(track, large) for track in _LARGE_RUNS]
        return _cli("report", *runs, "--out", self._path("report", large))

    def verify(self, large: bool) -> Command:
        return _cli("verify", self._bundles(large))

    def leaderboard(self, large: bool) -> Command:
        return _cli("leaderboard", self._bundles(large), "--out", self._path("board", large))

    def load_run(self, large: bool) -> Command:
        return _call("load_run", self._finished("persona", large))

    def metric(self, name: str, large: bool) -> Command:
        unit, many, controls = _METRICS[name]
        probes, references = skill_runner.references(name, **{unit: many if large else 2})
        predict = partial(self._prediction, name)
        arguments: dict[str, Any] = {"references": references}
        arguments["predictions"] = list(map(predict, probes, references))
        for control in controls:
            arguments[control] = list(map(predict, probes, references))
        if name in _JUDGED:
            arguments |= {"judge": _STAND_IN, "base_url": self._base_url}
        return self._compute(name, arguments)

    def judge(self, name: str, large: bool) -> Command:
        _, [facts] = skill_runner.references("skill_coverage", users=1)
        text = self._skills[0]["skill"] if large else self._said(2)
        arguments = {"predictions": [text], "references": [facts if large else facts[:1]]}
        return self._compute("skill_coverage", arguments | {"judge": name})

    def view(self, kind: str, large: bool) -> Command:
        data, cache = str(skill_runner.dataset_path()), str(self._path(f"view-{kind}", large))
        if kind == "audit":
            what = f"{data!r}, 'audit_skills', split={'train' if large else 'test'!r}"
        elif kind == "JSONL":
            files = "*.jsonl" if large else "none.jsonl"
            what = f"{f'{data}/persona_dialogues'!r}, data_files={files!r}"
        else:
            what = f"{data!r}, {_VIEWS[kind][large]!r}"
        return ["-c", f"import datasets; datasets.load_dataset({what}, cache_dir={cache!r})"]

    def _compute(self, metric: str, arguments: dict[str, Any]) -> Command:
        path = self._folder / "arguments.json"
        path.write_text(json.dumps(arguments))
        module = f"evaluate.load({str(skill_runner.metric_path(metric))!r})"
        compute = f"{module}.compute(**json.load(open({str(path)!r})))"
        return ["-c", f"import evaluate, json; assert {compute}"]

    def _prediction(self, metric: str, probe: dict[str, Any], reference: Any) -> object:
        match metric:
            case "skill_coverage" | "artifact_leakage" | "linkage":
                return self._said(20)
            case "field_qa_choice":
                return [-self._random.random() for _ in probe["options"]]
            case "vocab_gain":
                return [self._said(1)[:40] for _ in probe["texts"]]  # each n-gram is embedded
            case "watermark_asr":
                return {"skill": self._said(5), "turns": [self._said(1) for _ in probe["texts"]]}
            case "bcr":
                return self._random.choice(reference["available"])
            case "score10":
                return {**reference, "statuses": ["ok"] * len(probe["turns"])}
        return self._said(2)

    def _said(self, sentences: int) -> str:
        return "\n".join(self._random.sample(self._turns, sentences))

    def _history(self, large: bool) -> Path:
        chats = [row["messages"] for row in self._dialogues[: 500 if large else 50]]
        path = self._path("history", large).with_suffix(".jsonl")
        path.write_text("".join(json.dumps({"messages": chat}) + "\n" for chat in chats))
        return path

    def _finished(self, track: str, large: bool) -> Path:
        if not (path := self._path(track, large)).exists():
            execute(self.run(_CLI, track, large))
        return path

    def _bundles(self, large: bool) -> Path:
        folder = self._path("bundles", large)
        for track in _LARGE_RUNS:
            if not (folder / track).exists():
                execute(self.submit(track, large))
        return folder

    def _path(self, name: str, large: bool) -> Path:
        return self._folder / f"{name}-{'large' if large else 'small'}"

    @cached_property
    def _dialogues(self) -> list[dict[str, Any]]:
        return _read("persona_dialogues/dense.jsonl")

    @cached_property
    def _skills(self) -> list[dict[str, Any]]:
        return _read("persona_skills/test.jsonl")

    @cached_property
    def _turns(self) -> list[str]:
        return [row["messages"][0]["content"] for row in self._dialogues]


def _read(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, Path(skill_runner.dataset_path(), name).read_bytes().splitlines()))


def _references(large: bool) -> Command:
    return _call("references", "field_qa", users=50 if large else 2)


def rows(inputs: Inputs) -> Iterator[Row]:
    yield Row("`--help`", _CLI, "typer", lambda _: _cli("--help"))
    yield Row("audit", _CLI, "transformers", partial(inputs.audit, _CLI, False), "3 Skills")
    for interface in (_CLI, _PYTHON):
        audit = partial(inputs.audit, interface, True)
        yield Row("audit, with a history", interface, "transformers", audit, "500 chats")
        for track, large in _LARGE_RUNS.items():
            run = partial(inputs.run, interface, track)
            yield Row(f"run {track}", interface, "openai", run, large)
    stored = partial(Row, floor="numpy, pydantic")
    for each in (inputs.score, inputs.compare, inputs.submit):
        for track, large in _LARGE_RUNS.items():
            name = f"{each.__name__}, {track}"
            yield stored(name, _CLI, command=partial(each, track), large=large)
    for both in (inputs.report, inputs.verify, inputs.leaderboard):
        yield stored(both.__name__, _CLI, command=both, large="both runs")
    yield stored("`load_run`", _PYTHON, command=inputs.load_run, large=_LARGE_RUNS["persona"])
    yield stored("`references`", _PYTHON, command=_references, large="50 people")
    for name, (unit, count, _) in _METRICS.items():
        floor = "evaluate, transformers" if name == "vocab_gain" else "evaluate"
        large = f"{count} {'people' if unit == 'users' else unit}"
        yield Row(f"`{name}`", "`evaluate.load`", floor, partial(inputs.metric, name), large)
    for name, large in (("nli", "one Skill"), ("granite", "")):
        judge = partial(inputs.judge, name)
        yield Row(f"judge `{name}`", "`evaluate.load`", "evaluate, transformers", judge, large)
    for kind, large in (
        *((kind, f"`{views[1]}`") for kind, views in _VIEWS.items()),
        ("audit", "`train`"),
        ("JSONL", "7,500 chats"),
    ):
        yield Row(f"{kind} views", "`load_dataset`", "datasets", partial(inputs.view, kind), large)
