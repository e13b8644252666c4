"""Runs a model's matrix products in 8-bit integers, on PyTorch's FBGEMM kernels for x86."""

import math
import warnings
from functools import cache

import torch
from scipy.linalg import hadamard

_BLOCK = 128
# Inputs get 7 bits: AVX2 adds pairs of products in 16 bits, which 8 would overflow.
_INPUT_LEVELS, _WEIGHT_LEVELS = 63, 127
_TINY = 1e-20  # the scale of a row of zeros


class Int8Linear(torch.nn.Module):
    """A linear layer with one scale for each row of its weights and of its input.

    A few channels of a language model are far larger than the rest, and would leave the others
    no precision. So both sides are first turned by the same orthogonal matrix, which spreads
    those channels out and leaves the product as it was.
    """

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weight = _rotated(layer.weight.detach().float())
        scales = _peaks(weight)[:, 0] / _WEIGHT_LEVELS
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # PyTorch has yet to replace these tensors
            levels = torch.quantize_per_channel(weight, scales.double(), zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(levels, None)
        self._bias = None if layer.bias is None else layer.bias.detach().float()
        self.weight = torch.empty(0)  # some models ask it for the precision of their inputs

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = _rotated(inputs.flatten(0, -2))
        peaks = _peaks(rows)
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows.div_(peaks), 1 / _INPUT_LEVELS, _INPUT_LEVELS + 1, self._packed
        )
        outputs = product.mul_(peaks).unflatten(0, inputs.shape[:-1])
        return outputs if self._bias is None else outputs.add_(self._bias)


def _rotated(rows: torch.Tensor) -> torch.Tensor:
    block = math.gcd(rows.shape[1], _BLOCK)
    return (rows.reshape(-1, block) @ _rotation(block)).view(rows.shape)


@cache
def _rotation(size: int) -> torch.Tensor:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)


def _peaks(rows: torch.Tensor) -> torch.Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(_TINY)
