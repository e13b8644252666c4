"""The tests behind a verdict, and their correction for the claims of a whole report."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import scipy  # its submodules load when they are first used

from skill_runner.scoring.intervals import TAIL, Array

PERMUTATIONS = 9999
_POWER = 0.8


class Family:
    """Claims that are made together, each with a one-sided p. Holm's method corrects them.

    The level is one tail of a 95% interval, so a lone claim holds where its interval is above zero.
    """

    def __init__(self, ps: Iterable[float | None] = ()) -> None:
        self._ps = sorted(p for p in ps if p is not None)

    def __len__(self) -> int:
        return len(self._ps)

    def corrected(self, p: float) -> float:
        """Correct one of the family's p-values."""
        steps = ((len(self) - rank) * each for rank, each in enumerate(self._ps) if each <= p)
        return min(1, max(steps, default=p))

    def holds(self, p: float | None) -> bool:
        """Tell whether a claim survives the correction."""
        return p is not None and p <= TAIL and self.corrected(p) <= TAIL


def p_follows_source(scores: Array, sources: Sequence[int]) -> Array:
    """Test whether groups lean to their own source, by dealing the sources out again at random.

    Args:
        scores: How far each group leans to each class. Those are the last two axes.
        sources: The index of each group's class. Each source weighs the same.
    """
    deals = _deals(tuple(sources), scores.shape[-1])
    totals = scores.reshape(*scores.shape[:-2], -1) @ deals
    return (totals >= totals[..., :1] - 1e-9).mean(-1)


@lru_cache(maxsize=4)
def _deals(sources: tuple[int, ...], classes: int) -> Array:
    """Give each (group, class)'s weight in each deal. The first deal is the true one."""
    # NumPy freezes this generator's stream, so a run always scores to the same p.
    orders = np.random.RandomState(0).rand(PERMUTATIONS, len(sources)).argsort(axis=1)
    dealt = np.vstack([sources, np.array(sources)[orders]])
    weights = np.diag(1 / np.maximum(np.bincount(sources, minlength=classes), 1))
    return weights[dealt].reshape(len(dealt), -1).T


def sample_needed(n: int, half_width: float, gap: float, claims: int) -> int:
    """Say about how many users or groups would show a `gap`, four times in five.

    Args:
        n, half_width: The size of the sample at hand, and half the width of its interval.
        gap: The distance that the interval has to clear.
        claims: The size of the family.
    """
    error = half_width / scipy.special.stdtrit(n - 1, 1 - TAIL)
    errors_apart = scipy.special.ndtri(1 - TAIL / max(claims, 1)) + scipy.special.ndtri(_POWER)
    needed = max(n * (errors_apart * error / gap) ** 2 + 2, 1.25 * n)
    step = 5 if needed < 100 else 10 ** (int(math.log10(needed)) - 1)
    return step * math.ceil(needed / step)
