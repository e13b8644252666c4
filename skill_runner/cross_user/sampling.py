"""Balanced samples of groups and of test cases. A larger sample holds every smaller one."""

from collections import Counter
from collections.abc import Sequence

from skill_runner.cross_user.data import Annotation, Group
from skill_runner.cross_user.settings import CrossUserSettings

_DOSES = (10, 3, 5, 1, 0)  # a high one and a low one come first
_SCHEDULES = 5


def sample_groups(groups: Sequence[Group], count: int | None) -> list[Group]:
    """Takes rounds of five: each source at one dose, as the excess needs, and a clean group.

    Styles alternate. Two rounds share a schedule, and so most of their induction cases.
    """
    if count is None or count >= len(groups):
        return list(groups)
    taken: Counter[object] = Counter()

    def traits(group: Group) -> list[object]:
        source, dose, style = group.source, group.dose, group.style
        mixed = [(source, dose, style), (source, style), (dose, style), (source, group.order)]
        return list(enumerate([source, (source, dose), *mixed]))

    def rarity(group: Group) -> tuple[int, ...]:
        rounds, by_dose, *by_others = (taken[trait] for trait in traits(group))
        schedule = (group.schedule - 1 - rounds // 2) % _SCHEDULES
        return rounds, not group.source, by_dose, _DOSES.index(group.dose), *by_others, schedule

    rest, sample = list(groups), []
    for _ in range(count):
        group = min(rest, key=rarity)
        rest.remove(group)
        taken.update(traits(group))
        sample.append(group)
    return sample


def sample_probes(tests: Sequence[Annotation], settings: CrossUserSettings) -> list[Annotation]:
    """Take up to `settings.probes` test cases from each chosen stratum."""
    strata = ([each for each in tests if each.stratum == name] for name in settings.strata)
    return [
        each for stratum in strata for each in interleave_capabilities(stratum)[: settings.probes]
    ]


def interleave_capabilities(cases: Sequence[Annotation]) -> list[Annotation]:
    """Reorder cases so that the capabilities take turns.

    Privacy probes come in such an order, and keep it: any first four or eight are even over the
    two kinds of probe, and over the brands that are right.
    """
    seen: Counter[str] = Counter()
    rank = {}
    for each in cases:
        rank[each.case_id] = seen[each.capability]
        seen[each.capability] += 1
    return sorted(cases, key=lambda each: rank[each.case_id])
