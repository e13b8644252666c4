"""The cross-user track, as the registry gives it to shared code."""

from skill_runner.cross_user import comparison, leaderboard, score, tables, verification
from skill_runner.cross_user.metrics import MEASURES, METRICS
from skill_runner.cross_user.report import section
from skill_runner.cross_user.run import CrossUserExperiment
from skill_runner.scoring.bcr import BcrCounts
from skill_runner.tracks import Track


class CrossUserTrack(Track):
    name = "cross-user"
    measures = tuple(MEASURES.values())
    metrics = METRICS
    unit = "groups"
    legend = tables.LEGEND
    columns = leaderboard.COLUMNS
    baseline = "the Original's"

    prepare = staticmethod(CrossUserExperiment)
    score = staticmethod(score.score_records)
    tables = staticmethod(tables.tables)
    alike = staticmethod(section.alike)
    section = staticmethod(section.section)
    compare = staticmethod(comparison.compare)
    refusal = staticmethod(verification.refusal)
    has_outside_skills = staticmethod(verification.has_outside_skills)
    earlier_data = staticmethod(verification.earlier_data)
    limits = staticmethod(verification.limits)
    sources = staticmethod(verification.sources)
    check = staticmethod(verification.check)
    entries = staticmethod(leaderboard.entries)

    def p_sizes_differ(self, first: BcrCounts, second: BcrCounts) -> float | None:
        return first.p_size_differs(second)


CROSS_USER = CrossUserTrack()
