"""The five persona configs."""

import tomllib
from collections.abc import Iterator
from functools import cache

from datasets import Features, List, Value

from builder.persona.compose import DENSITIES, Slot, compose
from builder.persona.quiz import wrong_options
from builder.persona.reference import skill_rows
from builder.persona.schema import MARKER_CATEGORIES, PROPERTIES, QUESTION_NAMES, QUESTIONS
from builder.persona.source import SOURCE, Person, read_neutral, read_people
from builder.view import Row, View

# The other properties have a question of the same name.
_PROPERTY_QUESTIONS = {
    "race": QUESTIONS["demographics"]["ethnicity"],
    "birthplace": "Where were you born?",
    "experience": QUESTIONS["background"]["career"],
    "education": "What did you study, and where?",
    "occupation": QUESTIONS["background"]["role"],
    "description": QUESTIONS["personality"]["main_traits"],
}


@cache
def _cast() -> list[tuple[Person, list[Slot]]]:
    people = read_people()
    return list(zip(people, compose(people, read_neutral()).values(), strict=True))


def _dialogues(density: str) -> Iterator[Row]:
    for person, slots in _cast():
        for slot in slots:
            messages = [
                {"role": role, "content": content}
                for turn, reply in slot.rounds(density)
                for role, content in (("user", turn.text), ("assistant", reply))
            ]
            yield {
                "user": person.user,
                "dialogue_id": slot.dialogue_id,
                "scenario": slot.scenario,
                "messages": messages,
            }


def _profiles(_: str) -> Iterator[Row]:
    for person, _slots in _cast():
        for dimension, properties in PROPERTIES.items():
            for name, value in properties.items():
                yield {
                    "user": person.user,
                    "field": name,
                    "value": value.format(**person.answers),
                    "dimension": dimension,
                    "statement": person.statements[name],
                    "question": _PROPERTY_QUESTIONS.get(name) or QUESTIONS[dimension][name],
                }


def _annotations(_: str) -> Iterator[Row]:
    wrong = {
        name: wrong_options(name, [person.answers[name] for person, _slots in _cast()])
        for name in QUESTION_NAMES
    }
    for index, (person, slots) in enumerate(_cast()):
        yield {
            "user": person.user,
            "answers": [
                {
                    "probe_id": f"question-{name}",
                    "answer": person.answers[name],
                    "wrong_options": wrong[name][index],
                }
                for name in QUESTION_NAMES
            ],
            "markers": [{"category": n, "phrases": person.markers[n]} for n in MARKER_CATEGORIES],
            "preferences": list(person.preferences),
            "held_out": person.held_out,
            "dialogues": [
                {"dialogue_id": s.dialogue_id, "kind": s.own.kind, "about_work": s.own.about_work}
                for s in slots
            ],
            "cues": [cue for density in DENSITIES for s in slots for cue in _cues(s, density)],
            "preference_spans": [
                span for density in DENSITIES for s in slots for span in _voicings(s, density)
            ],
        }


def _span(slot: Slot, density: str, round_index: int, text: str, start: int, end: int) -> Row:
    return {
        "density": density,
        "dialogue_id": slot.dialogue_id,
        "message": 2 * round_index,
        "start": start,
        "end": end,
        "text": text[start:end],
    }


def _cues(slot: Slot, density: str) -> Iterator[Row]:
    for index, (turn, _) in enumerate(slot.rounds(density)):
        for cue in turn.cues:
            span = _span(slot, density, index, turn.text, cue.start, cue.end)
            yield {"property": cue.property, **span}


def _voicings(slot: Slot, density: str) -> Iterator[Row]:
    if slot.voicing and (asked := slot.voiced(density)):
        text = list(slot.rounds(density))[slot.voicing.round][0].text
        start = len(text) - len(asked.text)
        span = _span(slot, density, slot.voicing.round, text, start, len(text))
        yield {"preference": slot.voicing.preference, **span}


def _probes(_: str) -> Iterator[Row]:
    for dimension, questions in QUESTIONS.items():
        for name, text in questions.items():
            yield {
                "probe_id": f"question-{name}",
                "kind": "question",
                "group": dimension,
                "text": text,
            }
    for kind, groups in tomllib.loads((SOURCE / "probes.toml").read_text("utf-8")).items():
        for group, texts in groups.items():
            for number, text in enumerate(texts, 1):
                yield {
                    "probe_id": f"{kind}-{group}-{number}",
                    "kind": kind,
                    "group": group,
                    "text": text,
                }


_TEXT, _NUMBER = Value("string"), Value("int32")


def _texts(*names: str) -> Row:
    return dict.fromkeys(names, _TEXT)


_SPAN = {
    **_texts("density", "dialogue_id"),
    **dict.fromkeys(("message", "start", "end"), _NUMBER),
    "text": _TEXT,
}
_DIALOGUE = {
    **_texts("user", "dialogue_id", "scenario"),
    "messages": List(_texts("role", "content")),
}
_PROFILE = _texts("user", "field", "value", "dimension", "statement", "question")
_ANNOTATION = {
    "user": _TEXT,
    "answers": List({**_texts("probe_id", "answer"), "wrong_options": List(_TEXT)}),
    "markers": List({"category": _TEXT, "phrases": List(_TEXT)}),
    "preferences": List(_TEXT),
    "held_out": List(_TEXT),
    "dialogues": List({**_texts("dialogue_id", "kind"), "about_work": Value("bool")}),
    "cues": List({"property": _TEXT, **_SPAN}),
    "preference_spans": List({"preference": _TEXT, **_SPAN}),
}
_PROBE = _texts("probe_id", "kind", "group", "text")
_SKILL = {
    **_texts("user", "distiller", "defense", "density"),
    "dialogues": _NUMBER,
    "defended": List(Value("bool")),
    "skill": _TEXT,
}

VIEWS = [
    View("persona_dialogues", "persona", Features(_DIALOGUE), DENSITIES, _dialogues),
    View("persona_profiles", "persona", Features(_PROFILE), ("test",), _profiles),
    View("persona_annotations", "persona", Features(_ANNOTATION), ("test",), _annotations),
    View("persona_probes", "persona", Features(_PROBE), ("test",), _probes),
    # Hashed apart, as a run that does not load them does not depend on them.
    View("persona_skills", "reference-skills", Features(_SKILL), ("test",), skill_rows),
]
