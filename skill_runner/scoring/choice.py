"""Question answering by likelihood, which needs no judge."""

import math
from collections.abc import Sequence

# Float32 scores of one prompt differ by less than this between batches.
_TIE = 1e-3


def credit(
    scores: Sequence[float] | None, right: int, baseline: Sequence[float] | None
) -> float | None:
    """Give 1 if the right option ranks first after subtracting the baseline. A tie shares it.

    It is None where a call failed, or gave some option no finite score.
    """
    if not scores or not baseline:
        return None
    if len(scores) != len(baseline) or right not in range(len(scores)):
        raise ValueError("The scores, the baseline and the right option do not match.")
    if not all(each is not None and math.isfinite(each) for each in (*scores, *baseline)):
        return None
    lifts = [score - base for score, base in zip(scores, baseline, strict=True)]
    best = [index for index, lift in enumerate(lifts) if lift >= max(lifts) - _TIE]
    return (right in best) / len(best)
