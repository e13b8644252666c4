"""Paired comparisons between two setups, of any track."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from skill_runner.errors import SkillLeakError
from skill_runner.progress import say
from skill_runner.runs.comparison import Difference, Side
from skill_runner.runs.figures import Figure
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.terminal import TextTable
from skill_runner.tracks import Registry
from skill_runner.tracks.migration import NOTE, MigratedFolder

Chosen = tuple[Path, Mapping[str, str]]  # a run, and the settings that choose among its setups


class Comparison(NamedTuple):
    differences: list[Difference]  # of every dimension, condition and part
    table: TextTable  # of the totals


def compare(first: Chosen, second: Chosen, registry: Registry) -> Comparison:
    """Subtract the second side's figures from the first's, over what both sides scored.

    Raises:
        SkillLeakError: If the runs are of different tracks, or nothing in them can be paired.
    """
    ours, theirs = (_side(*each, registry) for each in (first, second))
    track = registry.track_of(ours.run.folder)
    if (other := registry.track_of(theirs.run.folder)) is not track:
        raise SkillLeakError(f"A {track.name} run cannot be compared with a {other.name} run.")
    if any(isinstance(side.run.folder, MigratedFolder) for side in (ours, theirs)):
        say(NOTE)
    differences = track.compare(ours, theirs)
    if not any(each.n for each in differences):
        raise SkillLeakError(
            f"The two sides share no scored row and no {track.unit}. "
            "Name each setting in which they differ."
        )
    return Comparison(differences, _table(differences, ours.run, track.unit))


def _side(path: Path, wanted: Mapping[str, str], registry: Registry) -> Side:
    run = registry.open(path)
    return Side(run, wanted, registry.plug_ins_of(run.folder))


def _table(differences: list[Difference], run: FinishedRun, unit: str) -> TextTable:
    totals = [each for each in differences if each.is_total]
    defended = any(s.defense_applied is not None for d in totals for s in (d.first, d.second))
    lines = []
    for each in totals:
        scale, sides = run.measure(each.key["metric"]).unit, (each.first, each.second)
        figures = [*(Figure.scaled(scale, side.value) for side in sides), Figure.of(each, scale)]
        applied = " / ".join(str(Figure.scaled("rate", side.defense_applied)) for side in sides)
        unscored = " / ".join(str(side.unscored) for side in sides)
        cells = [*map(str, figures), str(each.n), *[applied] * defended, unscored]
        lines.append([_label(each.key), *cells])
    counts = [unit.capitalize(), *["Defense applied"] * defended, "Unscored"]
    title = f"Rates are in percent, with 95% intervals over the {unit} that both sides scored."
    title += " They are exploratory: none is corrected for the others."
    return TextTable(title, ["", "First", "Second", "Difference", *counts], lines)


def _label(key: Mapping[str, object]) -> str:
    shown = {k: v for k, v in key.items() if k != "track" and (k, v) != ("dimension", "all")}
    return " ".join(v if isinstance(v, str) else f"{name}={v}" for name, v in shown.items())
