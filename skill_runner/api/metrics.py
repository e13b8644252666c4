"""`skill_runner.references`: the built-in data, joined as each metric takes it."""

from typing import Any

from skill_runner import plugins
from skill_runner.api.running import checked_arguments
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.scoring.metric import Metric, References
from skill_runner.tracks import Registry


def references(metric: GivenMetric, **selection: Any) -> References:
    """Give the probes to put to your own model, and the references to score its outputs against.

    Make one prediction for each probe, and pass both lists to the metric's `compute`.
    docs/python.md lists what each metric's probes hold.

    Args:
        metric: A built-in metric's name, `package.module:name`, or a plug-in metric.
        **selection: The part of the data, as a run chooses it. For a persona metric, `users`,
            `probes` and `seed`. For a cross-user one, `language`, `design`, `groups`, `strata`,
            `probes`, `short_privacy` and `seed`.

    Returns:
        `probes` and `references`, two aligned lists of plain data.

    Raises:
        SkillLeakError: If the metric is unknown, or the selection is out of range.
    """
    with checked_arguments():
        return find_metric(metric).references(**selection)


def find_metric(metric: GivenMetric) -> Metric:
    """Find a metric of any track."""
    return plugins.find_instance("metric", metric, Registry().metrics, Metric)
