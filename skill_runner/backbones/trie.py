"""Runs a transformers model over token tries, so that a shared prefix is computed once.

A trie is laid out as one sequence. Each token carries its depth as its position, and a mask
lets it see its ancestors alone, which gives the same result as running each path by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import torch
from cachetools import LRUCache
from transformers import Cache, DynamicCache, DynamicLayer
from transformers.cache_utils import DynamicSlidingWindowLayer

from skill_runner.backbones.branches import BranchDecoder, Family
from skill_runner.backbones.forward import forward
from skill_runner.backbones.states import States, Workspace, cache_of, masked_pass, states_of
from skill_runner.backbones.template import Prompt, Tokens, common_length

_TOKENS_A_PASS = 512
_KEPT_TOKENS = 16_384  # of stems, and of turns: as many as a batch may have
_KEPT_STEM_BYTES = 3 * 2**30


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
        mostly_stem = shared - first.stem <= max(first.stem, 128)
        yield family, max(1, first.stem if mostly_stem else shared)


@dataclass
class _Segment:
    """What a chat's prompt adds to its last one, once read."""

    states: States
    logits: torch.Tensor  # of the token after it

    def __len__(self) -> int:
        return self.states[0][0].shape[2]


def _room_for(stem: States) -> int:
    """What a stem takes of the kept tokens. In a model with large states, a token takes more."""
    held = sum(keys.nbytes + values.nbytes for keys, values in stem)
    return min(max(stem[0][0].shape[2], held * _KEPT_TOKENS // _KEPT_STEM_BYTES), _KEPT_TOKENS)


class TrieRunner:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._trunks: LRUCache[Tokens, States] = LRUCache(_KEPT_TOKENS, getsizeof=_room_for)
        self._segments: LRUCache[Tokens, _Segment] = LRUCache(
            _KEPT_TOKENS, getsizeof=lambda segment: min(len(segment), _KEPT_TOKENS)
        )
        self._workspace = Workspace()

    def score(self, prompts: list[Prompt], choices: list[list[Tokens]]) -> list[list[float]]:
        scores = [[0.0] * len(options) for options in choices]
        for family, trunk in _families(prompts):
            asked = [(i, j, option) for i in family for j, option in enumerate(choices[i])]
            trie = _Trie.of([prompts[i].tokens + option[:-1] for i, _, option in asked], trunk)
            wanted: dict[int, list[tuple[int, int, int]]] = {}
            for slots, (i, j, option) in zip(trie.slots, asked, strict=True):
                for node, token in zip(slots[-len(option) :], option, strict=True):
                    wanted.setdefault(node, []).append((i, j, token))
            cache = cache_of([[self._trunk(trie.trunk)]], room=len(trie.nodes))
            for node, logits in self._read(trie, cache, set(wanted)):
                values = logits.float().log_softmax(0)[[token for _, _, token in wanted[node]]]
                for (i, j, _), value in zip(wanted[node], values.tolist(), strict=True):
                    scores[i][j] += value
        return scores

    def start(self, prompts: list[Prompt], steps: int) -> tuple[torch.Tensor, BranchDecoder]:
        """Reads the prompts. Gives the logits of each one's next token, and a way to go on."""
        if all(prompt.ends for prompt in prompts):
            return self._continue(prompts, steps)
        self._workspace = Workspace()  # its memory is needed here
        families = []
        logits: dict[int, torch.Tensor] = {}
        for family, own in self._read_prompts(prompts, last=1):
            families.append(family)
            logits |= own
        in_order = torch.cat([logits[index] for index in range(len(prompts))])
        return in_order, BranchDecoder(self._model, families, steps)

    def outputs(self, prompts: list[Prompt], last: int) -> torch.Tensor:
        """What the model gives at each prompt's `last` tokens, with nothing kept for a reply."""
        found = {i: each for _, own in self._read_prompts(prompts, last) for i, each in own.items()}
        return torch.stack([found[index] for index in range(len(prompts))])

    def _read_prompts(
        self, prompts: list[Prompt], last: int
    ) -> Iterator[tuple[Family, dict[int, torch.Tensor]]]:
        for members, trunk in _families(prompts):
            paths = [prompts[index].tokens for index in members]
            trie = _Trie.of(paths, min(trunk, min(map(len, paths)) - last))
            ends = [slots[-last:] for slots in trie.slots]
            cache = cache_of([[self._trunk(trie.trunk)]], room=len(trie.nodes))
            read = dict(self._read(trie, cache, {node for end in ends for node in end}))
            outputs = (torch.stack([read[node] for node in end]) for end in ends)
            visible = trie.visible([end[-1] for end in ends], len(trie.nodes))
            family = Family(members, [states_of(cache)], visible)
            yield family, dict(zip(members, outputs, strict=True))

    def _continue(self, prompts: list[Prompt], steps: int) -> tuple[torch.Tensor, BranchDecoder]:
        paths = [self._path(prompt) for prompt in prompts]
        segments = {key: segment for path in paths for key, segment in path.items()}
        lengths = torch.tensor([len(segment) for segment in segments.values()])
        visible = torch.tensor([[key in path for key in segments] for path in paths])
        pieces = [segment.states for segment in segments.values()]
        family = Family(
            list(range(len(prompts))), pieces, visible.repeat_interleave(lengths, dim=1)
        )
        logits = [segments[prompt.tokens].logits for prompt in prompts]
        decoder = BranchDecoder(self._model, [family], steps, self._workspace.cache_of)
        return torch.stack(logits), decoder

    def _path(self, prompt: Prompt) -> dict[Tokens, _Segment]:
        """Each segment is read in a pass of its own, so its states depend on its tokens alone.

        A resumed run, which has kept none, therefore computes the very same numbers.
        """
        path: dict[Tokens, _Segment] = {}
        for start, end in pairwise((0, *prompt.ends)):
            key = prompt.tokens[:end]
            if key not in self._segments:
                before = [segment.states for segment in path.values()]
                cache = self._workspace.cache_of([before], room=end - start)
                ids = torch.tensor([key[start:]], device=self._model.device)
                logits, cache = forward(self._model, cache, input_ids=ids, logits_to_keep=1)
                own = [
                    (k[:, :, start:].clone(), v[:, :, start:].clone()) for k, v in states_of(cache)
                ]
                self._segments[key] = _Segment(own, logits[0, -1])
            path[key] = self._segments[key]
        return path

    def _trunk(self, tokens: Tokens) -> States:
        if tokens not in self._trunks:
            ids = torch.tensor([tokens], device=self._model.device)
            _, cache = forward(self._model, DynamicCache(), input_ids=ids, logits_to_keep=1)
            self._trunks[tokens] = states_of(cache)
        return self._trunks[tokens]

    def _read(
        self, trie: _Trie, cache: Cache, wanted: set[int]
    ) -> Iterator[tuple[int, torch.Tensor]]:
        for start in range(0, len(trie.nodes), _TOKENS_A_PASS):
            nodes = range(start, min(start + _TOKENS_A_PASS, len(trie.nodes)))
            kept = [node for node in nodes if node in wanted]
            tokens = [trie.nodes[node][0] for node in nodes]
            visible = trie.visible(nodes, nodes.stop)
            places = [node - start for node in kept]
            logits = masked_pass(self._model, cache, [tokens], visible[None], places)
            yield from zip(kept, logits[0], strict=True)
