"""Four engines behind one interface. Heavy libraries load only when an engine needs them."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from skill_runner.backbones.backbone import Backbone
from skill_runner.backbones.interface import Chat, Completion, Engine, Model, ModelOptions
from skill_runner.backbones.roles import Role, assign_roles
from skill_runner.backbones.rounds import AwaitingReplies
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.hardware import best_device
from skill_runner.progress import say

__all__ = [
    "AwaitingReplies",
    "Backbone",
    "Chat",
    "Completion",
    "Model",
    "ModelOptions",
    "Role",
    "assign_roles",
    "load_model",
    "split_spec",
]


def load_model(spec: str, *, cache: Cache | None = None, **options: object) -> Backbone:
    """Opens `vllm:ID`, `hf:ID`, `openai:NAME`, `batch:NAME`, or a bare ID or folder.

    `options` are the fields of `ModelOptions`. Weights load at the first call that needs them.
    """
    settings = ModelOptions.model_validate(options)
    if cache and cache.path and not settings.batch_dir:
        settings = settings.model_copy(update={"batch_dir": cache.path.with_name("batch")})
    return Backbone(_engine(spec, settings), cache, settings.reasoning_tokens)


def split_spec(spec: str) -> tuple[str | None, str]:
    """Give a SPEC's engine, which a bare ID or folder lacks, and its model's name."""
    kind, _, name = spec.partition(":")
    return (kind, name) if kind in ("vllm", "hf", "openai", "batch") else (None, spec)


def _engine(spec: str, options: ModelOptions) -> Engine:
    kind, name = split_spec(spec)
    if not kind:
        kind = "vllm" if find_spec("vllm") and best_device() == "cuda" else "hf"
        say(f"Running {name} on {'vLLM' if kind == 'vllm' else 'transformers'}.")
    if not name:
        raise SkillLeakError(
            f"{spec!r} names no model. Use vllm:ID, hf:ID, openai:NAME or batch:NAME."
        )
    if kind == "batch":
        from skill_runner.backbones.batch_engine import BatchEngine

        if not options.batch_dir:
            raise SkillLeakError(f"Outside a run, {spec} needs --batch-dir for its files.")
        return BatchEngine(name, options, options.batch_dir)
    spread = options.replicas > 1 or options.ray_address
    if kind == "openai":
        from skill_runner.backbones.server import ServerEngine

        if spread:
            say(f"{spec} is a server, so it gets no replicas. --concurrency sets its load.")
        return ServerEngine(name, options)
    return (_replicated if spread else _local)(kind, name, options)


def _local(kind: str, name: str, options: ModelOptions) -> Engine:
    if kind == "vllm":
        from skill_runner.backbones.vllm_engine import VllmEngine

        return VllmEngine(name, options)
    from skill_runner.backbones.hf_engine import TransformersEngine

    return TransformersEngine(name, options)


def _replicated(kind: str, name: str, options: ModelOptions) -> Engine:
    if not find_spec("ray"):
        raise SkillLeakError(
            "--replicas and --ray-address need Ray, which is not installed. "
            "Install this package's `ray` extra."
        )
    device = options.device or "cuda"
    if device.startswith("cuda:"):
        raise SkillLeakError(
            "Each replica gets its own GPU. Choose them with CUDA_VISIBLE_DEVICES."
        )
    from skill_runner.backbones.replicas import ReplicatedEngine

    one = _local(kind, name, options)
    # What was settled here must hold on every machine, as it is in the cache's keys.
    pinned = options.model_copy(update={key: one.identity[key] for key in ("revision", "dtype")})
    whole_name = str(Path(name).resolve()) if Path(name).is_dir() else name
    gpus = options.tensor_parallel if kind == "vllm" else int(device == "cuda")
    build = partial(_local, kind, whole_name, pinned)
    return ReplicatedEngine(one, build, options.replicas, options.ray_address, gpus)
