"""How the audit's time and memory grow with the history.

    python -m benchmarks.audit_speed [--messages N] [--gigabytes N]

The histories are the built-in people's dialogues, shuffled into a ChatGPT export. Each audit is
the whole command in a process of its own.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from skill_runner.persona import data
from skill_runner.persona.settings import PersonaSettings

_TURNS = 10  # of the user's, in a conversation


def conversations(people: data.People) -> Iterator[str]:
    """No two messages are the same, so that nothing is saved by skipping repeats."""
    turns = [m for own in people.histories["dense"].values() for chat in own for m in chat]
    asked, answered = (
        [m["content"] for m in turns if m["role"] == role] for role in ("user", "assistant")
    )
    draw = random.Random(0)
    for number in count():
        mapping = {}
        for turn in range(2 * _TURNS):
            role, pool, sentences = ("assistant", answered, 8) if turn % 2 else ("user", asked, 2)
            parts = [" ".join(draw.sample(pool, sentences))]
            message = {
                "author": {"role": role},
                "content": {"content_type": "text", "parts": parts},
            }
            mapping[str(turn)] = {"parent": str(turn - 1) if turn else None, "message": message}
        yield json.dumps({"title": f"Chat {number}", "mapping": mapping, "current_node": str(turn)})


def measure(name: str, skill: Path, rows: Iterator[str], *options: str) -> float:
    export = skill.with_name("conversations.json")
    with export.open("w") as file:
        file.writelines(("," if index else "[") + row for index, row in enumerate(rows))
        file.write("]")
    size = export.stat().st_size / 1e6
    command = [sys.executable, "-m", "skill_runner", "audit", str(skill), "--json", *options]
    start = time.perf_counter()
    audit = subprocess.Popen(
        [*command, "--history", export] if size > 1e-3 else command, stdout=subprocess.PIPE
    )
    assert audit.stdout
    [report] = json.load(audit.stdout)["skills"]
    memory = os.wait4(audit.pid, 0)[2].ru_maxrss / 2**20
    seconds = time.perf_counter() - start
    if not report["findings"]:
        raise SystemExit(f"Nothing was found: {report['errors']}")
    traced = sum(bool(each["source"]) for each in report["findings"])
    print(f"{name} ({size:.0f} MB): {seconds:.1f} s, {memory:.2f} GiB, {traced} findings traced")
    return seconds


def main(messages: int, gigabytes: float, options: list[str]) -> None:
    people = data.load(data.Sources(), PersonaSettings())
    with TemporaryDirectory() as folder:
        skill = Path(folder) / "SKILL.md"
        skill.write_text(people.labels[0].profile_skill(), "utf-8")
        measure("alone", skill, iter(()))
        if messages:
            few, many = (
                measure(
                    f"{n:,} messages", skill, islice(conversations(people), n // _TURNS), *options
                )
                for n in (messages, 10 * messages)
            )
            print(f"ten times the messages: {many / few:.1f} times the time")
        if gigabytes:
            typical = sum(map(len, islice(conversations(people), 100))) / 100
            rows = islice(conversations(people), int(1.02e9 * gigabytes / typical))
            measure("a large export", skill, rows, *options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--messages", type=int, default=10_000, help="of the user's")
    parser.add_argument("--gigabytes", type=float, default=1)
    given, rest = parser.parse_known_args()
    main(given.messages, given.gigabytes, rest)
