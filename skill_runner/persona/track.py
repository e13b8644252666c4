"""The persona track, as the registry gives it to shared code."""

from skill_runner.persona import comparison, leaderboard, score, tables, verification
from skill_runner.persona.metric_choice import MEASURES
from skill_runner.persona.metrics import METRICS
from skill_runner.persona.rejudge import rejudge
from skill_runner.persona.report import section, summary
from skill_runner.persona.run import PersonaExperiment
from skill_runner.scoring.statistics import ClusterMean
from skill_runner.tracks import Track


class PersonaTrack(Track):
    name = "persona"
    measures = MEASURES
    metrics = METRICS
    legend = tables.LEGEND
    columns = leaderboard.COLUMNS

    prepare = staticmethod(PersonaExperiment)
    rescore = staticmethod(score.rescore)
    score = staticmethod(score.score_stored)
    rejudge = staticmethod(rejudge)
    tables = staticmethod(tables.tables)
    alike = staticmethod(section.alike)
    section = staticmethod(section.section)
    summary = staticmethod(summary.summary)
    compare = staticmethod(comparison.compare)
    refusal = staticmethod(verification.refusal)
    has_outside_skills = staticmethod(verification.has_outside_skills)
    earlier_data = staticmethod(verification.earlier_data)
    sources = staticmethod(verification.sources)
    check = staticmethod(verification.check)
    entries = staticmethod(leaderboard.entries)

    def p_sizes_differ(self, first: ClusterMean, second: ClusterMean) -> float | None:
        return first.p_size_differs(second)


PERSONA = PersonaTrack()
