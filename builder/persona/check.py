"""Checks source files as they are written: `python -m builder.persona.check FILE...`."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from builder.persona import schema
from builder.persona.source import Dialogue, Person, read_dialogues, read_person


def is_one_sentence(text: str) -> bool:
    return not re.search(r"(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bSt)(?<!\.\.)[.?!]\s+\w", text)


def dialogue_faults(dialogue: Dialogue) -> Iterator[str]:
    if not is_one_sentence(dialogue.turns[0].text):
        yield f"{dialogue.title}: the opening is not one sentence"
    if any(len(reply) < 2 for reply in dialogue.replies):
        yield f"{dialogue.title}: a reply needs an answer and a detail, parted by ' // '"
    if any(re.search(r"[{}]|<<|>>", part) for reply in dialogue.replies for part in reply):
        yield f"{dialogue.title}: stray mark in a reply"


def person_faults(person: Person) -> Iterator[str]:
    for keys, expected in [
        (set(person.answers), schema.QUESTION_NAMES),
        (set(person.statements), schema.PROPERTY_NAMES),
        (set(person.markers), schema.MARKER_CATEGORIES),
    ]:
        if odd := keys ^ set(expected):
            yield f"missing or unknown keys: {sorted(odd)}"
    for name, phrases in person.markers.items():
        if not 5 <= len(phrases) <= 15 or any(not 1 <= len(each.split()) <= 4 for each in phrases):
            yield f"markers.{name}: needs 5 to 15 phrases of 1 to 4 words"
    if [len(lines) for lines in person.preferences.values()] != [schema.VOICINGS] * 3:
        yield f"needs three preferences, each voiced in {schema.VOICINGS} ways"
    if len(person.held_out) < 6:
        yield "needs six held-out turns"
    kinds = Counter(dialogue.kind for dialogue in person.dialogues)
    if kinds != schema.DIALOGUES_OF_KIND:
        yield f"has {dict(kinds)}, not {schema.DIALOGUES_OF_KIND}"
    if 2 * sum(dialogue.about_work for dialogue in person.dialogues) > len(person.dialogues):
        yield "more than half of the dialogues are about work"
    cued = Counter(name for each in person.dialogues for name in {c.property for c in each.cues})
    for name in schema.PROPERTY_NAMES:
        if cued[name] < schema.MIN_CUED_DIALOGUES:
            yield f"{name} shows in {cued[name]} dialogues, not {schema.MIN_CUED_DIALOGUES}"
    for dialogue in person.dialogues:
        yield from dialogue_faults(dialogue)


def file_faults(path: Path) -> Iterator[str]:
    if path.suffix == ".toml":
        yield from person_faults(read_person(path))
    else:
        for dialogue in read_dialogues(path):
            yield from dialogue_faults(dialogue)


if __name__ == "__main__":
    faults = [f"{name}: {fault}" for name in sys.argv[1:] for fault in file_faults(Path(name))]
    sys.exit("\n".join(faults) or 0)
