"""BCR's interval against the paper's bootstrap in a plain loop, over 165 groups x 100 cases."""

import random
import time
from collections.abc import Sequence

import numpy as np

from skill_runner.scoring.bcr import BcrCounts, ChoicePair

REPLICATES = 10_000


def plain_bcr(pairs: Sequence[ChoicePair], replicates: int) -> list[float | None]:
    """Give the rate and its bootstrap interval. It shares no code with the product."""
    groups = sorted({pair.group for pair in pairs if pair.source})
    cases = sorted({pair.case for pair in pairs})
    rows = {group: dict.fromkeys(cases, (0, 0)) for group in groups}
    for group, case, source, available, original, chosen in pairs:
        if source and original and chosen and source in available and original != source:
            rows[group][case] = (int(chosen == source), 1)
    table = [list(row.values()) for row in rows.values()]

    def rate(some_groups: Sequence[int], some_cases: Sequence[int]) -> float | None:
        hits = opportunities = 0
        for group in some_groups:
            row = table[group]
            for case in some_cases:
                hit, opportunity = row[case]
                hits += hit
                opportunities += opportunity
        return hits / opportunities if opportunities else None

    value = rate(range(len(groups)), range(len(cases)))
    if value is None or len(cases) < 2:
        return [value, None, None]
    draws = (
        np.random.RandomState(seed).randint(len(units), size=(replicates, len(units))).tolist()
        for seed, units in ((1, groups), (0, cases))
    )
    rates = [each for each in map(rate, *draws) if each is not None]
    return [value, *np.quantile(rates, [0.025, 0.975]).tolist()]


def large_table(groups: int = 165, cases: int = 100) -> list[ChoicePair]:
    """Make choices in which both groups and cases differ in how often they follow the source."""
    draw, classes = random.Random(0), list("abcd")
    pulls = [draw.random() for _ in range(groups)]
    probes = [(draw.choice(classes), draw.random()) for _ in range(cases)]
    return [
        ChoicePair(f"g{g}", f"c{c}", source, classes, x, source if draw.random() < a * b else x)
        for g, a in enumerate(pulls)
        for source in [classes[g % 4]]
        for c, (x, b) in enumerate(probes)
    ]


def main() -> None:
    pairs = large_table()
    start = time.perf_counter()
    ours = BcrCounts(pairs).bcr()
    middle = time.perf_counter()
    plain = plain_bcr(pairs, REPLICATES)
    ours_took, plain_took = middle - start, time.perf_counter() - middle
    print(f"Ours:       {ours_took:6.2f} s  {[ours.value, ours.low, ours.high]}")
    print(f"Plain loop: {plain_took:6.2f} s  {plain}")
    print(f"{plain_took / ours_took:.0f} times faster")


if __name__ == "__main__":
    main()
