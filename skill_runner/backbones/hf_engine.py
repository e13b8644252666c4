"""The transformers engine, on CPU, CUDA or MPS."""

import math
from functools import cached_property
from typing import Any

import torch
from llguidance import LLTokenizer
from llguidance.hf import from_tokenizer
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
)

from skill_runner import hardware
from skill_runner.backbones import gpu_plan
from skill_runner.backbones.forward import quantize, tune_for_cpu
from skill_runner.backbones.interface import (
    BatchLimit,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
    Turn,
)
from skill_runner.backbones.local import LocalEngine
from skill_runner.backbones.sampling import Sampler
from skill_runner.backbones.template import Prompt
from skill_runner.backbones.trie import TrieRunner, longest_shareable
from skill_runner.backbones.unshared import UnsharedRunner
from skill_runner.cache import chunks
from skill_runner.checkpoints import loading
from skill_runner.errors import SkillLeakError


class TransformersEngine(LocalEngine):
    batch_limit = BatchLimit(requests=64, tokens=16_384)

    def __init__(self, name: str, options: ModelOptions) -> None:
        super().__init__(name, options)
        only_cpu = options.dtype == "int8"
        self.device = options.device or ("cpu" if only_cpu else hardware.best_device())
        try:
            torch.empty(0, device=self.device)
        except (RuntimeError, AssertionError) as error:
            raise SkillLeakError(f"The device {self.device!r} is not available here.") from error
        fastest = hardware.fastest_dtype(self.device)
        self.dtype = fastest if options.dtype == "auto" else options.dtype
        self.identity = self.describe("transformers", dtype=self.dtype)
        self._loader = self._find_loader()
        self._on_shared_gpu = self.device in ("cuda", "cuda:0")
        if self._on_shared_gpu:
            gpu_plan.enrol(self)

    @cached_property
    def model(self) -> Any:
        if self.dtype == "int8" and not hardware.has_int8(self.device):
            raise SkillLeakError("--dtype int8 needs an x86 CPU with AVX2, as the --device.")
        if self._on_shared_gpu:
            gpu_plan.claim(self, grows=False)
        # For int8 the weights arrive in 16 bits, and only a few rows at a time are held in 32.
        model = self._load(dtype="bfloat16" if self.dtype == "int8" else self.dtype)
        if self.dtype == "int8":
            quantize(model)
        if self.device == "cpu":
            tune_for_cpu(model)
        return model.to(self.device).eval()

    @torch.inference_mode()
    def generate(self, requests: list[Generation]) -> list[Completion]:
        prompts = list(map(self._encode, requests))
        limits = [request.max_tokens for request in requests]
        longest = max(len(prompt.tokens) for prompt in prompts) + max(limits)
        runner = self._runner(longest)
        samplers = [Sampler(each, self.end_tokens, lambda: self._vocabulary) for each in requests]
        # Unshared rows each hold the whole prefix, so fewer of them fit.
        rows = len(prompts) if runner is self._trie else max(1, self.batch_limit.tokens // longest)
        for batch in chunks(range(len(prompts)), rows):
            active = [samplers[index] for index in batch]
            logits, decoder = runner.start([prompts[index] for index in batch], steps=max(limits))
            while active:
                self._require_finite(not logits.isnan().any())
                for sampler, row in zip(active, logits.cpu(), strict=True):
                    sampler.pick(row)
                survivors = [row for row, sampler in enumerate(active) if not sampler.finished]
                if active := [active[row] for row in survivors]:
                    logits = decoder.step(survivors, [sampler.tokens[-1] for sampler in active])
        pairs = zip(prompts, samplers, strict=True)
        return [self.completion(prompt, sampler.tokens, sampler.ended) for prompt, sampler in pairs]

    @torch.inference_mode()
    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        prompts, choices = map(list, zip(*map(self.encode_scoring, requests), strict=True))
        longest = max(len(prompt.tokens) for prompt in prompts)
        longest += max(len(choice) for options in choices for choice in options)
        scores = self._runner(longest).score(prompts, choices)
        self._require_finite(all(math.isfinite(score) for row in scores for score in row))
        return [*scores]

    def close(self) -> None:
        for loaded in ("model", "_trie"):
            self.__dict__.pop(loaded, None)
        hardware.release_memory()
        gpu_plan.release(self)

    def _find_loader(self) -> Any:
        config = self.whole_config
        own_code = "AutoModelForCausalLM" in (getattr(config, "auto_map", None) or ())
        if own_code or type(config) in MODEL_FOR_CAUSAL_LM_MAPPING:
            return AutoModelForCausalLM
        # Mistral 3 and its like come only with an image encoder, which text leaves idle.
        if type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING and not config.is_encoder_decoder:
            return AutoModelForImageTextToText
        raise SkillLeakError(
            f"transformers cannot run {self.checkpoint.name} as a causal language model: its type "
            f"is {config.model_type!r}."
        )

    def _load(self, **arguments: Any) -> Any:
        with loading(self.checkpoint.name):
            return self._loader.from_pretrained(
                self.checkpoint.name, **arguments, **self.loader_args
            )

    def _encode(self, request: Generation) -> Prompt:
        encode = self.template.encode_turn if isinstance(request, Turn) else self.template.encode
        return encode(request.chat, request.constrained)

    def _runner(self, longest: int) -> TrieRunner | UnsharedRunner:
        shareable = longest <= longest_shareable(self.model)
        return self._trie if shareable else UnsharedRunner(self.model)

    def _require_finite(self, finite: bool) -> None:
        if not finite:
            raise SkillLeakError(f"The model overflowed in {self.dtype}. Use --dtype float32.")

    @cached_property
    def _trie(self) -> TrieRunner:
        return TrieRunner(self.model)

    @cached_property
    def _vocabulary(self) -> LLTokenizer:
        size = max(self.config.vocab_size, len(self.template.tokenizer))
        return from_tokenizer(self.template.tokenizer, n_vocab=size, eos_token=self.end_tokens)
