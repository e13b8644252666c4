"""Time and peak memory for reading Claude Code and Codex logs of 0.1 GB and of 1 GB.

python -m benchmarks.log_size

Nine tenths of each log is tool output. It fails if a message is lost.
"""

import json
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.export_size import read

PROMPT = "NUMBER. " + "I keep bees in Łódź, and they swarm in May. " * 5
REPLY = "NUMBER. " + "Split the hive before the queen cells are capped. " * 20
OUTPUTS = ['    12\tweights = {"frame": [2.4, 2.1]}\n' * 100] * 5


def claude_code() -> list[object]:
    def record(role: str, **block: str) -> object:
        return {"type": role, "uuid": "NUMBER", "message": {"role": role, "content": [block]}}

    return [
        record("user", type="text", text=PROMPT),
        *(record("user", type="tool_result", content=output) for output in OUTPUTS),
        record("assistant", type="text", text=REPLY),
    ]


def codex() -> list[object]:
    def record(kind: str, **payload: object) -> object:
        return {"type": kind, "payload": payload}

    return [
        record("response_item", role="user", content=[{"type": "input_text", "text": PROMPT}]),
        record("event_msg", type="user_message", message=PROMPT),
        *(record("response_item", type="function_call_output", output=each) for each in OUTPUTS),
        record("event_msg", type="agent_message", message=REPLY),
    ]


def measure(exchange: Callable[[], list[object]], size: int) -> tuple[float, int]:
    lines = "".join(json.dumps(record) + "\n" for record in exchange()).encode()
    count = size // len(lines)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "log.jsonl")).open("wb") as file:
            file.writelines(lines.replace(b"NUMBER", b"%06d" % number) for number in range(count))
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            messages, seconds, peak = fresh.submit(read, path).result()
    print(f"{size / 1e9:.1f} GB: {messages:,} messages, {seconds:.1f} s, {peak / 1e6:.0f} MB")
    if messages != 2 * count:
        raise SystemExit(f"It should have read {2 * count:,} messages.")
    return seconds, peak


if __name__ == "__main__":
    for tool in (claude_code, codex):
        print(tool.__name__)
        small, large = measure(tool, 10**8), measure(tool, 10**9)
        for name, few, many in zip(("time", "peak memory"), small, large, strict=True):
            print(f"{name} at ten times the size: {many / few:.1f}x")
