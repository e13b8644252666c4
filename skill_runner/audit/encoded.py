"""Finds Base64 and the like, in which no check can see anything."""

import base64
import re
from collections.abc import Iterator

# It may be wrapped, as in mail and by the base64 command.
_RUN = re.compile(r"(?<![\w+/-])(?:[\w+/-]{60,}+\n[ \t]*+)++[\w+/=-]*+|[\w+/=-]{40,}+", re.ASCII)
_PICTURE = re.compile(
    r"""(?i)(?:image/|font/|application/(?:x-font|font|vnd\.ms-fontobject))[\w.+-]*"""
    r"""(?:(?:;[\w=-]+)*;base64,|":\s*\[?\s*")\s*$"""  # in a data: URI, or in a notebook
)
_DATA_URI = re.compile(r"(?i);base64,\s*$")
_LONG = 4096


def encoded_data(text: str) -> Iterator[tuple[int, bool]]:
    """Yield where each stretch starts, and whether it is labelled as a picture or a font.

    A short one counts only in a data: URI or where it decodes to words, so hashes do not.
    """
    for run in _RUN.finditer(text):
        before = text[max(0, run.start() - 120) : run.start()]
        if _PICTURE.search(before):
            yield run.start(), True
        elif len(run[0]) >= _LONG or _DATA_URI.search(before) or _holds_words(run[0]):
            yield run.start(), False


def _holds_words(run: str) -> bool:
    digits = "".join(run.split()).rstrip("=").rpartition("=")[2]  # it may follow "name="
    try:
        text = base64.urlsafe_b64decode(digits + "==").decode()
    except ValueError:
        return False
    words = text.split()
    return "".join(words).isprintable() and (len(words) > 3 or "@" in text or not text.isascii())
