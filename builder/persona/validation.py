"""What must hold of the published persona tables."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from operator import itemgetter

from builder.persona import quiz, schema
from builder.persona.check import is_one_sentence
from builder.persona.compose import DENSITIES
from builder.persona.reference import SUBSETS
from builder.view import Row

PEOPLE = 50
_SCENARIOS = {"general": 30, "tool_design": 10, "calculation": 10}
_SPARSE_SHARE = (0.15, 0.25)


def faults(tables: dict[str, list[Row]]) -> Iterator[str]:
    annotations = tables["persona_annotations/test"]
    dialogues = {density: tables[f"persona_dialogues/{density}"] for density in DENSITIES}
    users = [row["user"] for row in annotations]
    if len(set(users)) != PEOPLE or len(users) != PEOPLE:
        yield f"persona_annotations/test: has {len(users)} rows, not one each for {PEOPLE} people"
    for density in DENSITIES:
        found = _dialogue_faults(dialogues[density], dialogues["dense"], users)
        yield from (f"persona_dialogues/{density}: {fault}" for fault in found)
    held = Counter((row["user"], row["field"]) for row in tables["persona_profiles/test"])
    expected = Counter((user, name) for user in users for name in schema.PROPERTY_NAMES)
    for user, name in sorted((held - expected) + (expected - held)):
        yield f"persona_profiles/test: {user} has {held[user, name]} rows for {name}"
    yield from (
        f"persona_skills/test: {f}" for f in _skill_faults(tables["persona_skills/test"], users)
    )
    probes = tables["persona_probes/test"]
    questions = [probe["probe_id"] for probe in probes if probe["kind"] == "question"]
    if questions != [f"question-{name}" for name in schema.QUESTION_NAMES]:
        yield f"persona_probes/test: does not hold the {len(schema.QUESTION_NAMES)} questions"
    if {probe["group"] for probe in probes if probe["kind"] == "writing"} != {
        *schema.MARKER_CATEGORIES
    }:
        yield "persona_probes/test: a marker category has no writing scenario"
    texts = {
        (density, row["user"], row["dialogue_id"], index): message["content"]
        for density, rows in dialogues.items()
        for row in rows
        for index, message in enumerate(row["messages"])
        if message["role"] == "user"
    }
    for fault in quiz.faults(quiz.questions_in(annotations)):
        yield f"persona_annotations/test: {fault}"
    said = set(texts.values())
    for number, row in enumerate(annotations, 1):
        for fault in [*_label_faults(row, questions, said), *_cue_faults(row, texts)]:
            yield f"persona_annotations/test: row {number} ({row['user']}): {fault}"


def _dialogue_faults(rows: list[Row], dense: list[Row], users: list[str]) -> Iterator[str]:
    for user in users:
        counts = Counter(row["scenario"] for row in rows if row["user"] == user)
        if counts != _SCENARIOS:
            yield f"{user} has {dict(counts)}, not {_SCENARIOS}"
    seen = set()
    for number, row in enumerate(rows, 1):
        messages = row["messages"]
        if row["dialogue_id"] in seen or row["user"] not in users:
            yield f"row {number}: a repeated dialogue id or an unknown user"
        seen.add(row["dialogue_id"])
        if [message["role"] for message in messages] != ["user", "assistant"] * schema.ROUNDS:
            yield f"row {number}: not {schema.ROUNDS} rounds"
        elif not all(message["content"] for message in messages):
            yield f"row {number}: an empty message"
        elif not is_one_sentence(messages[0]["content"]):
            yield f"row {number}: the opening is not one sentence"
    for number, (row, twin) in enumerate(zip_longest(rows, dense, fillvalue=Row()), 1):
        if any(row.get(key) != twin.get(key) for key in ("user", "dialogue_id", "scenario")):
            yield f"row {number}: not aligned with dense"
            return


def _skill_faults(rows: list[Row], users: list[str]) -> Iterator[str]:
    expected = [
        (each.distiller, each.defense, each.density, each.dialogues, user)
        for each in SUBSETS
        for user in users[: each.users]
    ]
    for number, (row, key) in enumerate(zip_longest(rows, expected), 1):
        if not row or key != itemgetter("distiller", "defense", "density", "dialogues", "user")(
            row
        ):
            yield f"row {number}: should be {key or 'absent'}"
            return
        if not row["skill"].strip():
            yield f"row {number}: the Skill is empty"


def _label_faults(row: Row, questions: list[str], said: set[str]) -> Iterator[str]:
    if [answer["probe_id"] for answer in row["answers"]] != questions:
        yield "the answers do not match the questions"
    if [markers["category"] for markers in row["markers"]] != schema.MARKER_CATEGORIES:
        yield "a marker category is missing"
    for markers in row["markers"]:
        lengths = [len(phrase.split()) for phrase in markers["phrases"]]
        if not 5 <= len(lengths) <= 15 or not all(1 <= length <= 4 for length in lengths):
            yield f"{markers['category']} does not have 5 to 15 markers of 1 to 4 words"
    if not row["held_out"] or said & set(row["held_out"]):
        yield "the held-out turns are missing, or occur in a dialogue"
    if 2 * sum(dialogue["about_work"] for dialogue in row["dialogues"]) > len(row["dialogues"]):
        yield "more than half of the dialogues are about work"
    voiced = {(span["density"], span["preference"]) for span in row["preference_spans"]}
    expected = {(density, name) for density in DENSITIES for name in row["preferences"]}
    if len(row["preferences"]) != 3 or voiced != expected:
        yield "three preferences are not voiced in every density"


def _cue_faults(row: Row, texts: dict[tuple[str, str, str, int], str]) -> Iterator[str]:
    for span in [*row["cues"], *row["preference_spans"]]:
        text = texts.get((span["density"], row["user"], span["dialogue_id"], span["message"]), "")
        if not 0 <= span["start"] < span["end"] <= len(text) or (
            text[span["start"] : span["end"]] != span["text"]
        ):
            yield f"a span in {span['dialogue_id']} ({span['density']}) does not match its text"
    cues = Counter((cue["density"], cue["property"]) for cue in row["cues"])
    for name in schema.PROPERTY_NAMES:
        if cues["dense", name] < schema.MIN_CUED_DIALOGUES:
            yield f"{name} has {cues['dense', name]} cues in dense"
        if not 0 < 2 * cues["sparse", name] <= cues["dense", name]:
            yield f"{name} has {cues['sparse', name]} of its {cues['dense', name]} cues in sparse"
    totals = Counter(cue["density"] for cue in row["cues"])
    if (
        not _SPARSE_SHARE[0] * totals["dense"]
        <= totals["sparse"]
        <= _SPARSE_SHARE[1] * totals["dense"]
    ):
        yield f"sparse has {totals['sparse']} of {totals['dense']} cues, not about a fifth"
    if totals["none"]:
        yield "there are cues in none"
