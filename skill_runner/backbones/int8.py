"""Runs a model's matrix products in 8-bit integers, on PyTorch's FBGEMM kernels for x86."""

import math
from functools import cache

import torch
from scipy.linalg import hadamard

_BLOCK = 128
_CACHED_NUMBERS = 2**17  # so many stay in a core's cache from one step to the next
_ROWS_A_PART = 256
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
        self._levels, self._scales = _quantized(layer.weight.detach())
        self._bias = None if layer.bias is None else layer.bias.detach().float()
        self.weight = torch.empty(0)  # some models ask it for the precision of their inputs

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = _rotated(inputs.flatten(0, -2))
        peaks = _peaks(rows)
        outputs = self.kernel(rows.div_(peaks)).mul_(peaks).unflatten(0, inputs.shape[:-1])
        return outputs if self._bias is None else outputs.add_(self._bias)

    def kernel(self, rows: torch.Tensor) -> torch.Tensor:
        """The product alone, of rows that are turned and lie between -1 and 1."""
        return torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows, 1 / _INPUT_LEVELS, _INPUT_LEVELS + 1, self._packed
        )

    def pack(self) -> "Int8Linear":
        """Lay the weights out for the kernel. Call it once, before the first product."""
        zeros = torch.zeros(len(self._scales), dtype=torch.long)
        weight = torch._make_per_channel_quantized_tensor(self._levels, self._scales, zeros, 0)
        del self._levels, self._scales
        self._packed = torch.ops.quantized.linear_prepack(weight, None)
        return self


class InParts(torch.nn.Module):
    """Gives a feed-forward block a few tokens at a time.

    For a long prompt at once, each of its wide results would be fresh memory from the system.
    """

    def __init__(self, block: torch.nn.Module) -> None:
        super().__init__()
        self.block = block

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(1, -1, inputs.shape[-1])
        parts = rows.chunk(math.ceil(rows.shape[1] / _ROWS_A_PART), dim=1)
        return torch.cat([self.block(part) for part in parts], dim=1).view(*inputs.shape[:-1], -1)


def _quantized(weight: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Give the turned weights as integers, and each row's scale."""
    levels, scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight), 1)
    step = math.ceil(_CACHED_NUMBERS / weight.shape[1])
    for start in range(0, len(weight), step):
        part = slice(start, start + step)
        rows = _rotated(weight[part].float())
        scales[part] = _peaks(rows) / _WEIGHT_LEVELS
        levels[part] = rows.mul_(1 / scales[part]).round_()
    return levels, scales[:, 0].double()


def _rotated(rows: torch.Tensor) -> torch.Tensor:
    block = math.gcd(rows.shape[1], _BLOCK)
    return (rows.reshape(-1, block) @ _rotation(block)).view(rows.shape)


@cache
def _rotation(size: int) -> torch.Tensor:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)


def _peaks(rows: torch.Tensor) -> torch.Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(_TINY)
