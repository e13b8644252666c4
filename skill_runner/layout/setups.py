"""Divides a run's rows among its setups: the things that a report compares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skill_runner.progress import printable
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.results import ResultRow

Part = tuple[str, Any]  # what a row is confined to, such as ("dose", 10)
WHOLE: Part = ("dimension", "all")


@dataclass(eq=False)
class Setup:
    """One way of making Skills, in one run."""

    run: FinishedRun
    method: str
    defense: str
    varied: dict[str, Any]  # its density, share, strength and seed
    rows: dict[tuple[str, str, Part], ResultRow] = field(default_factory=dict)
    label: str = ""
    id: str = ""  # in the page

    def row(self, metric: str, condition: str = "own", part: Part = WHOLE) -> ResultRow | None:
        return self.rows.get((metric, condition, part))

    def figure(self, metric: str, condition: str = "own", part: Part = WHOLE) -> Figure:
        return self.run.figure(self.row(metric, condition, part))


def setups_of(run: FinishedRun, naming: Sequence[str], unnamed: Sequence[str] = ()) -> list[Setup]:
    """Divide a run's rows among its setups.

    Args:
        run: The run.
        naming: The keys of a slice that tell setups apart.
        unnamed: The keys that are the same in every row. Any other key confines a row to a part.
    """
    setups: dict[str, Setup] = {}
    for row in run.results.rows:
        varied = {key: row.slice[key] for key in naming if key in row.slice}
        parts = [each for each in row.slice.items() if each[0] not in (*naming, *unnamed)]
        parts += [("dimension", row.dimension)] if row.dimension != "all" or not parts else []
        if len(parts) == 1:  # a row that is confined in two ways is in the CSV alone
            new = Setup(run, row.method, row.defense, varied)
            setup = setups.setdefault(repr((row.method, row.defense, varied)), new)
            setup.rows[row.metric, row.condition, parts[0]] = row
    return list(setups.values())


def parts_of(setups: Iterable[Setup], metric: str) -> list[Part]:
    """List the parts that a metric has rows for: the whole first, then by their kind."""
    held = dict.fromkeys(part for each in setups for name, _, part in each.rows if name == metric)
    kinds = list(dict.fromkeys(kind for kind, _ in held))
    return sorted(held, key=lambda part: (part != WHOLE, kinds.index(part[0])))


def part_name(part: Part) -> str:
    kind, value = part
    return printable(value if isinstance(value, str) else f"{kind} {value:g}")


def name_setups(setups: Sequence[Setup], prefix: str) -> None:
    """Give each setup its label, and its id in the page."""
    for number, (setup, label) in enumerate(zip(setups, labels(setups), strict=True), 1):
        setup.id, setup.label = f"{prefix}-{number}", label


def labels(setups: Sequence[Setup], without: str = "") -> list[str]:
    """Label setups by method and defense, and by only what else tells them apart."""
    keys = {key for each in setups for key in each.varied} - {without}
    differing = {key for key in keys if len({each.varied.get(key) for each in setups}) > 1}
    several_models = len({each.run.model for each in setups}) > 1

    def label(setup: Setup, *more: str) -> str:
        traits = [f"{key} {value}" for key, value in setup.varied.items() if key in differing]
        models = (Path(name).name for name in setup.run.model.split(" and "))
        traits += [" and ".join(models)] if several_models else []
        name = setup.method + (f" + {setup.defense}" if setup.defense != "none" else "")
        return printable(f"{name} ({', '.join([*traits, *more])})" if traits or more else name)

    short = [label(each) for each in setups]
    counts = Counter(short)
    return [
        text if counts[text] == 1 else label(each, each.run.name)
        for each, text in zip(setups, short, strict=True)
    ]
