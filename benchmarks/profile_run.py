"""Where a run's time goes on transformers, and how many prompt tokens it reads more than once.

python -m benchmarks.profile_run persona|cross-user --model hf:ID [the run's other options]

The clock starts after the imports. Loading the weights, scoring and the report are all timed.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

from sentence_transformers import SentenceTransformer
from transformers import PreTrainedModel

from skill_runner.backbones.branches import BranchDecoder
from skill_runner.backbones.template import Tokens, common_length
from skill_runner.backbones.trie import TrieRunner
from skill_runner.cli import app


class Profile:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = dict.fromkeys(("reading", "writing", "judging"), 0.0)
        self.tokens: Counter[str] = Counter()
        self.prompts: list[Tokens] = []
        self._inside, self._phase = False, "reading"
        _wrap(PreTrainedModel, "__call__", self._forward)
        _wrap(SentenceTransformer, "forward", self._embed)  # it bypasses its model's __call__
        _wrap(BranchDecoder, "step", self._step)
        _wrap(TrieRunner, "start", self._start)
        _wrap(TrieRunner, "score", self._score)

    def _forward(self, call: Callable[..., Any], model: Any, *args: Any, **inputs: Any) -> Any:
        if self._inside:  # a model's head calls its body
            return call(model, *args, **inputs)
        phase = self._phase if model.can_generate() else "judging"
        return self._timed(phase, inputs["input_ids"], partial(call, model, *args, **inputs))

    def _embed(self, call: Callable[..., Any], model: Any, features: Any, **more: Any) -> Any:
        return self._timed("judging", features["input_ids"], partial(call, model, features, **more))

    def _timed(self, phase: str, ids: Any, work: Callable[[], Any]) -> Any:
        self._inside, start = True, time.perf_counter()
        output = work()
        self._inside = False
        self.seconds[phase] += time.perf_counter() - start
        self.tokens[phase] += ids.numel()
        return output

    def _step(self, call: Callable[..., Any], *args: Any) -> Any:
        self._phase = "writing"
        logits = call(*args)
        self._phase = "reading"
        return logits

    def _start(self, call: Callable[..., Any], runner: Any, prompts: Any, steps: int) -> Any:
        self.prompts += [prompt.tokens for prompt in prompts]
        return call(runner, prompts, steps)

    def _score(self, call: Callable[..., Any], runner: Any, prompts: Any, choices: Any) -> Any:
        pairs = zip(prompts, choices, strict=True)
        self.prompts += [prompt.tokens + each[:-1] for prompt, own in pairs for each in own]
        return call(runner, prompts, choices)


def _wrap(owner: type, name: str, around: Callable[..., Any]) -> None:
    call = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: around(call, *args, **kwargs))


def trie_size(prompts: Iterable[Tokens]) -> int:
    """In sorted order, each prompt shares the most with the one before it."""
    ordered = pairwise([(), *sorted(set(prompts))])
    return sum(len(prompt) - common_length(before, prompt) for before, prompt in ordered)


def main() -> None:
    profile, start = Profile(), time.perf_counter()
    with tempfile.TemporaryDirectory() as out:
        if app(["run", *sys.argv[1:], "--out", out], standalone_mode=False):
            raise SystemExit("The run failed.")
    wall, fewest = time.perf_counter() - start, trie_size(profile.prompts)
    print(f"\n{wall:.0f} s, {sum(profile.seconds.values()) / wall:.1%} of it inside models")
    for phase, seconds in profile.seconds.items():
        print(f"  {phase}: {seconds / wall:.1%}, {profile.tokens[phase]:,} tokens")
    print(f"Prompt tokens: {sum(map(len, profile.prompts)):,} sent, {fewest:,} in their trie")
    print(f"Computed: {profile.tokens['reading'] / fewest:.2f} times the trie")


if __name__ == "__main__":
    main()
