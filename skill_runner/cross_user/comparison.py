"""Paired differences between two cross-user methods, of one run or of two."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from skill_runner.cross_user.metrics.base import Selection
from skill_runner.cross_user.migration import same_version
from skill_runner.cross_user.score import Scorer
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say
from skill_runner.runs.comparison import Difference, Side, shared_key


def compare(first: Side, second: Side) -> list[Difference]:
    """Pair the methods that differ only in the named settings, over their shared groups and cases.

    Raises:
        SkillLeakError: If the runs had other evidence, under which a case's id means another case.
    """
    if not same_version(first.run.folder, second.run.folder):
        raise SkillLeakError(
            "The runs had other versions of the map cases or of their prompts. Nothing is paired."
        )
    if first.run.setting("data") != second.run.setting("data"):
        raise SkillLeakError("The runs had other evidence or designs, so nothing can be paired.")
    ours = Scorer(first.run.folder, first.plug_ins)
    same_run = first.run.folder.path == second.run.folder.path
    theirs = ours if same_run else Scorer(second.run.folder, second.plug_ins)
    differences: list[Difference] = []
    notes: list[str] = []
    for a, b in product(_chosen(first, ours), _chosen(second, theirs)):
        if (key := shared_key(first, a, second, b)) is None:
            continue
        sides = ours.selection(a["method"]), theirs.selection(b["method"])
        differences += _differences(key, ours, theirs, *_in_common(*sides))
        for scorer, method in ((ours, a["method"]), (theirs, b["method"])):
            notes += scorer.method_notes(method) if method in scorer.settings.methods[1:] else ()
    for note in dict.fromkeys(notes):
        say(note)
    return differences


def _chosen(side: Side, scorer: Scorer) -> list[dict[str, Any]]:
    methods, setting = [*scorer.settings.methods, *scorer.baselines], scorer.settings.slice
    return side.choose([{"track": "cross-user", "method": m, **setting} for m in methods], dict)


def _in_common(first: Selection, second: Selection) -> tuple[Selection, Selection]:
    groups = [group for group in first.groups if group in second.groups]
    turns = {probe.case_id: probe.turns for probe in second.probes}
    # A case that either side stopped at the choice gives score10 in neither.
    probes = [
        probe.model_copy(update={"turns": min(probe.turns, turns[probe.case_id])})
        for probe in first.probes
        if probe.case_id in turns
    ]
    return replace(first, groups=groups, probes=probes), replace(
        second, groups=groups, probes=probes
    )


def _differences(
    key: dict[str, Any], ours: Scorer, theirs: Scorer, first: Selection, second: Selection
) -> Iterator[Difference]:
    counterparts = {
        (*part.items(), each.measure.name, each.dimension): each.statistic
        for part, each in theirs.measurements(second)
    }
    for part, each in ours.measurements(first):
        other = counterparts.get((*part.items(), each.measure.name, each.dimension))
        if other and (paired := each.statistic.paired_with(other)):
            row = {"metric": each.measure.name, "condition": "own", "dimension": each.dimension}
            unscored = each.statistic.unscored, other.unscored
            difference = Difference.of(key | row | part, paired, unscored)
            difference.is_total = not part
            yield difference
