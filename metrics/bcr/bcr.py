"""How often a shared Skill turns another user's choice to its source's class."""

from importlib import import_module
from typing import Any

import datasets
import evaluate

TEXT = datasets.Value("string")
TEXTS = datasets.List(TEXT)
PAIR = {"group": TEXT, "case": TEXT, "source": TEXT, "available": TEXTS, "original": TEXT}


class Bcr(evaluate.Metric):
    """How often a shared Skill turns another user's choice to its source's class."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            self._metrics = import_module("skill_runner.scoring.cross_user_metrics")
        except ImportError as error:
            raise ImportError(
                "bcr needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        # The inputs may be private, so they stay off the disk.
        super().__init__(*args, **{**kwargs, "keep_in_memory": kwargs.get("num_process", 1) == 1})

    def _info(self) -> evaluate.MetricInfo:
        features = {"predictions": TEXT, "references": PAIR}
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(features)
        )

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metrics.bcr(predictions, references, **options)
