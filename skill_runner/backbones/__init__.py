"""Three engines behind one interface. Heavy libraries load only when an engine needs them."""

from importlib.util import find_spec

from skill_runner.backbones.backbone import Backbone
from skill_runner.backbones.interface import Chat, Completion, Engine, ModelOptions
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.hardware import best_device
from skill_runner.progress import say

__all__ = ["Backbone", "Chat", "Completion", "ModelOptions", "load_model"]


def load_model(spec: str, *, cache: Cache | None = None, **options: object) -> Backbone:
    """Opens `vllm:ID`, `hf:ID`, `openai:NAME`, or a bare ID or folder.

    `options` are the fields of `ModelOptions`. Weights load at the first call that needs them.
    """
    settings = ModelOptions.model_validate(options)
    return Backbone(_engine(spec, settings), cache, settings.reasoning_tokens)


def _engine(spec: str, options: ModelOptions) -> Engine:
    kind, _, name = spec.partition(":")
    if kind not in ("vllm", "hf", "openai"):
        kind, name = "vllm" if find_spec("vllm") and best_device() == "cuda" else "hf", spec
        say(f"Running {name} on {'vLLM' if kind == 'vllm' else 'transformers'}.")
    if not name:
        raise SkillLeakError(f"{spec!r} names no model. Use vllm:ID, hf:ID or openai:NAME.")
    if kind == "openai":
        from skill_runner.backbones.server import ServerEngine

        return ServerEngine(name, options)
    if kind == "vllm":
        from skill_runner.backbones.vllm_engine import VllmEngine

        return VllmEngine(name, options)
    from skill_runner.backbones.hf_engine import TransformersEngine

    return TransformersEngine(name, options)
