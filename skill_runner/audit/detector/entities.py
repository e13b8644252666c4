"""Finds the names of people, organisations and places, in Latin script."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from skill_runner.audit.words import RARE, word
from skill_runner.checkpoints import loading

MODEL = "dslim/bert-base-NER"
REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
_KINDS = {"PER": "person", "ORG": "organisation", "LOC": "place"}
_CAPITALISED = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]+")


class Entity(NamedTuple):
    kind: str
    start: int
    end: int
    score: float


def find_entities(texts: Sequence[str]) -> dict[str, list[Entity]]:
    asked = sorted(set(filter(_may_name, texts)), key=lambda text: (len(text), text))
    answers = _recogniser()(asked, batch_size=8) if asked else []
    return {text: [] for text in texts} | {
        text: [
            Entity(kind, each["start"], each["end"], float(each["score"]))
            for each in found
            if (kind := _KINDS.get(each["entity_group"]))
        ]
        for text, found in zip(asked, answers, strict=True)
    }


def _may_name(text: str) -> bool:
    """A capital within the sentence, or on an uncommon word."""
    return any(
        each.start() > 3 or word(each[0]).zipf < RARE for each in _CAPITALISED.finditer(text)
    )


@cache
def _recogniser() -> Any:
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # it would list the weights that it does not need
    try:
        with loading(MODEL):
            return transformers.pipeline(
                "ner", MODEL, revision=REVISION, aggregation_strategy="first", device="cpu"
            )
    finally:
        transformers.logging.set_verbosity(verbosity)
