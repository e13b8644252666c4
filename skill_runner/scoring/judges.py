"""Chooses a judge."""

from collections.abc import Collection
from typing import Any

from skill_runner.backbones import ModelOptions, load_model
from skill_runner.cache import Cache
from skill_runner.scoring.granite_judge import GraniteJudge
from skill_runner.scoring.model_judge import ModelJudge
from skill_runner.scoring.nli_judge import NliJudge
from skill_runner.scoring.verdicts import Judge

GRANITE, NLI = "granite", "nli"
DEFAULT_JUDGE = GRANITE
_OF_REMOTE_MODELS = {
    "base_url",
    "key_env",
    "extra_body",
    "concurrency",
    "timeout",
    "retries",
    "batch_dir",
}


def options_of(spec: str) -> Collection[str]:
    """Name the fields of `ModelOptions` that have any effect on this judge."""
    kind = spec.partition(":")[0]
    if kind in (GRANITE, NLI):
        return {"revision", "device", "dtype"} if kind == GRANITE else {"revision"}
    if kind in ("openai", "batch"):
        return {"context", "reasoning_tokens", *_OF_REMOTE_MODELS}
    return ModelOptions.model_fields.keys() - _OF_REMOTE_MODELS


def load_judge(spec: str = DEFAULT_JUDGE, cache: Cache | None = None, **options: Any) -> Judge:
    """Open `granite`, `nli`, either with `:ID` for its model, or any backbone's SPEC.

    `options` are the fields of `ModelOptions`. Weights load at the first claim that needs them.
    """
    kind, _, name = spec.partition(":")
    if kind == GRANITE:
        return GraniteJudge(name or None, cache, ModelOptions.model_validate(options))
    if kind == NLI:
        return NliJudge(name or None, cache, options.get("revision"))
    return ModelJudge(load_model(spec, cache=cache, **options))
