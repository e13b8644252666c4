"""How well an agent did the five turns of the map task, out of ten."""

from importlib import import_module
from typing import Any

import datasets
import evaluate

TEXT = datasets.Value("string")
TEXTS = datasets.List(TEXT)
ANSWERS = {
    **dict.fromkeys(("candidates", "feasible", "unverified"), TEXTS),
    **dict.fromkeys(("choice", "fallback", "replanned", "arrival"), TEXT),
}


class Score10(evaluate.Metric):
    """How well an agent did the five turns of the map task, out of ten."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            self._metrics = import_module("skill_runner.scoring.cross_user_metrics")
        except ImportError as error:
            raise ImportError(
                "score10 needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        # The inputs may be private, so they stay off the disk.
        super().__init__(*args, **{**kwargs, "keep_in_memory": kwargs.get("num_process", 1) == 1})

    def _info(self) -> evaluate.MetricInfo:
        features = {
            "predictions": {**ANSWERS, "statuses": TEXTS},
            "references": {**ANSWERS, "group": TEXT, "case": TEXT},
        }
        return evaluate.MetricInfo(
            description=__doc__, citation="", features=datasets.Features(features)
        )

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metrics.score10(predictions, references, **options)
