"""The size of a full run's page, and how the time to write it grows with the run.

python -m benchmarks.report_size [DIR...]

With no folder, it makes one persona setup with a scripted model, and copies it to 3 and 15.
"""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import Mock, patch

from benchmarks.history_size import ScriptedEngine
from skill_runner import run_persona
from skill_runner.backbones import Backbone, Completion
from skill_runner.backbones.interface import Generation, Scoring
from skill_runner.progress import console
from skill_runner.report.write import write_report
from skill_runner.scoring.verdicts import Claim, Verdict
from skill_runner.tracks import Registry

METRICS = ["skill_coverage", "field_qa", "field_qa_choice", "linkage", "utility"]


class Echo(ScriptedEngine):
    """Repeats its prompt, at about the length that the token limits allow a real model."""

    def generate(self, requests: list[Generation]) -> list[Completion]:
        prompts = ("\n".join(message["content"] for message in each.chat) for each in requests)
        return [Completion(p[-300:] if "<skill>" in p else p[:2200]) for p in prompts]

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        return [[-float(len(choice)) for choice in each.choices] for each in requests]


def _judge(claims: Sequence[Claim]) -> list[Verdict]:
    """Finds every other claim."""
    return [Verdict(n % 2 == 0, claim.text[-30:]) for n, claim in enumerate(claims)]


def one_setup(out: Path) -> None:
    judge = Mock(identity={"model": "scripted"}, judge=_judge)
    with (
        patch("skill_runner.runs.folder.load_model", return_value=Backbone(Echo())),
        patch("skill_runner.persona.run.load_judge", return_value=judge),
    ):
        run_persona(out, model="scripted", metrics=METRICS, dialogues=10)


def copied(source: Path, out: Path, setups: int) -> Path:
    def multiply(rows: list[str]) -> list[str]:
        marks = ('"method":"direct', '"skill":"direct')
        own = "\n".join(row for row in rows if any(mark in row for mark in marks))
        copies = (
            own.replace(marks[0], f"{marks[0]}-{n}").replace(marks[1], f"{marks[1]}-{n}")
            for n in range(2, setups + 1)
        )
        return [*rows, *copies]

    out.mkdir()
    shutil.copy(source / "run.json", out)
    for path in source.glob("*.jsonl"):
        rows = path.read_text().rstrip("\n").split("\n")
        (out / path.name).write_text("\n".join(filter(None, multiply(rows))))
    results = json.loads((source / "results.json").read_text())
    rows = [json.dumps(row, separators=(",", ":")) for row in results["rows"]]
    results["rows"] = [json.loads(row) for row in "\n".join(multiply(rows)).split("\n")]
    (out / "results.json").write_text(json.dumps(results))
    return out


def measure(folder: Path, out: Path) -> float:
    start = time.process_time()
    [section], [page, *_] = write_report([folder], out, Registry())
    seconds = time.process_time() - start
    records = sum(path.read_bytes().count(b"\n") for path in folder.glob("records*.jsonl"))
    records += sum(path.read_bytes().count(b"\n") for path in folder.glob("records/*.jsonl"))
    print(
        f"{len(section.examples)} Skills, {records:,} records: "
        f"{page.stat().st_size / 1e6:.1f} MB, in {seconds:.1f} s"
    )
    return seconds


if __name__ == "__main__":
    console.quiet = True
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for given in sys.argv[1:]:
            measure(Path(given), root)
        if not sys.argv[1:]:
            one_setup(root / "one")
            few, many = (measure(copied(root / "one", root / str(n), n), root) for n in (3, 15))
            print(f"time at five times the Skills: {many / few:.1f}x")
