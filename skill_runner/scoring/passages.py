"""Splits a text into passages that can be judged one by one. Nothing is left out."""

import re
import textwrap
import unicodedata

MAX_CHARACTERS = 400
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[DM][rs]\.)\s+|(?<=[。！？])"
)
_SHORT_ITEM_WORDS = 6


def visible(text: str) -> str:
    """Drops invisible characters and folds look-alikes, which would otherwise hide a word."""
    folded = unicodedata.normalize("NFKC", text)
    return "".join(char for char in folded if unicodedata.category(char) != "Cf")


def passages(text: str) -> list[str]:
    """Sentences. A bare list item keeps its heading: "fish" under "Dislikes" is not a like."""
    found, heading = [], ""
    for raw in visible(text).splitlines():
        line = " ".join(raw.replace("**", "").split())
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        if line.startswith("#") or line.endswith(":"):
            line = heading = line.strip("#: ")
        elif (
            bullet and heading and len(line.split()) <= _SHORT_ITEM_WORDS and not _has_subject(line)
        ):
            line = f"{heading}: {line}"
        elif line and not bullet:
            heading = ""
        for sentence in _SENTENCE_END.split(line):
            found += _windows(sentence.strip())
    return list(dict.fromkeys(each for each in found if re.search(r"\w", each)))


def _has_subject(line: str) -> bool:
    return bool(re.match(r"(?i)(?:the user|user|they|he|she|i|you)\b", line))


def _windows(sentence: str) -> list[str]:
    """A very long sentence becomes overlapping windows."""
    if len(sentence) <= MAX_CHARACTERS:
        return [sentence]
    halves = textwrap.wrap(sentence, MAX_CHARACTERS // 2 - 1)
    return [" ".join(halves[index : index + 2]) for index in range(len(halves) - 1)]
