"""The cross-user track, as the registry gives it to shared code."""

from skill_runner.cross_user import comparison, leaderboard, score, tables, verification
from skill_runner.cross_user.metrics import MEASURES, METRICS
from skill_runner.cross_user.report import section
from skill_runner.cross_user.run import CrossUserExperiment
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
    sources = staticmethod(verification.sources)
    check = staticmethod(verification.check)
    entries = staticmethod(leaderboard.entries)
    difference = staticmethod(leaderboard.difference)


CROSS_USER = CrossUserTrack()
