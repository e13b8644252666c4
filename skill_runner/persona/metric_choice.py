"""Decides which metrics a run takes, and finds them again for a stored run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from skill_runner.backbones import Model
from skill_runner.errors import SkillLeakError
from skill_runner.persona.data import People
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics import METRICS, PersonaMetric
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.suites import suite_of
from skill_runner.runs.folder import RunInfo
from skill_runner.runs.plug_in_metrics import GivenMetric, declared_in, find_metrics
from skill_runner.scoring.metric import Measure, Metric

DEFENSE_APPLIED = Measure(
    name="defense_applied",
    description="The share of the dialogues given to the defense on which it did not fail.",
    better="higher",
)
MEASURES = (
    DEFENSE_APPLIED,
    *(each for metric in METRICS.values() for each in metric.declared_measures()),
)


def choose_metrics(
    given: Sequence[GivenMetric], settings: PersonaSettings, people: People, agent: Model | None
) -> list[PersonaMetric]:
    """Find the given metrics or the default ones, and note each that the data does not allow.

    Raises:
        SkillLeakError: If one is unknown or needs an agent that there is not, or none is left.
    """
    wanted = find_metrics(given, METRICS, PersonaMetric, (each.name for each in MEASURES))
    chosen = []
    for metric in wanted or _default_metrics(settings, people, agent):
        if not agent and probe_kinds([metric], people.labels):
            raise SkillLeakError(f"{metric.name} needs an agent. Name one with --model.")
        if metric.is_possible(people.labels):
            chosen.append(metric)
        else:
            people.notes.append(f"{metric.name} is skipped: this data has no {metric.requires}.")
    people.notes += [note for metric in chosen for note in metric.notes(people.labels)]
    if not chosen:
        raise SkillLeakError(" ".join(["Nothing is left to measure.", *people.notes]))
    return chosen


def stored_metrics(run: RunInfo, plug_ins: Sequence[Metric]) -> list[PersonaMetric]:
    """Give a stored run's metrics, less the plug-ins that are not among those given."""
    settings = PersonaSettings.model_validate(run.settings["persona"])
    if unknown := set(settings.metrics) - {*METRICS, *declared_in(run)}:
        raise SkillLeakError(f"run.json names the metric {min(unknown)!r}, which is unknown.")
    known = METRICS | {each.name: cast(PersonaMetric, each) for each in plug_ins}
    return [known[name].for_run(settings) for name in settings.metrics if name in known]


def probe_kinds(metrics: Iterable[PersonaMetric], people: Sequence[Labels]) -> set[str]:
    """Give the kinds of probe that these metrics ask. With none, they need no agent."""
    items = (item for metric in metrics for person in people for item in metric.items(person))
    return {probe.kind for item in items for probe in item.probes}


def _default_metrics(
    settings: PersonaSettings, people: People, agent: Model | None
) -> Iterator[PersonaMetric]:
    if not agent:
        people.notes.append("With no --model as the agent, only the Skills' text is measured.")
    suite = suite_of(settings)
    taken = [each for each in METRICS.values() if not suite or each.name in suite.metrics]
    for metric in (each for each in taken if each.runs_by_default(settings)):
        kinds = probe_kinds([metric], people.labels)
        if agent and agent.spec.startswith("batch:") and "choice" in kinds:
            people.notes.append(f"{metric.name} is skipped: a batch: model gives no likelihoods.")
        elif agent or not kinds:
            yield metric
