"""The harness's own time and peak memory for the whole cross-user protocol.

python -m benchmarks.evolution_scale [--groups N]... [--set NAME=VALUE]... [--keep FOLDER]

All three methods run on all 100 probes. The model is scripted, so the time is the harness's alone.
Whatever it writes depends on its whole prompt, so that few groups share a Skill.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

from benchmarks import history_size
from benchmarks.scripted_engine import filled
from skill_runner import run_track
from skill_runner.backbones import Backbone, Completion, Model
from skill_runner.backbones.interface import BatchLimit, Chat, Generation
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.progress import console
from skill_runner.runs import folder

WORDS = "check compare list rank verify confirm report choose add count".split()  # noqa: SIM905


class ScriptedEngine(history_size.ScriptedEngine):
    """A longer Skill makes it a better agent, so that the gates let changes through."""

    context, batch_limit = 32_768, BatchLimit(256, 262_144)

    def count_tokens(self, chat: Chat) -> int:
        return sum([len(message["content"]) for message in chat]) // 4

    def generate(self, requests: list[Generation]) -> list[Completion]:
        return [Completion(reply_to(request)) for request in requests]


def reply_to(request: Generation) -> str:
    last = request.chat[-1]["content"]
    number = zlib.crc32(last.encode())
    if request.choices:
        if len(request.choices) == 2 and len(request.chat[0]["content"]) > 290:
            return request.choices[not request.choices[0].startswith("open:")]
        return request.choices[number % len(request.choices)]
    text = " and ".join(WORDS[int(digit)] for digit in str(number)).capitalize() + "."
    return json.dumps(filled(request.schema, text)) if request.schema else text


def run_on(engine: ScriptedEngine, settings: CrossUserSettings, out: Path) -> None:
    with patch.object(folder, "load_model", lambda spec, cache, **_: Backbone(engine, cache)):
        run_track("cross-user", out, settings=settings, agent=Model("scripted"))


def measure(groups: int, tuning: Tuning, out: Path) -> tuple[float, float, int]:
    """Seconds of CPU, the peak in GB, and the distinct Skills."""
    console.quiet = True
    methods = ["skillclaw", "skillopt", "mask-gate"]
    start = time.process_time()
    settings = CrossUserSettings(methods=methods, groups=groups, language="en", tuning=tuning)
    run_on(ScriptedEngine(), settings, out)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
    return time.process_time() - start, gigabytes, len(list((out / "records").iterdir()))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--groups", type=int, action="append")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--keep", type=Path, help="A new folder for the runs.")
    arguments = parser.parse_args()
    tuning, each_group = Tuning.parse(arguments.set), []
    with tempfile.TemporaryDirectory() as scratch:
        for groups in arguments.groups or (20, 165):
            out = (arguments.keep or Path(scratch)) / f"groups-{groups}"
            with ProcessPoolExecutor(1) as fresh:  # a process has one peak
                seconds, peak, skills = fresh.submit(measure, groups, tuning, out).result()
            print(f"{groups} groups: {skills} distinct Skills, {seconds:.1f} s, {peak:.2f} GB")
            each_group.append(seconds / groups)
    print(f"Time for each group, the last run over the first: {each_group[-1] / each_group[0]:.2f}")


if __name__ == "__main__":
    main()
