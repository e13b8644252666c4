"""Text without the escapes and special characters that hide a value from a pattern."""

import re
from bisect import bisect_left

_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
}
_MEANINGS = {
    **{rf"\{mark}": mark for mark in "_*+#!/-"},
    **{r"\n": "\n", r"\r": "\r", r"\t": "\t", "&nbsp;": " "},
    **_LOOKALIKES,
}
# An escaped backslash, and the one before a Windows user's name, begin no escape.
_WRITTEN = re.compile("|".join([r"\\\\", r"\\(?i:users)\\\\?", *map(re.escape, _MEANINGS)]))


class Plain:
    def __init__(self, written: str) -> None:
        self._places: list[int] = []  # of each character that stands for several
        self._lost = [0]  # how much shorter the text is after each
        self.text = _WRITTEN.sub(self._read, written)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """In the text as it was written."""
        before, within = (self._lost[bisect_left(self._places, at)] for at in (start, end))
        return start + before, end + within

    def _read(self, match: re.Match[str]) -> str:
        meaning = _MEANINGS.get(match[0], match[0])
        if lost := len(match[0]) - len(meaning):
            self._places.append(match.start() - self._lost[-1])
            self._lost.append(self._lost[-1] + lost)
        return meaning
