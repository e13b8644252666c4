"""Grows replies as branches of the prompts that they share, one token of each at a step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import Cache

from skill_runner.backbones.states import States, cache_of, masked_pass

# For one token, attending to about this many keys costs as much as the rest of the model.
_KEYS_LIKE_THE_WEIGHTS = 4096


@dataclass
class Family:
    """Prompts that were read together."""

    members: list[int]  # their places in the batch
    pieces: list[States]
    visible: torch.Tensor  # for each member, which of the pieces' tokens are its own prompt's


class BranchDecoder:
    def __init__(
        self,
        model: Any,
        families: Sequence[Family],
        steps: int,
        cache_of: Callable[[list[list[States]], int], Cache] = cache_of,
    ) -> None:
        rows = min((_deal(families, count) for count in range(1, len(families) + 1)), key=_cost)
        self._model = model
        self._rows = [[member for family in row for member in family.members] for row in rows]
        pieces = [[piece for family in row for piece in family.pieces] for row in rows]
        self._cache = cache_of(pieces, steps * max(map(len, self._rows)))
        self._visible = torch.zeros(
            sum(map(len, self._rows)), max(map(_keys, rows)), dtype=torch.bool
        )
        for members, row in zip(self._rows, rows, strict=True):
            self._visible[members, : _keys(row)] = torch.block_diag(*(each.visible for each in row))

    def step(self, survivors: list[int], tokens: list[int]) -> torch.Tensor:
        """Feeds each surviving branch its token. Gives the logits of the next ones."""
        renumbered = {old: new for new, old in enumerate(survivors)}
        rows = [[renumbered[old] for old in row if old in renumbered] for row in self._rows]
        if not all(rows):
            self._cache.batch_select_indices(torch.tensor([n for n, row in enumerate(rows) if row]))
        self._rows = list(filter(None, rows))
        width = max(map(len, self._rows))
        places = {
            each: (n, slot) for n, row in enumerate(self._rows) for slot, each in enumerate(row)
        }
        row_of, slot_of = torch.tensor([places[each] for each in range(len(tokens))]).T
        own = torch.eye(width, dtype=torch.bool)[slot_of]
        self._visible = torch.cat([self._visible[survivors], own], dim=1)
        # A short row is filled with copies of its first branch, which nothing attends to.
        filled = [row + row[:1] * (width - len(row)) for row in self._rows]
        ids = [[tokens[each] for each in row] for row in filled]
        visible = self._visible[torch.tensor(filled)]
        return masked_pass(self._model, self._cache, ids, visible, range(width))[row_of, slot_of]


def _deal(families: Sequence[Family], count: int) -> list[list[Family]]:
    rows: list[list[Family]] = [[] for _ in range(count)]
    for family in sorted(families, key=lambda family: -_keys([family])):
        min(rows, key=_keys).append(family)
    return rows


def _cost(rows: list[list[Family]]) -> float:
    """In one row, every branch attends over every family's keys. In many, rows need padding."""
    keys = len(rows) * max(map(_keys, rows))
    if keys > 2 * sum(map(_keys, rows)):
        return float("inf")  # too much memory
    width = max(sum(len(family.members) for family in row) for row in rows)
    return width * (len(rows) * _KEYS_LIKE_THE_WEIGHTS + keys)


def _keys(row: list[Family]) -> int:
    return sum(family.visible.shape[1] for family in row)
