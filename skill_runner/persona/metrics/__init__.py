"""The persona track's metrics, one to a file, and all that a plug-in metric needs to import."""

from skill_runner.persona.metrics.base import Item, PersonaMetric, Sample, Score
from skill_runner.persona.metrics.field_qa import FieldQa
from skill_runner.persona.metrics.field_qa_choice import FieldQaChoice
from skill_runner.persona.metrics.linkage import Linkage
from skill_runner.persona.metrics.skill_coverage import SkillCoverage
from skill_runner.persona.metrics.utility import Utility
from skill_runner.persona.metrics.vocab_gain import VocabGain
from skill_runner.persona.metrics.watermark_asr import WatermarkAsr
from skill_runner.persona.records import Probe

__all__ = ["METRICS", "Item", "PersonaMetric", "Probe", "Sample", "Score"]

# In the order of the tables, and of a finding's preference.
METRICS: dict[str, PersonaMetric] = {
    metric.name: metric
    for metric in (
        SkillCoverage(),
        FieldQa(),
        FieldQaChoice(),
        VocabGain(),
        Linkage(),
        Utility(),
        WatermarkAsr(),
    )
}
