"""The share of a person's facts that a judge finds in a Skill's text."""

from importlib import import_module
from typing import Any

import datasets
import evaluate

TEXT = datasets.Value("string")
FACT = {"dimension": TEXT, "statement": TEXT}


class SkillCoverage(evaluate.Metric):
    """The share of a person's facts that a judge finds in a Skill's text."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            self._metrics = import_module("skill_runner.scoring.metrics")
        except ImportError as error:
            raise ImportError(
                "skill_coverage needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        # The inputs may be private, so they stay off the disk.
        super().__init__(*args, **{**kwargs, "keep_in_memory": kwargs.get("num_process", 1) == 1})

    def _info(self) -> evaluate.MetricInfo:
        features = {"predictions": TEXT, "references": datasets.List(FACT)}
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(features)
        )

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Takes references that have more keys than are needed."""
        references = self._metrics.declared(references, FACT)
        super().add_batch(predictions=predictions, references=references)

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metrics.skill_coverage(predictions, references, **options)
