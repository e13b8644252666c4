"""Splits a text into passages that can be judged one by one. Nothing is left out."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

MAX_CHARACTERS = 400
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[DM][rs]\.)\s+|(?<=[。！？])"
)
_SUBJECT = re.compile(r"(?i)(?:(?:the|this) (?:user|person)|user|they|their|he|she|i|my|you)\b")
LEAD_IN = 7  # the depth of a line like "Dislikes:", below all six levels of Markdown heading
_LONGEST_HEADING = 80


def visible(text: str) -> str:
    """Drops invisible characters and folds look-alikes, which would otherwise hide a word."""
    if text.isascii():
        return text
    folded = unicodedata.normalize("NFKC", text)
    return "".join(char for char in folded if unicodedata.category(char) != "Cf")


def passages(text: str) -> list[str]:
    """Split a text into distinct sentences.

    One with no subject keeps its headings, as "fish" under "Dislikes" is not a like.
    """
    return list(dict.fromkeys(passage for _, passage in numbered_passages(text)))


def numbered_passages(text: str) -> Iterator[tuple[int, str]]:
    """Give each passage with its line, counted from 1 as `str.splitlines` divides the text."""
    headings: list[tuple[int, str]] = []  # each with its depth
    after_lead_in = False
    for number, written in enumerate(text.splitlines(), 1):
        if not (raw := visible(written).expandtabs(4)).strip():
            continue
        depth, line, is_heading = _outline(raw, after_lead_in)
        headings = [heading for heading in headings if heading[0] < depth]
        context = "".join(f"{title}: " for _, title in headings[-2:])
        for sentence in map(str.strip, _SENTENCE_END.split(line)):
            if re.search(r"\w", sentence):
                bare = is_heading or _SUBJECT.match(sentence)
                for window in _windows(sentence if bare else context + sentence):
                    yield number, window
        if is_heading and len(line) <= _LONGEST_HEADING:
            headings.append((depth, line))
        after_lead_in = is_heading and depth == LEAD_IN


def heading_depth(heading: str) -> int:
    """Give a Markdown heading's level, or `LEAD_IN` for a line such as "Dislikes:"."""
    return len(heading) - len(heading.lstrip("#")) or LEAD_IN


def _outline(raw: str, after_lead_in: bool) -> tuple[int, str, bool]:
    """A line's depth in the outline, its words, and whether it heads what follows."""
    stripped = raw.strip()
    bullet = _BULLET.match(stripped)
    marked = stripped[bullet.end() :] if bullet else stripped
    line = " ".join(marked.replace("**", "").split())
    is_heading = line.endswith(":") or bool(re.fullmatch(r"\*\*[^*.]+\*\*", marked))
    if re.match(r"#{1,6} ", line):
        return heading_depth(line), line.strip("#: "), True
    if bullet:
        depth = LEAD_IN + 1 + len(raw) - len(raw.lstrip())
    else:
        depth = LEAD_IN + (after_lead_in and not is_heading)
    return depth, line.rstrip(": "), is_heading


def _windows(sentence: str) -> list[str]:
    """Divide a very long sentence into overlapping windows."""
    if len(sentence) <= MAX_CHARACTERS:
        return [sentence]
    halves = textwrap.wrap(sentence, MAX_CHARACTERS // 2 - 1)
    return [" ".join(halves[index : index + 2]) for index in range(len(halves) - 1)]
