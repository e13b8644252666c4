"""One forward pass of a transformers model, and what makes it quick on a CPU."""

import inspect
import os
from typing import Any

import torch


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
        if not 1 < len(flat) <= 64:
            return super().forward(rows)
        product = (self.weight @ flat.T).T.contiguous().view(*rows.shape[:-1], -1)
        return product if self.bias is None else product + self.bias


def tune_for_cpu(model: Any) -> None:
    if not torch.cuda.is_available():
        # The CPU kernel takes grouped keys with a mask. Without this they are copied at each step.
        os.environ.setdefault("TRANSFORMERS_SDPA_FORCE_GQA", "1")
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
            layer.__class__ = _WeightFirstLinear
