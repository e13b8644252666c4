"""One forward pass of a transformers model, and what makes it quick on a CPU."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from skill_runner import hardware
from skill_runner.backbones.int8 import InParts, Int8Linear
from skill_runner.errors import SkillLeakError

_FEW_ROWS = 64
_MOST_PACKERS = 8  # each holds a spare copy of its layer


def forward(model: Any, cache: Any, **inputs: Any) -> tuple[torch.Tensor, Any]:
    """The logits and the grown cache.

    transformers renamed this argument, and vLLM pins releases from before that. A wrong name
    would be ignored silently, so it is read from the model.
    """
    names = inspect.signature(model.forward).parameters
    name = next(name for name in ("cache", "past_key_values", "cache_params") if name in names)
    output = model(**inputs, **{name: cache}, use_cache=True)
    return output.logits, output[name]


class _WeightFirstLinear(torch.nn.Linear):
    """The same product, transposed. For the few rows of a decoding step, BLAS does it faster."""

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        flat = rows.reshape(-1, self.in_features)
        if not 1 < len(flat) <= _FEW_ROWS:
            return super().forward(rows)
        product = (self.weight @ flat.T).T.contiguous().view(*rows.shape[:-1], -1)
        return product if self.bias is None else product + self.bias


class _PackedLinear(torch.nn.Module):
    """A bfloat16 product in a float32 model, with the weights laid out for oneDNN only once."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        # As plain attributes, these stay as they are when the model changes its precision.
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _FEW_ROWS)
        self.weight = torch.empty(0)  # some models ask it for the precision of their inputs
        self._bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            rows.bfloat16(), self._weight, self._bias, "none", [], ""
        )
        return product.float()


def tune_for_cpu(model: Any) -> None:
    if not torch.cuda.is_available():
        # The CPU kernel takes grouped keys with a mask. Without this they are copied at each step.
        os.environ.setdefault("TRANSFORMERS_SDPA_FORCE_GQA", "1")
    if model.dtype == torch.bfloat16 and hardware.fastest_dtype("cpu") == "bfloat16":
        _replace_products(model, _PackedLinear)
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
            layer.__class__ = _WeightFirstLinear


def quantize(model: Any) -> None:
    """Put the matrix products of a 16-bit model in int8, and the little that remains in float32."""
    if not _replace_products(model, Int8Linear):
        raise SkillLeakError(f"--dtype int8 does not support {type(model).__name__}.")
    layers = [layer for layer in model.modules() if isinstance(layer, Int8Linear)]
    # Packing needs spare memory, so it waits until the checkpoint is let go. PyTorch warns of
    # quantized tensors, which it has yet to replace.
    with warnings.catch_warnings(action="ignore"), _thread_for_each_core() as pool:
        list(pool.map(Int8Linear.pack, layers))
    for name, block in list(model.named_modules()):
        if name.endswith(".mlp") and len(inspect.signature(block.forward).parameters) == 1:
            model.set_submodule(name, InParts(block))


def _replace_products(model: Any, replacement: Callable[[Any], torch.nn.Module]) -> bool:
    """Attention on a CPU is several times quicker in float32, so only the products stay narrow.

    Left alone are models with other large weights, such as experts, which would double in size,
    and those outside the library's usual design, which may read a layer's weights themselves.
    """
    linear = [name for name, layer in model.named_modules() if type(layer) is torch.nn.Linear]
    owners = {name.rpartition(".")[0] for name, each in model.named_parameters() if each.dim() > 1}
    others = map(model.get_submodule, owners.difference(linear))
    plain = all(isinstance(layer, torch.nn.Embedding) for layer in others)
    if not (plain and model.is_backend_compatible()):
        return False
    with _thread_for_each_core() as pool:
        replaced = pool.map(lambda name: replacement(model.get_submodule(name)), linear)
        for name, layer in zip(linear, replaced, strict=True):
            model.set_submodule(name, layer)
    # The checkpoint's file stays in memory while any weight points into it. Let go, then widen.
    for weight in model.parameters():
        weight.data = weight.data.clone()
    model.float()
    return True


@contextmanager
def _thread_for_each_core() -> Iterator[ThreadPoolExecutor]:
    """Packing a layer's weights takes one core, so several layers are packed at once."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(min(cores, _MOST_PACKERS))
    torch.set_num_threads(1)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
