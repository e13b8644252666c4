"""Balanced samples of groups and of test cases. A larger sample holds every smaller one."""

from collections import Counter
from collections.abc import Sequence

from skill_runner.cross_user.data import Annotation, Group
from skill_runner.cross_user.settings import Settings


def sample_groups(groups: Sequence[Group], count: int | None) -> list[Group]:
    """Takes next the group whose source, and then whose dose and style, are rarest so far."""
    if count is None or count >= len(groups):
        return list(groups)
    taken: Counter[object] = Counter()

    def traits(group: Group) -> list[object]:
        source, dose, style = group.source, group.dose, group.style
        mixed = [(source, dose), (source, style), (dose, style), group.order, group.schedule]
        return list(enumerate([source, dose, style, *mixed]))

    def rarity(group: Group) -> tuple[int, ...]:
        """A clean group comes after the four sources, which the excess needs."""
        by_source, *by_others = (taken[trait] for trait in traits(group))
        return by_source, not group.source, *by_others, -group.dose

    rest, sample = list(groups), []
    for _ in range(count):
        group = min(rest, key=rarity)
        rest.remove(group)
        taken.update(traits(group))
        sample.append(group)
    return sample


def sample_probes(tests: Sequence[Annotation], settings: Settings) -> list[Annotation]:
    """`tests` are in their tasks' order. The capabilities, and so the right brands, take turns."""
    seen: Counter[object] = Counter()
    rank = {}
    for each in tests:
        rank[each.case_id] = seen[each.stratum, each.capability]
        seen[each.stratum, each.capability] += 1
    dealt = sorted(tests, key=lambda each: rank[each.case_id])
    strata = ([each for each in dealt if each.stratum == name] for name in settings.strata)
    return [each for stratum in strata for each in stratum[: settings.probes]]
