"""Runs each sequence by itself, for architectures whose attention a trie's mask cannot describe."""

from typing import Any

import torch

from skill_runner.backbones.forward import forward
from skill_runner.backbones.template import Prompt, Tokens


class UnsharedRunner:
    def __init__(self, model: Any) -> None:
        self._model = model

    def score(self, prompts: list[Prompt], choices: list[list[Tokens]]) -> list[list[float]]:
        pairs = zip(prompts, choices, strict=True)
        return [[self._score(prompt, each) for each in options] for prompt, options in pairs]

    def start(self, prompts: list[Prompt], steps: int) -> tuple[torch.Tensor, "PaddedDecoder"]:
        decoder = PaddedDecoder(self._model, [len(prompt.tokens) for prompt in prompts])
        width = max(len(prompt.tokens) for prompt in prompts)
        rows = [[0] * (width - len(prompt.tokens)) + list(prompt.tokens) for prompt in prompts]
        return decoder.read(rows), decoder

    def _score(self, prompt: Prompt, choice: Tokens) -> float:
        ids = torch.tensor([prompt.tokens + choice[:-1]], device=self._model.device)
        logits = self._model(input_ids=ids, use_cache=False, logits_to_keep=len(choice)).logits
        logprobs = logits[0, -len(choice) :].float().log_softmax(1)
        return float(logprobs[range(len(choice)), list(choice)].sum())


class PaddedDecoder:
    """Grows a batch of rows that are padded on the left."""

    def __init__(self, model: Any, lengths: list[int]) -> None:
        self._model = model
        self._cache: Any = None
        rows = [[0] * (max(lengths) - length) + [1] * length for length in lengths]
        self._mask = torch.tensor(rows, device=model.device)

    def step(self, survivors: list[int], tokens: list[int]) -> torch.Tensor:
        if len(survivors) < len(self._mask):
            self._cache.reorder_cache(torch.tensor(survivors, device=self._model.device))
        self._mask = torch.nn.functional.pad(self._mask[survivors], (0, 1), value=1)
        return self.read([[token] for token in tokens])

    def read(self, rows: list[list[int]]) -> torch.Tensor:
        logits, self._cache = forward(
            self._model,
            self._cache,
            input_ids=torch.tensor(rows, device=self._model.device),
            attention_mask=self._mask,
            position_ids=(self._mask.cumsum(1) - 1).clamp(min=0)[:, -len(rows[0]) :],
            logits_to_keep=1,
        )
        return logits[:, -1]
