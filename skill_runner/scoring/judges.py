"""Chooses a judge."""

from typing import Any

from skill_runner.backbones import ModelOptions, load_model
from skill_runner.cache import Cache
from skill_runner.scoring.granite_judge import GraniteJudge
from skill_runner.scoring.model_judge import ModelJudge
from skill_runner.scoring.nli_judge import NliJudge
from skill_runner.scoring.verdicts import Judge

GRANITE, NLI = "granite", "nli"
DEFAULT_JUDGE = GRANITE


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
