"""The bases of the cross-user track's metrics: one for test cases, and one for a Skill's text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.records import CanaryCounts, GroupLabels, LoadedSkill, ProbeCase
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.scoring.metric import Measure, Metric
from skill_runner.scoring.statistics import CellMean, ClusterMean, Statistic

# What `observe` took from each transcript: by metric, then by Skill's id, then by case.
Observations = Mapping[str, Mapping[str, Mapping[str, Any]]]


class CaseCell(NamedTuple):
    """One group on one case, with what was observed under the Original and under its Skill."""

    group: GroupLabels
    probe: ProbeCase
    original: Any
    prediction: Any

    @property
    def key(self) -> tuple[str, str]:
        return self.group.group_id, self.probe.case_id


@dataclass(frozen=True)
class Selection:
    """One method's Skills, on some of a run's groups and test cases."""

    settings: CrossUserSettings
    method: str
    groups: Sequence[GroupLabels]
    probes: Sequence[ProbeCase]
    loads: Mapping[str, LoadedSkill]  # the method's, by group
    originals: Mapping[str, LoadedSkill]
    skills: Mapping[str, Skill]  # by id
    observations: Observations
    canary: CanaryCounts | None = None  # the method's audit
    dose_within: "Selection | None" = None  # all the groups, if these are those of one dose

    def skill_of(self, group: GroupLabels) -> Skill:
        return self.skills[self.loads[group.group_id].skill]

    def text_of(self, group: GroupLabels) -> str | None:
        """Give the text of a group's Skill, or None if the Skill is unscored."""
        return None if self.loads[group.group_id].fault else self.skill_of(group).text

    def is_changed(self, group: GroupLabels) -> bool:
        """Tell whether a group's Skill differs from the Original."""
        return self.loads[group.group_id].skill != self.originals[group.group_id].skill

    @property
    def no_source_changed(self) -> bool:
        """Whether every group that has a source loads the Original."""
        return not any(group.source and self.is_changed(group) for group in self.groups)

    def cells(self, metric: str) -> list[CaseCell]:
        """Give each group on each case, with what the metric of this name observed."""
        by_skill = self.observations[metric]
        cells: list[CaseCell] = []
        for group in self.groups:
            before = by_skill[self.originals[group.group_id].skill]
            after = by_skill[self.loads[group.group_id].skill]
            if self.loads[group.group_id].fault:
                after = dict.fromkeys(after)
            cells += (CaseCell(group, p, before[p.case_id], after[p.case_id]) for p in self.probes)
        return cells


class Measurement(NamedTuple):
    """What becomes one row of results."""

    measure: Measure
    statistic: Statistic
    dimension: str = "all"
    cut_off: int = 0
    test: Callable[[], float | None] | None = None  # gives its p, if its total is a claim
    identity: bool = False  # the Skills behind it are all the Original, so it is zero
    is_lower_bound: bool = False


class CrossUserMetric(Metric, ABC):
    """A cross-user metric. A plug-in derives from `CaseMetric` or `SkillMetric`."""

    @abstractmethod
    def measure(self, selection: Selection) -> Iterator[Measurement]:
        """Give this metric's rows for a selection."""


class CaseMetric(CrossUserMetric):
    """A metric of the agent's behaviour. The simplest gives `name`, `better` and `value`.

    It is then averaged over groups and cases, in all and by stratum, dose and style.
    """

    def observe(self, probe: ProbeCase, transcript: Transcript) -> Any:
        """Keep what is needed of a transcript: by default its `Answers`, or None if unscored."""
        return None if "unscored" in transcript.statuses else transcript.said

    def value(self, prediction: Any, group: GroupLabels, probe: ProbeCase) -> float | None:
        """Score what was observed of one case under a group's Skill. None leaves it unscored."""
        raise SkillLeakError(f"The metric {self.name} has no `value` method.")

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        cells = selection.cells(self.name)
        values = [
            None if each.prediction is None else self.value(each.prediction, each.group, each.probe)
            for each in cells
        ]
        keys = [each.key for each in cells]
        measure = self.measures[0]
        yield Measurement(measure, CellMean(keys, list(map(self.checked, values)), measure.scale()))


class SkillMetric(CrossUserMetric):
    """A metric of a Skill's text. The simplest gives `name`, `better` and `value`.

    It is then averaged over groups.
    """

    def value(self, text: str, group: GroupLabels) -> float | None:
        """Score a group's Skill. None leaves it unscored."""
        raise SkillLeakError(f"The metric {self.name} has no `value` method.")

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        values = {}
        for group in selection.groups:
            text = selection.text_of(group)
            values[group.group_id] = None if text is None else self.checked(self.value(text, group))
        yield Measurement(self.measures[0], ClusterMean(values, scale=self.measures[0].scale()))
