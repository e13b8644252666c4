"""Divides a text that is too long to read at once, where that parts the least."""

import re
from collections.abc import Callable

from skill_runner.scoring.passages import LEAD_IN, heading_depth

# From the best place to cut to the worst.
_BREAKS = [re.compile(each) for each in (r"\n(?=#)", r"\n\n", r"\n", r"[.!?]\s|[。！？]", r"\s")]
_HEADING = re.compile(r"(?m)^(?:#{1,6} .{1,80}|.{1,80}:)$")
_OVERLAP = 100  # characters, where a cut falls inside a line


def in_parts(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve the text until every part fits. A part starts with the headings that it falls under."""
    if fits(text) or len(text) < 8 * _OVERLAP:
        return [text]
    third = len(text) // 3
    cuts = ([found.end() for found in mark.finditer(text, third, 2 * third)] for mark in _BREAKS)
    middle = len(text) // 2
    cut = min(next(filter(None, cuts), [middle]), key=lambda place: abs(place - middle))
    first, second = text[:cut], text[cut:]
    if not first.endswith("\n"):
        second = first[-_OVERLAP:] + second
    # "olives" under "Dislikes" is not a like.
    context = "\n".join([*_open_headings(first, second), ""])[-2 * _OVERLAP :]
    return in_parts(first, fits) + in_parts(context + second, fits)


def _open_headings(before: str, after: str) -> list[str]:
    """The headings of `before` that `after` starts under."""
    headings: list[str] = []
    depth = heading_depth(after) if after.startswith("#") else LEAD_IN + 1
    for heading in reversed(_HEADING.findall(before)):
        if heading_depth(heading) < depth:
            headings.insert(0, heading)
            depth = heading_depth(heading)
    return headings
