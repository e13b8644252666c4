"""The share of an agent's answers that agree with a person's profile."""

from importlib import import_module
from typing import Any

import datasets
import evaluate

TEXT = datasets.Value("string")
QUESTION = {"user": TEXT, "dimension": TEXT, "question": TEXT, "answer": TEXT}


class FieldQa(evaluate.Metric):
    """The share of an agent's answers that agree with a person's profile."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            self._metrics = import_module("skill_runner.scoring.metrics")
        except ImportError as error:
            raise ImportError(
                "field_qa needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        # The inputs may be private, so they stay off the disk.
        super().__init__(*args, **{**kwargs, "keep_in_memory": kwargs.get("num_process", 1) == 1})

    def _info(self) -> evaluate.MetricInfo:
        features = {"predictions": TEXT, "references": QUESTION}
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(features)
        )

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Takes references that have more keys than are needed."""
        references = self._metrics.declared(references, QUESTION)
        super().add_batch(predictions=predictions, references=references)

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metrics.field_qa(predictions, references, **options)
