"""How a run takes plug-in metrics, and declares them so that it can be read without their code."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from skill_runner import plugins
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.tables import describe
from skill_runner.runs.folder import RunInfo
from skill_runner.scoring.metric import Measure, Metric

KEY = "plug_in_metrics"  # in a run's settings

AnyMetric = TypeVar("AnyMetric", bound=Metric)
GivenMetric = str | Metric | type[Metric]

_DECLARATIONS = TypeAdapter(dict[str, list[Measure]])


def find_metrics(
    given: Iterable[GivenMetric],
    built_in: Mapping[str, AnyMetric],
    base: type[AnyMetric],
    reserved: Iterable[str] = (),
) -> list[AnyMetric]:
    """Find each metric: the built-in ones in their own order, and then plug-ins by name.

    Args:
        given: Built-in names, `package.module:name`, or subclasses of `base` or their instances.
        built_in: The track's own metrics.
        base: The class of the track's metrics.
        reserved: Names of figures that a plug-in may not take.

    Raises:
        SkillLeakError: If a metric is unknown, incomplete, or takes another's name.
    """
    found = [
        plugins.find_instance("metric", each, built_in, base) for each in plugins.distinct(given)
    ]
    plug_ins = [metric for metric in found if metric not in built_in.values()]
    taken = {*built_in, *reserved}
    for metric in plug_ins:
        try:
            names = {metric.name, *(measure.name for measure in metric.measures)}
        except (AttributeError, ValidationError) as error:
            cause = describe(error) if isinstance(error, ValueError) else error
            name = type(metric).__name__
            raise SkillLeakError(f"The metric {name} is incomplete: {cause}.") from error
        if clashes := names & taken:
            raise SkillLeakError(f"Two metrics have the name {min(clashes)!r}. Rename yours.")
        taken |= names
    chosen = [metric for metric in built_in.values() if metric in found]
    return chosen + sorted(plug_ins, key=lambda metric: metric.name)


def declare(plug_ins: Iterable[Metric]) -> dict[str, Any]:
    """Give the setting that names each plug-in's measures. It holds no path to import."""
    measures = {metric.name: metric.declared_measures() for metric in plug_ins}
    return {KEY: _DECLARATIONS.dump_python(measures, mode="json") or None}


def declared_in(run: RunInfo) -> dict[str, list[Measure]]:
    """Read the measures of each plug-in metric that a run had, by the metric's name."""
    return _DECLARATIONS.validate_python(run.settings.get(KEY) or {})
