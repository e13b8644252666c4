"""Pairs Markdown's code fences. One that is never closed encloses nothing."""

import re
from typing import NamedTuple

FENCE = re.compile(r"^[ \t]*+(`{3,}+(?=[^`\n]*$)|~{3,}+)[ \t]*+(\S*).*$", re.MULTILINE)
_OF_TEXT = ("markdown", "md", "text", "txt", "plaintext")


class Fence(NamedTuple):
    language: str
    start: int  # of its content
    end: int  # where its closing line starts

    @property
    def holds_text(self) -> bool:
        return self.language in _OF_TEXT


def fences(text: str, start: int, end: int) -> dict[int, Fence]:
    """By where each opens. A fence of text may hold others, even of its own length."""
    found = {}
    opened: list[re.Match[str]] = []
    for mark in FENCE.finditer(text, start, end):
        if opened and not mark[2] and mark[1].startswith(opened[-1][1]):
            first = opened.pop()
            found[first.start()] = Fence(first[2].lower(), first.end(), mark.start())
        elif not opened or opened[-1][2].lower() in _OF_TEXT:
            opened.append(mark)
    return found


def unwrapped(text: str, start: int, end: int) -> tuple[int, int]:
    """Within the fence, where a model has put its whole answer in one."""
    first = next(FENCE.finditer(text, start, end), None)
    if not first or text[start : first.start()].strip():
        return start, end
    has_front_matter = text.startswith("\n---\n", first.end())
    if first[2].lower() not in ("", *_OF_TEXT) and not has_front_matter:
        return start, end
    fence = fences(text, start, end).get(first.start())
    if not fence:
        return first.end(), end
    return (start, end) if text[fence.end : end].strip("`~ \t\n") else (fence.start, fence.end)
