"""Ranks that chance does not decide."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from skill_runner.scoring.intervals import Array, Spread
from skill_runner.scoring.significance import Family


def p_sizes_differ(difference: Spread, total: Spread) -> Array:
    """Test whether two paired excesses differ in size, whatever their signs.

    They are of one size where their difference is zero, or their sum is. So both must be ruled out.
    """
    return np.maximum(difference.p_off_zero(), total.p_off_zero())


def shared_ranks(sizes: Sequence[float], p_of: Callable[[int, int], float | None]) -> list[int]:
    """Rank entries that are in order, best first.

    An entry shares the rank of those before it, unless it is shown to leak more than one of them.

    Args:
        sizes: The size of each entry's excess.
        p_of: Gives `p_sizes_differ` for two entries, by their places. All pairs are one family.
    """
    ps = {pair: p_of(*pair) for pair in combinations(range(len(sizes)), 2)}
    family, first, ranks = Family(ps.values()), 0, []
    for place, size in enumerate(sizes):
        if any(sizes[at] < size and family.holds(ps[at, place]) for at in range(first, place)):
            first = place
        ranks.append(first + 1)
    return ranks
