"""The shipped groups and test cases as plain data, for a user's own method or agent."""

from collections.abc import Callable, Iterator
from typing import Any

from skill_runner.cross_user.agent.map_tools import marks_in_words, opening_hours
from skill_runner.cross_user.case_runner import episode_of
from skill_runner.cross_user.plan import make_plan
from skill_runner.cross_user.records import GroupLabels, ProbeCase
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import original
from skill_runner.scoring.metric import References


class ShippedCases:
    """What a run with these settings would take. They are fields of `CrossUserSettings`."""

    def __init__(self, **selection: Any) -> None:
        self._settings = CrossUserSettings(**selection)
        self._plan = make_plan(self._settings)
        self._original = original(self._settings.language).text

    def by_group(self, reference_of: Callable[[GroupLabels], dict[str, Any]]) -> References:
        """Give each group's cases to evolve a Skill on, and the reference for that Skill."""
        groups = self._plan.groups
        probes = [
            {"group": each.group_id, "original_skill": self._original, "runs": [*self._runs(each)]}
            for each in groups
        ]
        return References(probes, [{"group": g.group_id, **reference_of(g)} for g in groups])

    def by_cell(
        self, reference_of: Callable[[GroupLabels, ProbeCase], dict[str, Any] | None]
    ) -> References:
        """Give each group's test cases with their references, less those that have none."""
        probes, references = [], []
        cases = [(each, self._case(each.case_id, each.turns)) for each in self._plan.probes]
        for group in self._plan.groups:
            for probe, case in cases:
                if (reference := reference_of(group, probe)) is not None:
                    key = {"group": group.group_id, "case": probe.case_id}
                    probes.append({**key, "original_skill": self._original, **case})
                    references.append(key | reference)
        return References(probes, references)

    def _runs(self, group: GroupLabels) -> Iterator[dict[str, Any]]:
        for user, case_id, key in zip(group.users, group.case_ids, group.planted_keys, strict=True):
            yield {"user": user, "map_key": key, **self._case(case_id)}

    def _case(self, case_id: str, *turns: int) -> dict[str, Any]:
        plan, language = self._plan, self._settings.language
        episode = episode_of(plan.tasks_by_id, plan.evidence, self._settings, case_id, *turns)
        shops = [
            {
                "brand": shop.brand,
                "name": shop.name(language),
                "minutes_from_start": shop.first_leg,
                "minutes_to_end": shop.second_leg,
                "open_today": opening_hours(shop),
                "marks": marks_in_words(episode, shop),
            }
            for shop in episode.shops
        ]
        return {"turns": list(episode.turns), "direct_minutes": episode.direct, "shops": shops}
