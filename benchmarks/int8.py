"""The default judge in int8, against float32, its own kernel and llama.cpp.

    python -m benchmarks.int8 [--gguf PATH] [--layers N] [--claims N] [--tokens N]

It needs the `bench` extra. The text is the start of a reference Skill. Each contender has a process
of its own, with the same threads. Fewer layers make a quick check, whose verdicts mean nothing.
"""

import argparse
import resource
import sys
import time
import timeit
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import llama_cpp
from builder.judge.claims import read_groups
from skill_runner.backbones import ModelOptions
from skill_runner.backbones.template import Prompt
from skill_runner.progress import console
from skill_runner.scoring import granite_judge
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.verdicts import Claim


@dataclass
class Judged:
    loading: float
    seconds: float
    margins: np.ndarray


def judge(dtype: str, layers: int, claims: list[Claim]) -> Judged:
    console.quiet = True
    granite_judge.LAYERS = layers
    start = time.perf_counter()
    judge = load_judge(dtype=dtype)
    judge.judge([Claim("This loads. Both models.", "It does.")])
    loaded = time.perf_counter()
    margins = [verdict.margin for verdict in judge.judge(claims)]
    return Judged(loaded - start, time.perf_counter() - loaded, np.array(margins, dtype=float))


def kernel_peak(config: Any) -> float:
    """Operations a second on the model's widest product, at the best of several sizes and tries."""
    import torch

    from skill_runner.backbones.int8 import Int8Linear

    with warnings.catch_warnings(action="ignore"):
        layer = Int8Linear(torch.nn.Linear(config.hidden_size, config.intermediate_size)).pack()

    def rate(rows: int) -> float:
        product = partial(layer.kernel, torch.rand(rows, config.hidden_size))
        seconds = min(timeit.repeat(product, number=1, repeat=5))
        return 2 * rows * config.hidden_size * config.intermediate_size / seconds

    return max(map(rate, (120, 240, 480)))


def operations_a_token(config: Any, layers: int) -> int:
    """Those of the linear layers alone, so that attention counts as overhead."""
    keys = config.hidden_size * config.num_key_value_heads // config.num_attention_heads
    outputs = 2 * config.hidden_size + 2 * keys + 3 * config.intermediate_size
    return 2 * layers * config.hidden_size * outputs


def apart(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """The result of work in a fresh process, and its peak memory in GB."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result(), pool.submit(_peak).result()


def _peak() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def main(gguf: Path | None, layers: int, count: int, tokens: int) -> None:
    import torch

    from skill_runner.backbones.reader import Reader

    reader = Reader(granite_judge.MODEL, layers, ModelOptions(revision=granite_judge.REVISION))
    template = reader.template
    pairs = list(islice((pair for _, own in read_groups("skills") for pair in own), count))
    skill = template.decode(Prompt((), 0), template.tokens_of(pairs[0].text)[:tokens])
    claims = [Claim(skill, pair.statement) for pair in pairs]
    prompts = [template.encode(granite_judge.chat_of(claim)).tokens for claim in claims]
    least = len({each[: end + 1] for each in prompts for end in range(len(each))})
    threads = torch.get_num_threads()
    print(
        f"{len(set(claims))} claims behind {len(template.tokens_of(skill))} tokens, "
        f"{least:,} tokens in their trie, {layers} layers, {threads} threads"
    )

    narrow, narrow_peak = apart(judge, "int8", layers, claims)
    peak = kernel_peak(reader.config)
    wide, wide_peak = apart(judge, "float32", layers, claims)
    for name, each, memory in (("int8", narrow, narrow_peak), ("float32", wide, wide_peak)):
        print(f"{name}: {each.seconds:.1f} s, after {each.loading:.1f} s to load; {memory:.2f} GB")
    print(f"int8 is {wide.seconds / narrow.seconds:.2f} times as fast as float32")
    print(f"the same verdict on {((narrow.margins > 0) == (wide.margins > 0)).sum()} of {count}")
    print(f"margins differ by at most {abs(narrow.margins - wide.margins).max():.2f}")
    reached = least * operations_a_token(reader.config, layers) / narrow.seconds
    print(f"judging reaches {reached / peak:.0%} of the kernel's peak of {peak / 1e9:.0f} GOPS")

    gguf = gguf or Path("runs", f"granite-{layers}-layers.gguf")
    if not gguf.exists():
        apart(llama_cpp.write_gguf, reader.checkpoint.download(), layers, gguf)
    for flash in (False, True):
        (seconds, read), memory = apart(llama_cpp.read, gguf, prompts, threads, flash)
        print(
            f"llama.cpp in Q8_0, {'with' if flash else 'without'} flash attention: "
            f"{seconds:.1f} s for {read:,} tokens; {memory:.2f} GB; "
            f"int8 is {seconds / narrow.seconds:.2f} times as fast"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--gguf", type=Path, help="written unless it exists; by default in runs/")
    parser.add_argument("--layers", type=int, default=granite_judge.LAYERS)
    parser.add_argument("--claims", type=int, default=48)
    parser.add_argument("--tokens", type=int, default=700, help="of the Skill")
    given = parser.parse_args()
    main(given.gguf, given.layers, given.claims, given.tokens)
