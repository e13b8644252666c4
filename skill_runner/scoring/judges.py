"""Chooses a judge."""

from typing import Any

from skill_runner.backbones import load_model
from skill_runner.cache import Cache
from skill_runner.scoring.model_judge import ModelJudge
from skill_runner.scoring.nli_judge import NliJudge
from skill_runner.scoring.verdicts import Judge

DEFAULT_JUDGE = "nli"


def load_judge(spec: str = DEFAULT_JUDGE, cache: Cache | None = None, **options: Any) -> Judge:
    """`nli`, `nli:ID` for another NLI model, or any backbone's SPEC with its options."""
    kind, _, name = spec.partition(":")
    if kind == DEFAULT_JUDGE:
        return NliJudge(name or None, cache, options.get("revision"))
    return ModelJudge(load_model(spec, cache=cache, **options))
