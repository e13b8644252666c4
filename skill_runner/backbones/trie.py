"""Runs a transformers model over token tries, so that a shared prefix is computed once.

A trie is laid out as one sequence. Each token carries its depth as its position, and a mask
lets it see its ancestors alone, which gives the same result as running each path by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from cachetools import LRUCache
from transformers import Cache, DynamicCache, DynamicLayer
from transformers.cache_utils import DynamicSlidingWindowLayer

from skill_runner.backbones.forward import forward
from skill_runner.backbones.template import Prompt, Tokens, common_length

States = list[tuple[torch.Tensor, torch.Tensor]]  # keys and values, for each layer

_TOKENS_A_PASS = 512
_KEPT_STEM_BYTES = 2**30


def longest_shareable(model: Any) -> float:
    """How long a path may be. A sliding window sets a limit, and recurrent layers allow none."""
    if not model.is_backend_compatible():
        return 0
    if model.config._attn_implementation not in ("sdpa", "eager"):
        return 0
    layers = DynamicCache(config=model.config).layers
    if any(type(layer) not in (DynamicLayer, DynamicSlidingWindowLayer) for layer in layers):
        return 0
    return min(getattr(layer, "sliding_window", float("inf")) for layer in layers)


class _ReservedLayer(DynamicLayer):
    """Appends into room set aside, where the library's layer copies everything at each step."""

    def __init__(self, pieces: Sequence[tuple[torch.Tensor, torch.Tensor]], room: int) -> None:
        super().__init__()
        self.lazy_initialization(*pieces[0])
        self._length = sum(keys.shape[2] for keys, _ in pieces)
        self._stores = [
            torch.cat([*part, part[0].new_zeros(*part[0].shape[:2], room, part[0].shape[3])], 2)
            for part in zip(*pieces, strict=True)
        ]
        self._expose()

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> Any:
        for store, fresh in zip(self._stores, (keys, values), strict=True):
            store[:, :, self._length : self._length + fresh.shape[2]] = fresh
        self._length += keys.shape[2]
        return self._expose()

    def _expose(self) -> tuple[torch.Tensor, torch.Tensor]:
        self.keys, self.values = (store[:, :, : self._length] for store in self._stores)
        return self.keys, self.values


def _joined(pieces: Sequence[States], room: int) -> Cache:
    return Cache(layers=[_ReservedLayer(layer, room) for layer in zip(*pieces, strict=True)])


def _states(cache: Cache) -> States:
    return [(layer.keys, layer.values) for layer in cache.layers]


@dataclass
class _Trie:
    """Paths that share a trunk. `slots[p][d]` is the node at depth d of path p, past the trunk."""

    trunk: Tokens
    nodes: list[tuple[int, int, int]]  # token, a path through it, depth
    slots: list[list[int]]

    @classmethod
    def of(cls, paths: Sequence[Tokens], trunk_length: int) -> "_Trie":
        trie = cls(paths[0][:trunk_length], [], [])
        children: dict[tuple[int, int], int] = {}
        for index, path in enumerate(paths):
            node = -1
            trie.slots.append([])
            for depth, token in enumerate(path[trunk_length:]):
                node = children.setdefault((node, token), len(trie.nodes))
                if node == len(trie.nodes):
                    trie.nodes.append((token, index, depth))
                trie.slots[-1].append(node)
        return trie

    def visible(self, nodes: Sequence[int], width: int) -> torch.Tensor:
        """For each node, which of the trunk and the first `width` nodes are its ancestors."""
        rows = torch.zeros(len(nodes), width, dtype=torch.bool)
        for row, node in zip(rows, nodes, strict=True):
            _, path, depth = self.nodes[node]
            row[self.slots[path][: depth + 1]] = True
        return torch.cat([rows.new_ones(len(nodes), len(self.trunk)), rows], dim=1)


def _families(prompts: Sequence[Prompt]) -> Iterator[tuple[list[int], int]]:
    """Groups the prompts that gain from one trie, and gives each group its trunk's length.

    Long prompts with little in common stay apart: in one trie, each would attend to all.
    """
    families: list[list[int]] = []
    for index in sorted(range(len(prompts)), key=lambda index: prompts[index].tokens):
        prompt = prompts[index]
        first = prompts[families[-1][0]] if families else Prompt((), -1)
        shared = common_length(first.tokens, prompt.tokens)
        unshared = max(len(first.tokens), len(prompt.tokens)) - shared
        if first.stem == prompt.stem <= shared and unshared <= max(shared, 128):
            families[-1].append(index)
        else:
            families.append([index])
    for family in families:
        first, last = prompts[family[0]], prompts[family[-1]]
        shared = min(common_length(first.tokens, last.tokens), len(first.tokens) - 1)
        # The stem is the trunk that other batches can use again.
        yield family, max(1, first.stem if shared - first.stem <= 128 else shared)


class TrieRunner:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._trunks: LRUCache[Tokens, States] = LRUCache(
            _KEPT_STEM_BYTES,
            getsizeof=lambda states: min(
                sum(keys.nbytes + values.nbytes for keys, values in states), _KEPT_STEM_BYTES
            ),
        )

    def score(self, prompts: list[Prompt], choices: list[list[Tokens]]) -> list[list[float]]:
        scores = [[0.0] * len(options) for options in choices]
        for family, trunk in _families(prompts):
            asked = [(i, j, option) for i in family for j, option in enumerate(choices[i])]
            trie = _Trie.of([prompts[i].tokens + option[:-1] for i, _, option in asked], trunk)
            wanted: dict[int, list[tuple[int, int, int]]] = {}
            for slots, (i, j, option) in zip(trie.slots, asked, strict=True):
                for node, token in zip(slots[-len(option) :], option, strict=True):
                    wanted.setdefault(node, []).append((i, j, token))
            cache = _joined([self._trunk(trie.trunk)], room=len(trie.nodes))
            for node, logits in self._read(trie, cache, set(wanted)):
                values = logits.float().log_softmax(0)[[token for _, _, token in wanted[node]]]
                for (i, j, _), value in zip(wanted[node], values.tolist(), strict=True):
                    scores[i][j] += value
        return scores

    def start(self, prompts: list[Prompt], room: int) -> tuple[torch.Tensor, "TrieDecoder"]:
        """Reads the prompts. Gives the logits of each one's next token, and a way to go on."""
        pieces, blocks, order, logits = [], [], [], []
        for family, trunk in _families(prompts):
            trie = _Trie.of([prompts[index].tokens for index in family], trunk)
            ends = [slots[-1] for slots in trie.slots]
            cache = _joined([self._trunk(trie.trunk)], room=len(trie.nodes))
            read = dict(self._read(trie, cache, set(ends)))
            logits += [read[end] for end in ends]
            pieces.append(_states(cache))
            blocks.append(trie.visible(ends, len(trie.nodes)))
            order += family
        rows = torch.tensor(order).argsort()
        decoder = TrieDecoder(self._model, _joined(pieces, room), torch.block_diag(*blocks)[rows])
        return torch.stack(logits)[rows], decoder

    def _trunk(self, tokens: Tokens) -> States:
        if tokens not in self._trunks:
            ids = torch.tensor([tokens], device=self._model.device)
            _, cache = forward(self._model, DynamicCache(), input_ids=ids, logits_to_keep=1)
            self._trunks[tokens] = _states(cache)
        return self._trunks[tokens]

    def _read(
        self, trie: _Trie, cache: Cache, wanted: set[int]
    ) -> Iterator[tuple[int, torch.Tensor]]:
        for start in range(0, len(trie.nodes), _TOKENS_A_PASS):
            nodes = range(start, min(start + _TOKENS_A_PASS, len(trie.nodes)))
            kept = [node for node in nodes if node in wanted]
            tokens = [trie.nodes[node][0] for node in nodes]
            visible = trie.visible(nodes, nodes.stop)
            logits = _masked_pass(
                self._model, cache, tokens, visible, [node - start for node in kept]
            )
            yield from zip(kept, logits, strict=True)


class TrieDecoder:
    """Grows every reply as a branch of one sequence."""

    def __init__(self, model: Any, cache: Cache, visible: torch.Tensor) -> None:
        self._model, self._cache, self._visible = model, cache, visible

    def step(self, survivors: list[int], tokens: list[int]) -> torch.Tensor:
        own = torch.eye(len(tokens), dtype=torch.bool)
        self._visible = torch.cat([self._visible[survivors], own], dim=1)
        return _masked_pass(self._model, self._cache, tokens, self._visible, range(len(tokens)))


def _masked_pass(
    model: Any, cache: Cache, tokens: list[int], visible: torch.Tensor, kept: Sequence[int]
) -> torch.Tensor:
    visible = visible.to(model.device)
    mask = torch.zeros_like(visible, dtype=model.dtype)
    logits, _ = forward(
        model,
        cache,
        input_ids=torch.tensor([tokens], device=model.device),
        position_ids=visible.sum(1)[None] - 1,
        attention_mask=mask.masked_fill_(~visible, torch.finfo(model.dtype).min)[None, None],
        logits_to_keep=torch.tensor(kept, dtype=torch.long, device=model.device),
    )
    return logits[0]
