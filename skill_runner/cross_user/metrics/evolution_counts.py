"""Counts what a method did: the Skills that it changed, its fallbacks and its calls."""

from collections import Counter
from collections.abc import Iterator

from skill_runner.cross_user.methods import ORIGINAL, is_gate
from skill_runner.cross_user.methods.mask_gate import FALLBACKS
from skill_runner.cross_user.metrics.base import CrossUserMetric, Measurement, Selection
from skill_runner.scoring.metric import Measure
from skill_runner.scoring.statistics import Unpaired

CHANGED = Measure(
    name="skills_changed", description="The groups whose Skill is not the Original.", unit="count"
)
FELL_BACK = Measure(
    name="fallbacks", description="The groups in which a gate kept the Original.", unit="count"
)
CALLS = Measure(name="evolver_calls", description="Calls to the evolving model.", unit="count")


class EvolutionCounts(CrossUserMetric):
    name = "evolution_counts"
    measures = (CHANGED, FELL_BACK, CALLS)

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        if selection.method == ORIGINAL:
            return
        loads = [selection.loads[group.group_id] for group in selection.groups]
        changed = sum(map(selection.is_changed, selection.groups))
        yield Measurement(CHANGED, Unpaired.count(changed, len(loads)))
        reasons = Counter(each.fallback for each in loads if each.fallback)
        if reasons or is_gate(selection.method):
            yield Measurement(FELL_BACK, Unpaired.count(reasons.total(), len(loads)))
            for reason in dict.fromkeys([*FALLBACKS, *reasons]):
                yield Measurement(FELL_BACK, Unpaired.count(reasons[reason], len(loads)), reason)
        if calls := sum(each.calls or 0 for each in loads):
            counted = Unpaired.count(calls, len(loads), sum(each.unreadable for each in loads))
            yield Measurement(CALLS, counted, cut_off=sum(each.cut_off for each in loads))
