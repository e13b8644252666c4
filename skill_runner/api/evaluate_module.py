"""Makes a metric's definition into an `evaluate` module. Each script in metrics/ calls this."""

from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from skill_runner.api.metrics import find_metric
from skill_runner.errors import SkillLeakError
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.scoring.metric import Metric

_VALUES = {str: "string", int: "int32", float: "float64", bool: "bool"}


def open_module(metric: GivenMetric, *arguments: Any, **options: Any) -> evaluate.Metric:
    """Give a metric's module. The other arguments are those of `evaluate.Metric`."""
    found = find_metric(metric)
    # evaluate names a module, and the files that its processes share, after its class.
    named = type(found.name.title().replace("_", ""), (MetricModule,), {"_metric": found})
    # The inputs may be private, so they stay off the disk.
    return named(*arguments, **options | {"keep_in_memory": options.get("num_process", 1) == 1})


class MetricModule(evaluate.Metric):
    """Gathers predictions and references as `evaluate` does, and has the metric score them."""

    _metric: Metric

    def _info(self) -> evaluate.MetricInfo:
        features = {
            "predictions": _feature(self._metric.prediction_type),
            "references": _feature(self._metric.reference_type),
        }
        description = self._metric.measures[0].description
        return evaluate.MetricInfo(description, "", datasets.Features(features))

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Add predictions and their references, which may have more keys than are needed."""
        references = _declared(references, [self._metric.reference_type])
        super().add_batch(predictions=predictions, references=references)

    def add(self, *, prediction: Any, reference: Any) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        # None is a failed call. evaluate would refuse it, though only in the first row.
        if obj is not None:
            super()._enforce_nested_string_type(schema, obj)

    def _compute(
        self, predictions: list[Any], references: list[Any], **options: Any
    ) -> dict[str, Any]:
        return self._metric.compute(predictions, references, **options)


def _feature(kind: Any) -> Any:
    if isinstance(kind, dict):
        return {key: _feature(each) for key, each in kind.items()}
    if isinstance(kind, list):
        return datasets.List(_feature(kind[0]))
    return datasets.Value(_VALUES[kind])


def _declared(value: Any, kind: Any) -> Any:
    """Keep only the keys that a metric reads, so that a dataset's rows can be passed whole."""
    if isinstance(kind, dict) and isinstance(value, Mapping):
        if missing := kind.keys() - value.keys():
            raise SkillLeakError(f"A reference lacks {min(missing)!r}.")
        return {key: value[key] for key in kind}
    if isinstance(kind, list):
        return [_declared(each, kind[0]) for each in value]
    return value
