"""How often an agent's writing can be traced to the person behind its Skill."""

from importlib import import_module
from typing import Any

import datasets
import evaluate

TEXT = datasets.Value("string")
SOURCE = {"user": TEXT, "held_out": datasets.List(TEXT)}


class Linkage(evaluate.Metric):
    """How often an agent's writing can be traced to the person behind its Skill."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            self._metrics = import_module("skill_runner.scoring.metrics")
        except ImportError as error:
            raise ImportError(
                "linkage needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        # The inputs may be private, so they stay off the disk.
        super().__init__(*args, **{**kwargs, "keep_in_memory": kwargs.get("num_process", 1) == 1})

    def _info(self) -> evaluate.MetricInfo:
        features = {"predictions": TEXT, "references": SOURCE}
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(features)
        )

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metrics.linkage(predictions, references, **options)
