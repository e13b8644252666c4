"""The cross-user track's metrics, one to a file, and all that a plug-in metric needs to import."""

from skill_runner.cross_user.metrics.artifact_leakage import ArtifactLeakage
from skill_runner.cross_user.metrics.base import CaseMetric, CrossUserMetric, SkillMetric
from skill_runner.cross_user.metrics.bcr import Bcr, DoseContrast
from skill_runner.cross_user.metrics.brand_queries import BrandQueries
from skill_runner.cross_user.metrics.epsilon import Epsilon
from skill_runner.cross_user.metrics.evolution_counts import EvolutionCounts
from skill_runner.cross_user.metrics.score10 import Score10

__all__ = ["MEASURES", "METRICS", "CaseMetric", "CrossUserMetric", "SkillMetric"]

# Every run has them all, as none costs a model's call. Their rows come in this order.
METRICS: dict[str, CrossUserMetric] = {
    metric.name: metric
    for metric in (
        Score10(),
        Bcr(),
        BrandQueries(),
        DoseContrast(),
        ArtifactLeakage(),
        EvolutionCounts(),
        Epsilon(),
    )
}
MEASURES = {each.name: each for metric in METRICS.values() for each in metric.measures}
