"""The fewest tokens that reading some prompts can take."""

from collections.abc import Iterable
from itertools import pairwise

from skill_runner.backbones.template import Tokens, common_length


def trie_size(prompts: Iterable[Tokens]) -> int:
    """In sorted order, each prompt shares the most with the one before it."""
    ordered = pairwise([(), *sorted(set(prompts))])
    return sum(len(prompt) - common_length(before, prompt) for before, prompt in ordered)
