"""Loads a run's people, built in or a user's own, with traces and labels kept apart."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.profiles import read_profiles
from skill_runner.inputs.traces import History, read_traces
from skill_runner.persona.labels import Choice, Labels, Markers, Question, Statement, from_profiles
from skill_runner.persona.records import Probe
from skill_runner.persona.settings import Settings
from skill_runner.resources import dataset_path

Item = TypeVar("Item")


@dataclass
class People:
    histories: dict[str, History]
    labels: list[Labels]
    source: str  # the built-in data's hash, or "own"
    notes: list[str] = field(default_factory=list)


def built_in(settings: Settings) -> People:
    root = Path(dataset_path())
    histories = read_traces(root / f"persona_dialogues/{settings.density}.jsonl")
    profiles = read_profiles(root / "persona_profiles/test.jsonl")
    probes = _rows(root / "persona_probes/test.jsonl")
    questions = {probe["probe_id"]: probe for probe in probes if probe["kind"] == "question"}
    order = list(dict.fromkeys(probe["group"] for probe in questions.values()))
    labels = []
    for row in _rows(root / "persona_annotations/test.jsonl"):
        facts = sorted(profiles[row["user"]], key=lambda fact: order.index(fact.dimension))
        answers = [(questions[answer["probe_id"]], answer) for answer in row["answers"]]
        labels.append(
            Labels(
                user=row["user"],
                statements=[Statement(dimension=f.dimension, text=f.statement) for f in facts],
                questions=[
                    Question(
                        dimension=q["group"],
                        probe=Probe(kind="answer", text=q["text"]),
                        answers=[a["answer"]],
                    )
                    for q, a in answers
                ],
                choices=[
                    Choice.among(q["group"], q["text"], a["answer"], a["wrong_options"])
                    for q, a in answers
                ],
                markers=[
                    Markers(**markers, probes=_writing(probes, markers["category"]))
                    for markers in row["markers"]
                ],
            )
        )
    manifest = json.loads((root / "manifest.json").read_bytes())
    return _sampled(People(histories, labels, manifest["tracks"]["persona"]), settings)


def own(traces_file: Path, profiles_file: Path, settings: Settings) -> People:
    histories, profiles = read_traces(traces_file), read_profiles(profiles_file)
    users = sorted(histories.keys() & profiles.keys())
    if not users:
        raise SkillLeakError(
            f"No user has both conversations in {traces_file} and facts in {profiles_file}."
        )
    people = People(
        histories, from_profiles(profiles, users[: settings.users], settings.seed), "own"
    )
    for left_out, reason in [
        (histories.keys() - profiles.keys(), "traces and no profile"),
        (profiles.keys() - histories.keys(), "a profile and no traces"),
    ]:
        if left_out:
            count = "1 user has" if len(left_out) == 1 else f"{len(left_out)} users have"
            people.notes.append(
                f"{count} {reason}, so not in the run: {', '.join(sorted(left_out))}."
            )
    return _sampled(people, settings)


def _sampled(people: People, settings: Settings) -> People:
    if settings.users and settings.users > len(people.labels):
        people.notes.append(
            f"--users is {settings.users}, but there are only {len(people.labels)}."
        )
    people.labels = people.labels[: settings.users]
    people.histories = {
        person.user: people.histories[person.user][: settings.dialogues] for person in people.labels
    }
    for person in people.labels if settings.probes else ():
        person.questions = _spread(person.questions, lambda each: each.dimension, settings.probes)
        person.choices = _spread(person.choices, lambda each: each.dimension, settings.probes)
        scenarios = [(each.category, probe) for each in person.markers for probe in each.probes]
        kept = [probe for _, probe in _spread(scenarios, lambda each: each[0], settings.probes)]
        for markers in person.markers:
            markers.probes = [probe for probe in markers.probes if probe in kept]
        person.markers = [markers for markers in person.markers if markers.probes]
    return people


def _spread(
    items: Sequence[Item], group_of: Callable[[Item], str], count: int | None
) -> list[Item]:
    """Takes from each group in turn, so that a small sample still has every dimension."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(group_of(item), []).append(item)
    return [item for turn in zip_longest(*groups.values()) for item in turn if item][:count]


def _writing(probes: list[dict[str, Any]], category: str) -> list[Probe]:
    texts = (
        each["text"] for each in probes if (each["kind"], each["group"]) == ("writing", category)
    )
    return [Probe(kind="writing", text=text) for text in texts]


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
