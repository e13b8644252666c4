"""The vLLM engine, in process: the path for GPUs."""

import os
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from skill_runner import hardware
from skill_runner.backbones.interface import (
    BatchLimit,
    Completion,
    Generation,
    ModelOptions,
    Scoring,
)
from skill_runner.backbones.local import LocalEngine
from skill_runner.backbones.template import Tokens
from skill_runner.cache import chunks
from skill_runner.errors import SkillLeakError

_TOKEN_IDS_A_REQUEST = 20  # vLLM's default cap on log-probabilities


class VllmEngine(LocalEngine):
    batch_limit = BatchLimit(requests=1024, tokens=1_000_000)

    def __init__(self, name: str, options: ModelOptions) -> None:
        if not find_spec("vllm"):
            raise SkillLeakError(
                f"vLLM is not installed. Install this package's `vllm` extra, or use hf:{name}."
            )
        if options.dtype == "int8":
            raise SkillLeakError(f"--dtype int8 is for transformers. Use hf:{name}.")
        os.environ["VLLM_NO_USAGE_STATS"] = "1"
        os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
        os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
        super().__init__(name, options)
        public = {
            k: v for k, v in options.engine_args.items() if not k.endswith(("_token", "_key"))
        }
        self.identity = self.describe("vllm", dtype=options.dtype, engine_args=public)

    @cached_property
    def llm(self) -> Any:
        from vllm import LLM

        arguments = {
            "model": self.checkpoint.name,
            "dtype": self.options.dtype,
            "max_model_len": self.context,
            "tensor_parallel_size": self.options.tensor_parallel,
            "enable_prefix_caching": True,
            "generation_config": "vllm",  # not the model's own sampling defaults
            "structured_outputs_config": {"backend": "guidance", "disable_any_whitespace": True},
            **self.loader_args,
        }
        if hardware.best_device() == "cpu":
            # On a CPU, vLLM crashes when it splits the prompt of a seeded request.
            arguments |= {"enable_chunked_prefill": False, "max_num_batched_tokens": self.context}
        try:
            return LLM(**arguments | self.options.engine_args)
        except (RuntimeError, TypeError, ValueError) as error:
            raise SkillLeakError(f"vLLM could not start {self.checkpoint.name}: {error}") from error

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

        inputs = [{"prompt_token_ids": list(tokens)} for tokens in prompts]
        settings = [
            SamplingParams(top_p=1.0, top_k=0, detokenize=False, **each) for each in sampling
        ]
        try:
            results = self.llm.generate(inputs, settings, use_tqdm=False)
        except EngineDeadError as error:
            raise SkillLeakError("vLLM's engine died. Its log, above, gives the cause.") from error
        return [result.outputs[0] for result in results]
