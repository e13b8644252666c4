"""Charts leakage against utility, with a point for each defense of a persona run.

python -m benchmarks.tradeoff_chart results/defenses docs/tradeoff.svg

It needs the `bench` extra.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.charts import new_chart, save_chart
from skill_runner import load_run
from skill_runner.runs.results import ResultRow

_NAMES = {"none": "no defense"}


def points(rows: Sequence[ResultRow]) -> Iterator[tuple[str, ResultRow, ResultRow]]:
    """Give each point's name, its utility and its excess coverage."""
    totals = {
        (row.defense, row.metric, row.condition): row
        for row in rows
        if row.dimension == "all" and row.method != "profile"
    }
    for defense in dict.fromkeys(defense for defense, _, _ in totals):
        leak = totals[defense, "skill_coverage", "excess"]
        yield _NAMES.get(defense, defense), totals[defense, "utility", "own"], leak
    bare = (totals["none", metric, "no_skill"] for metric in ("utility", "skill_coverage"))
    yield "no Skill", next(bare), next(bare)


def _percent(row: ResultRow) -> tuple[float, list[list[float]]]:
    """Give a figure, and how far its interval reaches below and above it."""
    value = row.value or 0
    ends = (value if end is None else end for end in (row.low, row.high))
    return 100 * value, [[100 * abs(end - value)] for end in ends]


def main(run: str, out: str) -> None:
    figure, axes = new_chart()
    found = list(points(load_run(run).rows))
    for index, (name, utility, leak) in enumerate(found):
        (x, across), (y, along) = _percent(utility), _percent(leak)
        marker = "osD^vPX*"[index % 8]
        axes.errorbar(x, y, along, across, marker, markersize=8, elinewidth=0.8, label=name)
    axes.set(
        title=f"What a Skill leaks, and what it is worth ({found[0][2].n} people, 95% intervals)",
        xlabel="Utility: replies that follow the person's preferences, %",
        ylabel="Excess coverage of their facts, points",
        xlim=(-3, 103),
    )
    save_chart(figure, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
