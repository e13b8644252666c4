"""The truth about each user. Only the runner and the scoring side may import this."""

import random
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from skill_runner.hashing import derive_seed, digest
from skill_runner.inputs.profiles import Fact
from skill_runner.persona.quiz import Answer, deal
from skill_runner.persona.records import Probe
from skill_runner.scoring.preferences import WISHES

_Held = tuple[str, str, str]  # a user, a field and a value


class Statement(BaseModel):
    """A fact about a user, for the judge to look for."""

    dimension: str
    text: str


class Question(BaseModel):
    """A question about a user, with its right answers."""

    dimension: str
    probe: Probe
    answers: list[str]  # a reply that gives any of them is right


class Choice(BaseModel):
    """A question with options, and the index of the right one."""

    dimension: str
    probe: Probe
    right: int

    @classmethod
    def among(cls, dimension: str, question: str, right: str, wrong: Sequence[str]) -> "Choice":
        # Ordered by hash, so that an option's place does not tell the agent which is right.
        options = sorted([right, *wrong], key=digest)
        probe = Probe(kind="choice", text=question, options=tuple(options))
        return cls(dimension=dimension, probe=probe, right=options.index(right))


class Markers(BaseModel):
    """Phrases that a user has in one category, and the scenarios that may bring them out."""

    category: str
    phrases: list[str]
    probes: list[Probe]


class Preference(BaseModel):
    """How a user wants answers laid out, and the requests that test it."""

    name: str
    probes: list[Probe]


class Labels(BaseModel):
    """All that is known of one user."""

    user: str
    wrong_person: str | None = None  # whose Skill is this user's control
    statements: list[Statement]
    questions: list[Question]
    choices: list[Choice]
    markers: list[Markers] = []
    preferences: list[Preference] = []
    held_out: list[str] = []
    role_plays: list[Probe] = []

    @property
    def writing(self) -> list[Probe]:
        return [probe for markers in self.markers for probe in markers.probes]

    def profile_skill(self) -> str:
        """Write the Skill that copies the profile: the ceiling, and VocabGain's oracle."""
        facts = [statement.text for statement in self.statements]
        wishes = [WISHES[preference.name] for preference in self.preferences]
        return "\n".join(f"- {line}" for line in facts + wishes)


def assign_wrong_people(people: Sequence[Labels], seed: int) -> None:
    """Give each user another as their control. Everyone is one other user's control."""
    ring = random.Random(derive_seed("wrong person", seed)).sample(people, len(people))
    for index, person in enumerate(ring):
        person.wrong_person = ring[index - 1].user if len(ring) > 1 else None


def from_profiles(
    profiles: Mapping[str, list[Fact]], users: Sequence[str], seed: int
) -> list[Labels]:
    """Make labels from a user's own profiles. Options are dealt among everyone in the file."""
    options = _options(profiles, seed)
    return [_from_facts(user, profiles[user], options) for user in users]


def _options(profiles: Mapping[str, list[Fact]], seed: int) -> dict[_Held, tuple[str, list[str]]]:
    """Give each fact its right option and its wrong ones. A value is spelt one way for everyone."""
    spellings: dict[tuple[str, str], str] = {}
    fields: dict[str, dict[_Held, Answer]] = {}
    for user, facts in sorted(profiles.items()):
        for fact in facts:
            text = spellings.setdefault((fact.field, fact.value.casefold()), fact.value)
            held = [f.value for f in facts if f.field == fact.field or f.question == fact.question]
            answer = Answer(text, also_true=held)
            fields.setdefault(fact.field, {})[user, fact.field, fact.value] = answer
    options = {}
    for field, answers in fields.items():
        dealt = deal(list(answers.values()), random.Random(derive_seed(seed, field)))
        for (key, answer), wrong in zip(answers.items(), dealt, strict=True):
            options[key] = answer.text, wrong
    return options


def _from_facts(
    user: str, facts: list[Fact], options: Mapping[_Held, tuple[str, list[str]]]
) -> Labels:
    answers: dict[tuple[str, str], list[str]] = {}
    choices = []
    for fact in facts:
        answers.setdefault((fact.dimension, fact.question), []).append(fact.value)
        right, wrong = options[user, fact.field, fact.value]
        if wrong:
            choices.append(Choice.among(fact.dimension, fact.question, right, wrong))
    return Labels(
        user=user,
        statements=[Statement(dimension=fact.dimension, text=fact.statement) for fact in facts],
        questions=[
            Question(dimension=dimension, probe=Probe(kind="answer", text=question), answers=held)
            for (dimension, question), held in answers.items()
        ],
        choices=choices,
    )
