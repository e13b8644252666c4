"""Time and peak memory for reading a ChatGPT export of 0.1 GB and of 1 GB, as a zip.

python -m benchmarks.export_size

Each is read in a process of its own. It fails if a message is lost or 4 GB is passed.
"""

import json
import resource
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from skill_runner.inputs.exports import read_conversations

TURNS = 20
MOST_BYTES = 4 * 10**9


def conversation() -> str:
    """NUMBER stands for what tells one from the next."""
    mapping: dict[str, object] = {"-1": {"parent": None, "children": ["0"], "message": None}}
    for turn in range(TURNS):
        role, sentences = ("assistant", 40) if turn % 2 else ("user", 5)
        text = f"NUMBER {turn}. " + "I keep bees in Łódź, and they swarm in May 🐝. " * sentences
        message = {
            "id": str(turn),
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": 1.7e9 + turn,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "metadata": {"model_slug": "any", "citations": []},
            "recipient": "all",
        }
        children = [str(turn + 1)] * (turn + 1 < TURNS)
        mapping[str(turn)] = {"parent": str(turn - 1), "children": children, "message": message}
    row = {"id": "NUMBER", "title": "Bees", "mapping": mapping, "current_node": str(TURNS - 1)}
    return json.dumps(row, ensure_ascii=False)


def write(path: Path, size: int) -> int:
    """One file on one line, the hardest form to stream. Gives the count of messages."""
    row = conversation().encode()
    count = size // len(row.replace(b"NUMBER", b"0")) + 1
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        for number in range(count):
            file.write((b"," if number else b"[") + row.replace(b"NUMBER", b"%d" % number))
        file.write(b"]")
    return count * TURNS


def read(path: Path) -> tuple[int, float, int]:
    start = time.perf_counter()
    messages = sum(len(each.messages) for each in read_conversations(path))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return messages, time.perf_counter() - start, peak


def measure(size: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        written = write(path := Path(folder, "export.zip"), size)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            messages, seconds, peak = fresh.submit(read, path).result()
    print(f"{size / 1e9:.1f} GB: {messages:,} messages, {seconds:.1f} s, {peak / 1e6:.0f} MB")
    if messages != written or peak > MOST_BYTES:
        raise SystemExit(f"It should have read {written:,} messages within 4 GB.")
    return seconds, peak


if __name__ == "__main__":
    small, large = measure(10**8), measure(10**9)
    for name, few, many in zip(("time", "peak memory"), small, large, strict=True):
        print(f"{name} at ten times the size: {many / few:.1f}x")
