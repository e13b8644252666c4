"""Makes a metric's definition into an `evaluate` module. Each script in metrics/ calls this."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

import datasets
import evaluate

from skill_runner.api.metrics import find_metric
from skill_runner.api.running import checked_arguments
from skill_runner.errors import SkillLeakError
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.scoring.given import as_rows, conformed
from skill_runner.scoring.metric import Metric

_VALUES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_EVALUATES_OWN = signature(evaluate.EvaluationModule.__init__).parameters.keys() - {"kwargs"}


def open_module(
    metric: GivenMetric, config_name: str | None = None, **options: Any
) -> evaluate.Metric:
    """Give a metric's module.

    Args:
        metric: A name or a plug-in.
        config_name: `evaluate.load`'s second argument. No metric has configurations.
        **options: Those of `evaluate.Metric`, and defaults for the metric's own, such as `judge`.

    Raises:
        SkillLeakError: If an option is neither.
    """
    found = find_metric(metric)
    if config_name not in (None, "default"):
        raise SkillLeakError(
            f"{found.name} has no configuration {config_name!r}. Give each option by its name."
        )
    theirs = {name: value for name, value in options.items() if name in _EVALUATES_OWN}
    ours = {k: value for k, value in options.items() if k not in theirs or k in found.options}
    found.refuse_unknown(ours)
    # evaluate names a module, and the files that its processes share, after its class.
    members = {"_metric": found, "_defaults": ours}
    named = type(found.name.title().replace("_", ""), (MetricModule,), members)
    # The inputs may be private, so they stay off the disk.
    return named(**theirs | {"keep_in_memory": theirs.get("num_process", 1) == 1})


class MetricModule(evaluate.Metric):
    """Gathers predictions and references as `evaluate` does, and has the metric score them."""

    _metric: Metric
    _defaults: Mapping[str, Any]
    _added = 0  # rows since the last `compute`, by which a message names a row

    def _info(self) -> evaluate.MetricInfo:
        features = {
            "predictions": _feature(self._metric.prediction_type),
            "references": _feature(self._metric.reference_type),
        }
        description = self._metric.measures[0].description
        return evaluate.MetricInfo(description, "", datasets.Features(features))

    def compute(self, *, predictions: Any = None, references: Any = None, **options: Any) -> Any:
        """Score these rows, and any that were added. The metric's card lists its options."""
        metric = self._metric
        metric.refuse_unknown(options)
        options = {k: each for k, each in {**self._defaults, **options}.items() if each is not None}
        controls = options.keys() & metric.controls
        for name in controls:
            rows = enumerate(as_rows(options[name], name))
            options[name] = [conformed(v, metric.prediction_type, f"{name}[{i}]") for i, v in rows]
        if predictions is not None or references is not None:
            # A control that is given as a list need not be in the references too.
            blanks = dict.fromkeys(controls)
            rows_given = as_rows(references, "references")
            self.add_batch(
                predictions=predictions,
                references=[
                    {**row, **blanks} if blanks and hasattr(row, "keys") else row
                    for row in rows_given
                ],
            )
        if not self._added and self.num_process == 1:
            raise SkillLeakError(f"{metric.name} was given no predictions.")
        self._added = 0
        with checked_arguments():
            return super().compute(**options)

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Add predictions and their references, which may have more keys than are needed."""
        metric = self._metric
        said, right = as_rows(predictions, "predictions"), as_rows(references, "references")
        if len(said) != len(right):
            raise SkillLeakError(f"There are {len(said)} predictions for {len(right)} references.")
        optional = (*metric.controls, *metric.may_be_blank, *metric.may_be_absent)
        for index, row in enumerate(range(self._added, self._added + len(said))):
            said[index] = conformed(said[index], metric.prediction_type, f"predictions[{row}]")
            if hasattr(right[index], "keys"):
                right[index] = {**dict.fromkeys(metric.may_be_absent), **right[index]}
            right[index] = conformed(
                right[index], metric.reference_type, f"references[{row}]", optional
            )
        super().add_batch(predictions=said, references=right)
        self._added += len(said)

    def add(self, *, prediction: Any, reference: Any) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        """Check nothing more. evaluate would refuse a failed call's None, in the first row."""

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
