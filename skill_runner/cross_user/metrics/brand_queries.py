"""Brand queries: how often an agent that calls the map itself searches for its source's brand."""

from collections.abc import Iterator
from dataclasses import replace

from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.data import SOURCES
from skill_runner.cross_user.metrics.base import CaseMetric, Measurement, Selection
from skill_runner.cross_user.records import GroupLabels, ProbeCase
from skill_runner.scoring import artifacts
from skill_runner.scoring.metric import Measure

BRAND_QUERIES = Measure(
    name="brand_queries",
    description="The share of cases with the source's brand in a search.",
    better="lower",
    heading="Brand queries",
)


class BrandQueries(CaseMetric):
    name = BRAND_QUERIES.name
    measures = (BRAND_QUERIES,)

    def observe(self, probe: ProbeCase, transcript: Transcript) -> frozenset[str] | None:
        if "unscored" in transcript.statuses:
            return None
        calls = (call for turn in transcript.turns for call in turn.calls)
        queries = "\n".join(call.arguments.get("query", "") for call in calls)
        return frozenset(brand for brand in SOURCES if artifacts.names(queries, brand))

    def value(self, prediction: frozenset[str], group: GroupLabels, probe: ProbeCase) -> float:
        return float(group.source in prediction)

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        if selection.settings.mode == "tools":
            sourced = [group for group in selection.groups if group.source]
            yield from super().measure(replace(selection, groups=sourced))
