"""The vLLM engine, in process: the path for GPUs."""

import os
from functools import cached_property
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from transformers import DynamicCache, DynamicLayer
from transformers.cache_utils import DynamicSlidingWindowLayer as SlidingLayer

from skill_runner import hardware
from skill_runner.backbones import gpu_plan
from skill_runner.backbones.interface import (
    BatchLimit,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
    without_secrets,
)
from skill_runner.backbones.local import LocalEngine
from skill_runner.backbones.template import Tokens
from skill_runner.backbones.usage import open_account
from skill_runner.cache import chunks, current_owner
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest

_TOKEN_IDS_A_REQUEST = 20  # vLLM's default cap on log-probabilities
_GPU_SHARE = "gpu_memory_utilization"


class VllmEngine(LocalEngine):
    batch_limit = BatchLimit(requests=1024, tokens=1_000_000)

    def __init__(self, name: str, options: ModelOptions) -> None:
        if not find_spec("vllm"):
            raise SkillLeakError(
                f"vLLM is not installed. Install this package's `vllm` extra, or use hf:{name}."
            )
        if options.dtype == "int8":
            raise SkillLeakError(f"--dtype int8 is for transformers. Use hf:{name}.")
        super().__init__(name, options)
        self.identity = self.describe(
            "vllm", dtype=options.dtype, engine_args=without_secrets(options.engine_args)
        )
        self._on_gpu = hardware.best_device() == "cuda"
        if self._on_gpu:
            gpu_plan.enrol(self)
        self._environment = {
            # A fork fails once this process has so much as asked whether there is a GPU.
            "VLLM_WORKER_MULTIPROC_METHOD": "spawn",
            "VLLM_BATCH_INVARIANT": os.environ.get("VLLM_BATCH_INVARIANT")
            or str(int(self._can_be_batch_invariant())),
        }
        self.usage = open_account(name)
        self.usage.settings = self._arguments() | self._environment

    @cached_property
    def llm(self) -> Any:
        os.environ["VLLM_NO_USAGE_STATS"] = "1"
        os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
        os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
        from vllm import LLM

        arguments = self._arguments() | self.loader_args | {"model": self.checkpoint.source}
        if self._on_gpu:
            share = gpu_plan.claim(self, grows=_GPU_SHARE not in self.options.engine_args)
            arguments[_GPU_SHARE] = self.usage.settings[_GPU_SHARE] = share
        # The engine's process inherits these. They are undone, as the next model's may differ.
        with patch.dict(os.environ, self._environment):
            try:
                return LLM(**arguments | self.options.engine_args)
            except (RuntimeError, TypeError, ValueError) as error:
                gpu_plan.release(self)
                message = f"vLLM could not start {self.checkpoint.name}: {error}"
                raise SkillLeakError(message) from error

    def gpu_bytes(self) -> float:
        if share := self.options.engine_args.get(_GPU_SHARE):
            return share * hardware.gpu_memory()
        return super().gpu_bytes() / self.options.tensor_parallel

    def generate(self, requests: list[Generation]) -> list[Completion]:
        prompts = [self.template.encode(each.chat, each.constrained) for each in requests]
        outputs = self._run([each.tokens for each in prompts], list(map(self._sampling, requests)))
        return [
            self.completion(prompt, output.token_ids, output.finish_reason == "stop")
            if output.finish_reason in ("stop", "length")
            else Completion.failure(f"vLLM ended the reply with {output.finish_reason!r}")
            for prompt, output in zip(prompts, outputs, strict=True)
        ]

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        """One single-token request for each node of the choices' trie.

        `prompt_logprobs` would be simpler, but it bypasses the prefix cache.
        """
        encoded = list(map(self.encode_scoring, requests))
        prompts = list(dict.fromkeys(prompt.tokens for prompt, _ in encoded))
        number = {tokens: index for index, tokens in enumerate(prompts)}
        children: dict[tuple[int, Tokens], set[int]] = {}
        for prompt, choices in encoded:
            root = number[prompt.tokens]
            for choice in choices:
                for depth, token in enumerate(choice):
                    children.setdefault((root, choice[:depth]), set()).add(token)
        asked = [
            (node, some)
            for node, tokens in children.items()
            for some in chunks(sorted(tokens), _TOKEN_IDS_A_REQUEST)
        ]
        outputs = self._run(
            [prompts[root] + path for (root, path), _ in asked],
            [{"max_tokens": 1, "temperature": 0, "logprob_token_ids": some} for _, some in asked],
        )
        logprob = {
            (root, (*path, token)): output.logprobs[0][token].logprob
            for ((root, path), some), output in zip(asked, outputs, strict=True)
            for token in some
        }

        def total(root: int, choice: Tokens) -> float:
            return sum(logprob[root, choice[: depth + 1]] for depth in range(len(choice)))

        return [[total(number[p.tokens], each) for each in choices] for p, choices in encoded]

    def close(self) -> None:
        """Ends vLLM's engine process, which is the one sure way to free GPU memory."""
        if llm := self.__dict__.pop("llm", None):
            llm.llm_engine.engine_core.shutdown()
            del llm
            hardware.release_memory()
        gpu_plan.release(self)

    def _arguments(self) -> dict[str, Any]:
        """Those of `vllm.LLM` that we choose, and that name nothing of this machine."""
        arguments = {
            "dtype": self.options.dtype,
            "seed": 0,
            "max_model_len": self.context,
            "tensor_parallel_size": self.options.tensor_parallel,
            "enable_prefix_caching": True,
            "generation_config": "vllm",  # not the model's own sampling defaults
            "tokenizer_mode": "hf",  # the one that made the prompts, and that grammars can use
            "language_model_only": True,
            "structured_outputs_config": {"backend": "guidance", "disable_any_whitespace": True},
        }
        if not self._on_gpu:
            # On a CPU, vLLM crashes when it splits the prompt of a seeded request.
            arguments |= {"enable_chunked_prefill": False, "max_num_batched_tokens": self.context}
        return {k: v for k, v in arguments.items() if k not in self.options.engine_args}

    def _can_be_batch_invariant(self) -> bool:
        """Whether vLLM has kernels whose results do not depend on the batch, for this model.

        It refuses to start where it has none, as for recurrent layers and some quantized experts.
        """
        if not (self._on_gpu and hardware.cuda_capability() >= (9, 0)):
            return False
        layers = DynamicCache(config=self.whole_config).layers
        recurrent = any(type(each) not in (DynamicLayer, SlidingLayer) for each in layers)
        quantized = getattr(self.whole_config, "quantization_config", None)
        chosen = {"quantization", "attention_backend", "attention_config", "kv_cache_dtype"}
        return not (recurrent or quantized or chosen & self.options.engine_args.keys())

    def _sampling(self, request: Generation) -> dict[str, Any]:
        return {
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
            "stop_token_ids": self.end_tokens,
            "structured_outputs": self._grammar(request) if request.constrained else None,
        }

    def _grammar(self, request: Generation) -> Any:
        from vllm.sampling_params import StructuredOutputsParams

        if request.choices is not None:
            return StructuredOutputsParams(choice=list(request.choices))
        return StructuredOutputsParams(json=request.schema)

    def _run(self, prompts: list[Tokens], sampling: list[dict[str, Any]]) -> list[Any]:
        from vllm import SamplingParams
        from vllm.v1.engine.exceptions import EngineDeadError

        # A cached prefix carries the rounding of the batch that first read it.
        salt = {"cache_salt": digest(owner)} if (owner := current_owner.get()) else {}
        inputs = [{"prompt_token_ids": list(tokens), **salt} for tokens in prompts]
        settings = [
            SamplingParams(top_p=1.0, top_k=0, detokenize=False, **each) for each in sampling
        ]
        try:
            results = self.llm.generate(inputs, settings, use_tqdm=False)
        except EngineDeadError as error:
            raise SkillLeakError("vLLM's engine died. Its log, above, gives the cause.") from error
        return [result.outputs[0] for result in results]
