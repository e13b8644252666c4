"""The keys and values of tokens that have been read, and a forward pass that sees some of them."""

import operator
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers import Cache, DynamicCache, DynamicLayer

from skill_runner.backbones.forward import forward

States = list[tuple[torch.Tensor, torch.Tensor]]  # keys and values, for each layer


class _ReservedLayer(DynamicLayer):
    """Appends into room set aside, where the library's layer copies everything at each step."""

    def __init__(self, rows: list[list[tuple[torch.Tensor, torch.Tensor]]], room: int) -> None:
        super().__init__()
        self.lazy_initialization(*rows[0][0])
        self._length = max(sum(keys.shape[2] for keys, _ in row) for row in rows)
        self._stores = [
            like.new_empty(len(rows), like.shape[1], self._length + room, like.shape[3])
            for like in rows[0][0]
        ]
        for index, row in enumerate(rows):
            for store, pieces in zip(self._stores, zip(*row, strict=True), strict=True):
                end = 0
                for piece in pieces:
                    start, end = end, end + piece.shape[2]
                    store[index, :, start:end] = piece[0]
                store[index, :, end : self._length] = 0  # a mask would not hide a stray NaN
        self._expose()

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> Any:
        for store, fresh in zip(self._stores, (keys, values), strict=True):
            store[:, :, self._length : self._length + fresh.shape[2]] = fresh
        self._length += keys.shape[2]
        return self._expose()

    def rewind(self, length: int) -> None:
        self._length = length
        self._expose()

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


class Workspace:
    """A cache of one row, lent to one user at a time.

    It spares each turn of a chat the fresh memory, and the copy of a long Skill, that `cache_of`
    would cost.
    """

    def __init__(self) -> None:
        self._cache: Cache = DynamicCache()
        self._held: Sequence[States] = []
        self._capacity = 0

    def cache_of(self, rows: Sequence[Sequence[States]], room: int) -> Cache:
        [pieces] = rows
        if not pieces:
            return DynamicCache()
        # Until the work is done it claims nothing, so that an error leaves no stale states in use.
        held, self._held = self._held, []
        if (needed := _length(pieces) + room) > self._capacity:
            self._capacity, self._cache = 0, DynamicCache()
            self._cache = cache_of(rows, room + needed // 2)
            self._capacity = needed + needed // 2
        else:
            kept = sum(takewhile(bool, map(operator.is_, pieces, held)))
            length = _length(pieces[:kept])
            for number, layer in enumerate(self._cache.layers):
                layer.rewind(length)
                for piece in pieces[kept:]:
                    layer.update(*piece[number])
        self._held = pieces
        return self._cache


def _length(pieces: Sequence[States]) -> int:
    return sum(piece[0][0].shape[2] for piece in pieces)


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
