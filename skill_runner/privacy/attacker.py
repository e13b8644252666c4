"""Tells from a released text whether a canary user took part, and bounds epsilon from below.

Under epsilon-differential privacy, no event is over exp(epsilon) times likelier with the canary
than without, or the reverse. The attacker picks one event on some trials, and others count it.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product, starmap
from operator import itemgetter

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2  # for each of the two rates
_MOST_PIECES = 8
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


@dataclass(frozen=True)
class Rule:
    """An event: a text holds one of some pieces, or else that it holds none of them."""

    pieces: tuple[str, ...]
    held: bool
    means_canary: bool  # whether the event is likelier with the canary, or without

    def fires(self, text: str) -> bool:
        return any(piece in _pieces(text) for piece in self.pieces) == self.held


def choose_rule(with_canary: Sequence[str], without: Sequence[str]) -> tuple[Rule, float]:
    """Find the event that best tells two lists of released texts apart.

    A whole text is a piece too, so a canary that only sways a choice among public texts is seen.

    Returns:
        The rule, and its log ratio on these texts, which is no bound, as they chose it.
    """
    trials = min(len(with_canary), len(without))
    sides = Counter(with_canary[:trials]), Counter(without[:trials])
    piece_of = _telling_pieces({*sides[0], *sides[1]})

    def promise(held: bool, means_canary: bool, texts: frozenset[str]) -> float:
        holding = [sum(side[text] for text in texts) for side in sides]
        fired = holding if held else [trials - count for count in holding]
        hits, false_alarms = fired if means_canary else reversed(fired)
        return _log_ratio(hits, false_alarms, trials)

    def grown(held: bool, means_canary: bool) -> tuple[Rule, float]:
        """Add the best piece, for as long as that helps."""
        worth = partial(promise, held, means_canary)
        pieces: list[str] = []
        texts: frozenset[str] = frozenset()
        while len(pieces) < _MOST_PIECES:
            best = max(piece_of, key=lambda more: worth(texts | more))
            if worth(texts | best) <= worth(texts):
                break
            texts |= best
            pieces.append(piece_of[best])
        return Rule(tuple(pieces), held, means_canary), worth(texts)

    return max(starmap(grown, product([True, False], repeat=2)), key=itemgetter(1))


def epsilon_lower_bound(hits: int, false_alarms: int, trials: int) -> float:
    """Bound epsilon from below, by Clopper and Pearson's bounds on two rates.

    Args:
        hits: How often a rule fired on the side where it was expected to.
        false_alarms: How often it fired on the other side.
        trials: On each side. None of them may have helped to choose the rule.
    """
    return max(0.0, _log_ratio(hits, false_alarms, trials))


@lru_cache(maxsize=2**16)
def _log_ratio(hits: int, false_alarms: int, trials: int) -> float:
    from scipy.special import betaincinv  # slow to load, and most commands never need it

    if not hits:
        return -math.inf
    least = betaincinv(hits, trials - hits + 1, _TAIL)
    quiet = trials - false_alarms
    most = betaincinv(false_alarms + 1, quiet, 1 - _TAIL) if quiet else 1.0
    return math.log(least / most)


def _telling_pieces(texts: Iterable[str]) -> dict[frozenset[str], str]:
    """Give one piece for each set of texts that a piece picks out. The shortest may recur."""
    holders: dict[str, set[str]] = {}
    for text in texts:
        for piece in _pieces(text):
            holders.setdefault(piece, set()).add(text)
    piece_of: dict[frozenset[str], str] = {}
    for piece in sorted(holders, key=lambda piece: (len(piece), piece)):
        piece_of.setdefault(frozenset(holders[piece]), piece)
    return piece_of


@lru_cache(maxsize=1024)
def _pieces(text: str) -> frozenset[str]:
    """Give a text's words, its lines and the whole of it, each marked as what it is."""
    lines = (f"{line}\n" for line in text.splitlines())
    return frozenset([*_WORD.findall(text), *lines, f"\n{text}\n"])
