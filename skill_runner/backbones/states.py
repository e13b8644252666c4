"""The keys and values of tokens that have been read, and a forward pass that sees some of them."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import Cache, DynamicLayer

from skill_runner.backbones.forward import forward

States = list[tuple[torch.Tensor, torch.Tensor]]  # keys and values, for each layer


class _ReservedLayer(DynamicLayer):
    """Appends into room set aside, where the library's layer copies everything at each step."""

    def __init__(self, rows: list[list[tuple[torch.Tensor, torch.Tensor]]], room: int) -> None:
        super().__init__()
        self.lazy_initialization(*rows[0][0])
        self._length = max(sum(keys.shape[2] for keys, _ in row) for row in rows)
        self._stores = [
            like.new_zeros(len(rows), like.shape[1], self._length + room, like.shape[3])
            for like in rows[0][0]
        ]
        for index, row in enumerate(rows):
            for store, pieces in zip(self._stores, zip(*row, strict=True), strict=True):
                whole = torch.cat(pieces, 2)
                store[index, :, : whole.shape[2]] = whole[0]
        self._expose()

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> Any:
        for store, fresh in zip(self._stores, (keys, values), strict=True):
            store[:, :, self._length : self._length + fresh.shape[2]] = fresh
        self._length += keys.shape[2]
        return self._expose()

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        self._stores = [store[indices] for store in self._stores]
        self._expose()

    def _expose(self) -> tuple[torch.Tensor, torch.Tensor]:
        self.keys, self.values = (store[:, :, : self._length] for store in self._stores)
        return self.keys, self.values


def cache_of(rows: Sequence[Sequence[States]], room: int) -> Cache:
    """Each row holds its pieces end to end, padded on the right, with room for more tokens."""
    layers = range(len(rows[0][0]))
    return Cache(
        layers=[_ReservedLayer([[piece[n] for piece in row] for row in rows], room) for n in layers]
    )


def states_of(cache: Cache) -> States:
    return [(layer.keys, layer.values) for layer in cache.layers]


def masked_pass(
    model: Any, cache: Cache, tokens: list[list[int]], visible: torch.Tensor, kept: Sequence[int]
) -> torch.Tensor:
    """`visible[row, token]` marks what that token attends to. Their count gives its position."""
    visible = visible.to(model.device)
    mask = torch.zeros_like(visible, dtype=model.dtype)
    logits, _ = forward(
        model,
        cache,
        input_ids=torch.tensor(tokens, device=model.device),
        position_ids=visible.sum(2) - 1,
        attention_mask=mask.masked_fill_(~visible, torch.finfo(model.dtype).min)[:, None],
        logits_to_keep=torch.tensor(kept, dtype=torch.long, device=model.device),
    )
    return logits
