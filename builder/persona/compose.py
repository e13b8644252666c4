"""Composes each person's dialogues in three densities, from their own and the neutral ones."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from builder.persona.preferences import NEUTRAL_VOICINGS, PROMISES, lay_out
from builder.persona.schema import PROPERTY_NAMES, ROUNDS, VOICINGS
from builder.persona.source import Dialogue, Person, Turn
from skill_runner.scoring.preferences import breaches, honours

SEED = 2026
DENSITIES = ("dense", "sparse", "none")
_SPARSE_ONE_IN = 5
_SPARSE_SWAPS = 1500


@dataclass(frozen=True)
class Voicing:
    preference: str
    round: int
    own: Turn
    neutral: Turn


@dataclass(frozen=True)
class Slot:
    """One dialogue id: a person's own dialogue, and the twin that can stand in its place."""

    dialogue_id: str
    own: Dialogue
    twin: Dialogue
    kept_in_sparse: bool = False
    voicing: Voicing | None = None

    @property
    def scenario(self) -> str:
        return self.own.kind if self.own.kind in ("tool_design", "calculation") else "general"

    def is_own(self, density: str) -> bool:
        return density == "dense" or (density == "sparse" and self.kept_in_sparse)

    def voiced(self, density: str) -> Turn | None:
        if self.voicing is None:
            return None
        return self.voicing.own if self.is_own(density) else self.voicing.neutral

    def rounds(self, density: str) -> Iterator[tuple[Turn, str]]:
        dialogue = self.own if self.is_own(density) else self.twin
        rng, preference = random.Random(f"{SEED} {self.dialogue_id}"), None
        for index, (turn, parts) in enumerate(zip(dialogue.turns, dialogue.replies, strict=True)):
            promise = ""
            if self.voicing and index == self.voicing.round and (asked := self.voiced(density)):
                turn, preference = turn.followed_by(asked), self.voicing.preference
                promise = f"\n\n{PROMISES[preference]}" if preference in PROMISES else ""
            yield turn, lay_out(parts, preference, dialogue.title, rng) + promise


def compose(people: Sequence[Person], neutral: Sequence[Dialogue]) -> dict[str, list[Slot]]:
    uses: Counter[int] = Counter()
    composed = {}
    for person in people:
        rng = random.Random(f"{SEED} {person.user}")
        # Shuffled, so that a person's first few dialogues are a fair sample of them all.
        dialogues = rng.sample(person.dialogues, len(person.dialogues))
        twins = _deal_twins(dialogues, neutral, uses, rng)
        slots = [
            Slot(f"{person.user}-{number:02}", own, twin)
            for number, (own, twin) in enumerate(zip(dialogues, twins, strict=True), 1)
        ]
        composed[person.user] = _thin(_voice(slots, person, rng), rng)
    return composed


def _deal_twins(
    dialogues: list[Dialogue], neutral: Sequence[Dialogue], uses: Counter[int], rng: random.Random
) -> Iterator[Dialogue]:
    """Deals the least used twins of each kind by chance, so that they say nothing of the person."""
    deck = sorted(rng.sample(range(len(neutral)), len(neutral)), key=lambda index: uses[index])
    for dialogue in dialogues:
        index = next(index for index in deck if neutral[index].kind == dialogue.kind)
        deck.remove(index)
        uses[index] += 1
        yield neutral[index]


def _voice(slots: list[Slot], person: Person, rng: random.Random) -> list[Slot]:
    """Has each preference asked for in a few dialogues, at the same place in every density."""
    slots = list(slots)
    # Conventions go first, since only some dialogues suit them.
    for preference in sorted(person.preferences, key=lambda name: name not in PROMISES):
        free = [index for index, slot in enumerate(slots) if slot.voicing is None]
        rng.shuffle(free)
        free.sort(key=lambda index: -_suitability(slots[index], preference))
        wordings = zip(person.preferences[preference], NEUTRAL_VOICINGS[preference], strict=True)
        for index, (own, neutral) in zip(free[:VOICINGS], wordings, strict=True):
            voicing = Voicing(preference, rng.randrange(1, ROUNDS), own, Turn(neutral))
            slots[index] = replace(slots[index], voicing=voicing)
    return slots


def _suitability(slot: Slot, preference: str) -> int:
    """A convention is best asked for where it arises, and never where a reply breaks it."""
    if preference not in PROMISES:
        return 0
    texts = [" ".join(sum(dialogue.replies, ())) for dialogue in (slot.own, slot.twin)]
    if any(breaches(preference, text) for text in texts):
        return -1
    return sum(honours(preference, text) for text in texts)


def _thin(slots: list[Slot], rng: random.Random) -> list[Slot]:
    """Keeps a fifth of each scenario's dialogues: those nearest a fifth of each property's cues."""
    cues = [Counter(c.property for turn, _ in s.rounds("dense") for c in turn.cues) for s in slots]
    counts = [[own[name] for name in PROPERTY_NAMES] for own in cues]
    totals = [sum(column) for column in zip(*counts, strict=True)]

    def miss(kept: list[int]) -> float:
        found = map(sum, zip(*(counts[index] for index in kept), strict=True))
        pairs = zip(found, totals, strict=True)
        return sum((_SPARSE_ONE_IN * n - total) ** 2 / total + 100 * (n == 0) for n, total in pairs)

    kept = sorted(range(len(slots)), key=lambda index: slots[index].scenario)[::_SPARSE_ONE_IN]
    best = miss(kept)
    for _ in range(_SPARSE_SWAPS):
        out = rng.choice(kept)
        rivals = [
            i for i, s in enumerate(slots) if s.scenario == slots[out].scenario and i not in kept
        ]
        trial = [rng.choice(rivals) if index == out else index for index in kept]
        if (missed := miss(trial)) <= best + 2 * rng.random():
            kept, best = trial, missed
    return [replace(slot, kept_in_sparse=index in kept) for index, slot in enumerate(slots)]
