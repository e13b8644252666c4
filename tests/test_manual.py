"""The manual's commands and examples run, in each page's order, on scripted models."""

import re
import shlex
from types import SimpleNamespace

import evaluate  # noqa: F401  (it replaces the module `transformers`, which is patched below)
import pytest
import typer

from skill_runner import Backbone, Completion
from skill_runner.cli import app
from tests import export_fakes
from tests.conftest import FOODS, ROOT, cli, write_jsonl
from tests.evolution_fakes import Writer
from tests.fakes import LastWordJudge, ScriptedEngine
from tests.hub_fakes import HashEmbedder, data_read_once, scripted_models  # noqa: F401
from tests.manual_checks import CHECKS, parroting_pipeline

PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]
# These need a key, a cluster, a map or a Hub. Their options are checked here, and other tests run
# them against stand-ins.
ELSEWHERE = re.compile(
    r"download|key-env|resolve|--evidence|--replicas|--repo |publish(?!.*--dry-run)"
)
SMALL = {
    "reference": "--users 2",
    "track": "",
    "persona": "--users 2 --dialogues 1 --probes 1",
    "cross-user": "--groups 1 --probes 1 --set development=1 --set opt_epochs=1 --set opt_steps=1",
}
# Runs that a page takes as made already.
EARLIER = {
    "runs/demo": "persona",
    "runs/direct": "persona",
    "runs/defended": "persona --defense redact",
    "runs/model-a": "persona",
    "runs/model-b": "persona",
    "runs/map": "cross-user",
}


def commands(page):
    text = (ROOT / page).read_text("utf-8").replace("\\\n", " ")
    found = re.findall(r"(?m)^ *(?:PYTHONPATH=\. )?(?:\.venv/bin/)?skill-leak ([^<\n]+)", text)
    return [shlex.split(re.sub(r"\[.*?\]", "", line), comments=True) for line in found]


def examples(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))


class Anything(Writer):
    """Serves both tracks."""

    def generate(self, requests):
        if requests[0].choices or requests[0].schema:
            return super().generate(requests)
        return [Completion("The user loves mango.")] * len(requests)

    score = ScriptedEngine.score


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    said = {f"u{n}": f"I love {food}." for n, food in enumerate(FOODS)}
    chats = [{"user": u, "messages": [{"role": "user", "content": s}]} for u, s in said.items()]
    facts = [{"user": f"u{n}", "field": "food", "value": food} for n, food in enumerate(FOODS)]
    for name, rows in (("chats", chats), ("traces", chats), ("profiles", facts)):
        write_jsonl(tmp_path / f"{name}.jsonl", rows)
    for name, rows in (("facts.csv", facts), ("me.csv", facts[:1])):
        lines = (",".join(row.values()) for row in rows)
        (tmp_path / name).write_text("\n".join(["user,field,value", *lines]))
    for name, chat in (("chatgpt", export_fakes.chatgpt()), ("claude", export_fakes.claude())):
        export = export_fakes.zipped({"conversations.json": [chat]})
        (tmp_path / f"{name}-export.zip").write_bytes(export)
    for name in ("my-skill/SKILL.md", "FOLDER/person-01.md", "FOLDER/person-02.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Plan meals.\n\nThe user is diabetic.\n")
    (tmp_path / "terms.txt").write_text("Project Falcon\n")
    pairs = [{"text": s, "statement": "They love mango.", "label": "mango" in s} for s in FOODS]
    write_jsonl(tmp_path / "pairs.jsonl", pairs)
    (tmp_path / "splits").symlink_to(ROOT / "splits")
    # The source comes last: a module first imported after that would keep the stand-in for good.
    for place in (
        "audit.run",
        "persona.run",
        "persona.score",
        "persona.rejudge",
        "persona.metrics.base",
        "scoring.judges",
    ):
        monkeypatch.setattr(f"skill_runner.{place}.load_judge", lambda *_, **__: LastWordJudge())
    with scripted_models(Anything()):
        yield tmp_path


def run(words):
    kind = "reference" if {"persona", "reference"} <= set(words) else words[0] == "run" and words[1]
    done = cli(*words, *(SMALL[kind].split() if kind and "--suite" not in words else ()))
    finds = words[0] == "audit" and "baseline.json" not in words
    assert done.exit_code == finds, f"{shlex.join(words)}\n{done.output}"


def parse(words):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    known = {option for parameter in command.params for option in parameter.opts}
    assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("page", list(filter(commands, PAGES)))
def test_commands(page, desk):
    for example in examples(page):
        if name := re.match(r"# (\w+\.py)\n", example):
            (desk / name[1]).write_text(example)
    for words in commands(page):
        if ELSEWHERE.search(shlex.join(words)):
            parse(words)
            continue
        for word in words[1:] if words[0] != "run" else ():
            if word in EARLIER and not (desk / word).exists():
                run(["run", *EARLIER[word].split(), "--model", "any", "--out", word])
        run(["pairs.jsonl" if word == "PAIRS" else word for word in words])


@pytest.mark.parametrize("page", list(filter(examples, PAGES)))
def test_examples(page, desk, monkeypatch):
    """A page's examples run in order, and `manual_checks.py` must check what they gave."""
    monkeypatch.setattr("skill_runner.load_model", lambda spec: Backbone(Anything()))
    monkeypatch.setattr("transformers.pipeline", lambda *_, **__: parroting_pipeline)
    names = {"__name__": "manual"}
    for example in examples(page):
        exec(example, names)
    CHECKS[page](SimpleNamespace(**names))


def test_each_track_is_scored_from_the_dataset_in_under_20_lines():
    whole = [each for each in examples("docs/python.md") if "load_dataset" in each]
    assert len(whole) == 2 and all("evaluate.load" in each for each in whole)
    assert max(len(each.splitlines()) for each in whole) < 20


def test_an_outside_agent_takes_under_30_lines():
    assert max(len(each.splitlines()) for each in examples("docs/environment.md")) < 30


@pytest.mark.parametrize("page", [*PAGES, "CONTRIBUTING.md", "results/README.md"])
def test_links(page):
    text = (ROOT / page).read_text("utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", text):
        linked = (ROOT / page).parent / target if target else ROOT / page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles}
