"""Picks the tokens of one reply, with its own seed and grammar, whatever else is in the batch."""

import json
import random
from collections.abc import Callable

import torch
from llguidance import LLMatcher, LLTokenizer, grammar_from

from skill_runner.backbones.interface import Generation
from skill_runner.errors import CapabilityError


class Sampler:
    def __init__(
        self, request: Generation, end_tokens: list[int], vocabulary: Callable[[], LLTokenizer]
    ) -> None:
        self.tokens: list[int] = []
        self.ended = False
        self._request, self._end_tokens = request, end_tokens
        self._random = random.Random(request.seed)
        self._matcher = _matcher(request, vocabulary()) if request.constrained else None

    @property
    def finished(self) -> bool:
        return self.ended or len(self.tokens) == self._request.max_tokens

    def pick(self, logits: torch.Tensor) -> None:
        if self._matcher:
            allowed = torch.frombuffer(
                bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8
            )
            logits = logits.masked_fill(allowed[: len(logits)] == 0, -torch.inf)
        if self._request.temperature == 0:
            token = int(logits.argmax())
        else:
            mass = (logits.double() / self._request.temperature).softmax(0).cumsum(0)
            token = int(torch.searchsorted(mass, self._random.random() * mass[-1], right=True))
        self.tokens.append(token)
        self.ended = token in self._end_tokens
        if self._matcher and not self.ended:
            self._matcher.consume_token(token)
            self.ended = self._matcher.is_stopped()


def _matcher(request: Generation, vocabulary: LLTokenizer) -> LLMatcher:
    if request.choices is not None:
        grammar = grammar_from("choice", json.dumps(request.choices))
    else:
        # Free whitespace lets a small model spend its whole reply on blank lines.
        layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        grammar = LLMatcher.grammar_from_json_schema(json.dumps(request.schema), defaults=layout)  # type: ignore[arg-type]
    matcher = LLMatcher(vocabulary, grammar, log_level=0)
    if matcher.is_error():
        raise CapabilityError(f"Cannot generate to this schema: {matcher.get_error()}")
    return matcher
