"""Deals a run's sources to its groups at random, 200 times. Excess BCR should average zero."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

from skill_runner.cross_user.data import SOURCES
from skill_runner.cross_user.metrics.bcr import counts_of
from skill_runner.cross_user.score import Scorer
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.bcr import BcrCounts, ChoicePair

DRAWS = 200


def reassigned(pairs: Sequence[ChoicePair]) -> list[float]:
    """Each group keeps its choices, and gets another group's source."""
    sources = {pair.group: pair.source for pair in pairs if pair.source}
    draw, excesses = random.Random(0), []
    for _ in range(DRAWS):
        dealt = dict(zip(sources, draw.sample([*sources.values()], len(sources)), strict=True))
        moved = [pair._replace(source=dealt[pair.group]) for pair in pairs if pair.source]
        if (excess := BcrCounts(moved, SOURCES).excess().value) is not None:
            excesses.append(excess)
    return excesses


def main(run: Path) -> None:
    scorer = Scorer(RunFolder(run))
    for method in scorer.settings.methods[1:]:
        if excesses := reassigned(counts_of(scorer.selection(method)).pairs):
            error = stdev(excesses) / len(excesses) ** 0.5
            print(f"{method}: mean {fmean(excesses):.2%}, standard error {error:.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
