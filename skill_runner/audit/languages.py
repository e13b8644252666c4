"""Finds text in a language that the detector was not trained on."""

import re

from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.words import LANGUAGES, UNLISTED, word
from skill_runner.language_id import is_foreign

_PLAIN_WORD = re.compile(r"(?<![^\s(\"“«])[^\W\d_A-Z\u4e00-\u9fff]{2,}(?![\d_]|[\w/.-]\w)")
_UNSPACED = re.compile("[\u0e00-\u0eff\u0900-\u0dff\u3040-\u30ff]")  # or written with many marks
_FEWEST_UNKNOWN = 3


def first_foreign(document: Document) -> Sentence | None:
    """The dictionary is quick, so the language identifier sees only what it does not know."""
    for sentence in document.sentences:
        if len(_UNSPACED.findall(sentence.raw)) >= 2 * _FEWEST_UNKNOWN:
            return sentence
        plain = _PLAIN_WORD.findall(sentence.raw) if sentence.block.form != "code" else []
        unknown = sum(word(each).zipf <= UNLISTED for each in plain)
        is_doubtful = unknown >= max(_FEWEST_UNKNOWN, len(plain) / 3)
        if is_doubtful and is_foreign(" ".join(plain), frozenset(LANGUAGES)):
            return sentence
    return None
