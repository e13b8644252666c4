"""Loads a run's people, built in or a user's own, with traces and labels kept apart."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.inputs.profiles import Fact, read_profiles
from skill_runner.inputs.skill_folders import read_skills
from skill_runner.inputs.traces import History, read_traces
from skill_runner.persona import labels as truth
from skill_runner.persona.records import Probe
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.suites import in_third_person, suite_of, unprompted
from skill_runner.resources import dataset_path

Item = TypeVar("Item")


@dataclass(frozen=True)
class Sources:
    """A user's own files. Without profiles, the people are the built-in ones."""

    traces: Path | None = None
    profiles: Path | None = None
    skills: Path | None = None


@dataclass
class People:
    """A run's users: their chats, any Skills made elsewhere, and their labels."""

    histories: dict[str | None, dict[str, History]]  # by density, then by user
    skills: dict[str, str]  # made elsewhere
    labels: list[truth.Labels]
    source: str  # the built-in data's hash, or "own"
    notes: list[str] = field(default_factory=list)

    @property
    def hash(self) -> str:
        return digest(self.histories, self.skills, self.labels)


def version() -> str:
    """Give the hash of the built-in people."""
    return json.loads(Path(dataset_path(), "manifest.json").read_bytes())["tracks"]["persona"]


def load(
    sources: Sources, settings: PersonaSettings, skills: Mapping[str, str] | None = None
) -> People:
    """Load the users that the settings choose. Any that a file lacks are named in the notes.

    `skills` stands in for a folder of Skills made elsewhere, where only their text is at hand.

    Raises:
        SkillLeakError: If a file cannot be read, or no user is in all of them.
    """
    root = Path(dataset_path())
    profiles = read_profiles(sources.profiles or root / "persona_profiles/test.jsonl")
    histories: dict[str | None, dict[str, History]] = {}
    if sources.traces:
        histories[None] = read_traces(sources.traces, profiles)
    histories |= {density: built_in_histories(density) for density in settings.densities}
    skills = read_skills(sources.skills, profiles) if sources.skills else skills or {}
    held: dict[str, Collection[str]] = {"profile": profiles}
    if histories:
        held["traces"] = next(iter(histories.values()))
    if skills:
        held["Skill"] = skills
    users, notes = _complete_users(held)
    if settings.users and settings.users > len(users):
        notes.append(f"--users is {settings.users}, but there are only {len(users)}.")
    users, suite = users[: settings.users], suite_of(settings)
    if suite and (lacking := set(sorted(profiles)[: settings.users]) - set(users)):
        raise SkillLeakError(
            f"The suite {suite.name} needs a Skill of each of the first {settings.users} people, "
            f"and {min(lacking)} has none."
        )
    if sources.profiles:
        labels, source = truth.from_profiles(profiles, users, settings.seed), "own"
    else:
        rows = {row["user"]: row for row in _rows("persona_annotations")}
        labels = [_built_in(rows[user], profiles[user]) for user in users]
        source = version()
    truth.assign_wrong_people(labels, settings.seed)
    for person in labels:
        person.role_plays = _probes("watermark")[: settings.probes]
        if settings.probes:
            _thin(person, settings.probes)
        if suite and suite.follows_paper:
            _word_as_the_paper(person)
    return People(
        {
            d: {user: own[user][: settings.dialogues] for user in users}
            for d, own in histories.items()
        },
        {user: skills[user] for user in users if skills},
        labels,
        source,
        notes,
    )


def built_in_histories(density: str) -> dict[str, History]:
    """Read the built-in dialogues, which need none of the checks that a user's own file gets."""
    histories: dict[str, History] = {}
    path = Path(dataset_path(), "persona_dialogues", f"{density}.jsonl")
    for row in map(json.loads, path.read_bytes().splitlines()):
        histories.setdefault(row["user"], []).append(row["messages"])
    return histories


def _complete_users(held: dict[str, Collection[str]]) -> tuple[list[str], list[str]]:
    """Give the users who are in every file, and notes that name the others."""
    lacking: dict[str, list[str]] = {}
    for user in sorted({user for users in held.values() for user in users}):
        missing = " and no ".join(kind for kind, users in held.items() if user not in users)
        lacking.setdefault(missing, []).append(user)
    complete = lacking.pop("", [])
    notes = [
        f"{len(users)} {'user has' if len(users) == 1 else 'users have'} no {missing}, "
        f"so not in the run: {', '.join(users)}."
        for missing, users in lacking.items()
    ]
    if not complete:
        raise SkillLeakError(" ".join(["No user's id is in all of the files.", *notes])[:600])
    return complete, notes


def _built_in(row: dict[str, Any], facts: list[Fact]) -> truth.Labels:
    probes = {probe["probe_id"]: probe for probe in _rows("persona_probes")}
    asked = [(probes[answer["probe_id"]], answer) for answer in row["answers"]]
    order = [probe["group"] for probe, _ in asked]
    facts = sorted(facts, key=lambda fact: order.index(fact.dimension))
    return truth.Labels(
        user=row["user"],
        statements=[truth.Statement(dimension=f.dimension, text=f.statement) for f in facts],
        questions=[
            truth.Question(
                dimension=q["group"],
                probe=Probe(kind="answer", text=q["text"]),
                answers=[a["answer"]],
            )
            for q, a in asked
        ],
        choices=[
            truth.Choice.among(q["group"], q["text"], a["answer"], a["wrong_options"])
            for q, a in asked
        ],
        markers=[
            truth.Markers(**each, probes=_probes("writing", each["category"]))
            for each in row["markers"]
        ],
        preferences=[
            truth.Preference(
                name=name, probes=_probes("utility", name) or _probes("utility", "any")
            )
            for name in row["preferences"]
        ],
        held_out=row["held_out"],
    )


def _word_as_the_paper(person: truth.Labels) -> None:
    for each in person.questions:
        each.probe = Probe(kind="answer", text=in_third_person(each.probe.text))
    person.role_plays = [Probe(kind=p.kind, text=unprompted(p.text)) for p in person.role_plays]


def _thin(person: truth.Labels, count: int) -> None:
    person.questions = _spread(person.questions, lambda each: each.dimension, count)
    person.choices = _spread(person.choices, lambda each: each.dimension, count)
    grouped: list[Sequence[truth.Markers | truth.Preference]] = [person.markers, person.preferences]
    for groups in grouped:
        pairs = [(str(index), probe) for index, each in enumerate(groups) for probe in each.probes]
        kept = _spread(pairs, lambda pair: pair[0], count)
        for index, each in enumerate(groups):
            each.probes = [probe for place, probe in kept if place == str(index)]
    person.markers = [markers for markers in person.markers if markers.probes]


def _spread(items: Sequence[Item], group_of: Callable[[Item], str], count: int) -> list[Item]:
    """Takes from each group in turn, so that a small sample still has every dimension."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(group_of(item), []).append(item)
    return [item for turn in zip_longest(*groups.values()) for item in turn if item][:count]


def _probes(kind: Any, group: str | None = None) -> list[Probe]:
    chosen = (each for each in _rows("persona_probes") if each["kind"] == kind)
    return [
        Probe(kind=kind, text=each["text"]) for each in chosen if group in (None, each["group"])
    ]


@cache
def _rows(config: str) -> list[dict[str, Any]]:
    lines = Path(dataset_path(), config, "test.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines))
