"""The public vocabulary. Only these words cross the boundary, so no name has to be foreseen."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

_LINES = Path(__file__).with_name("public_words.txt").read_text("utf-8").splitlines()
VOCABULARY = [word for line in _LINES if not line.startswith("#") for word in line.split()]
_HAN = "[\u4e00-\u9fff]"
_CHINESE = {word for word in VOCABULARY if not word.isascii()}
_PUNCTUATION = r"""\s.,:;!?'"“”‘’`()\[\]{}<>+=*/_\-–—。、"""

PLACEHOLDER = re.compile(r"\[(?:shop [A-Z]|shop|brand|place|person|credential|number|other)\]")
# A placeholder, a word, a stretch of Chinese, or any other character that could mean something.
_UNIT = re.compile(
    rf"{PLACEHOLDER.pattern}|[A-Za-z]+(?:['’][a-z]+)?|{_HAN}+(?: +{_HAN}+)*|[^0-9{_PUNCTUATION}]"
)
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.:!?。\n])[\W\d]*$")


def _inflected(word: str) -> set[str]:
    if len(word) < 3:
        return {word}
    stem = word.removesuffix("e")
    if re.search("[^aeiou]y$", word):
        return {word, f"{word}ing", f"{word[:-1]}ies", f"{word[:-1]}ied"}
    return {word, f"{word}s", f"{word}'s", f"{word}ly", f"{stem}es", f"{stem}ed", f"{stem}ing"}


_ENGLISH = {form for word in VOCABULARY if word.isascii() for form in _inflected(word)}


def plain(text: str) -> str:
    """Fold full-width forms, and drop invisible characters."""
    text = unicodedata.normalize("NFKC", text)
    if text.isascii():
        return text
    return "".join(char for char in text if unicodedata.category(char) != "Cf")


def packed(text: str) -> str:
    """Keep only letters and digits, so that spacing and case hide nothing."""
    return re.sub(r"[\W_]", "", plain(text).casefold())


@lru_cache(maxsize=8192)
def unknown(text: str) -> tuple[tuple[int, int], ...]:
    """Find the spans that are not public. A capital inside a sentence makes a name of any word."""
    return tuple(unit.span() for unit in _UNIT.finditer(text) if not _is_public(unit))


def _is_public(unit: re.Match[str]) -> bool:
    word = unit[0].replace("’", "'")
    if PLACEHOLDER.fullmatch(word):
        return True
    if not word.isascii():
        return _divides(word.replace(" ", ""))
    if word.lower() not in _ENGLISH:
        return False
    ordinary = word.islower() or word.split("'")[0] in ("I", "Skill")
    return ordinary or bool(_OPENS_A_SENTENCE.search(unit.string[: unit.start()]))


def _divides(text: str) -> bool:
    """Whether Chinese text divides wholly into public words, which have up to four characters."""
    ends = {0}
    for end in range(1, len(text) + 1):
        if any(start in ends and text[start:end] in _CHINESE for start in range(end - 4, end)):
            ends.add(end)
    return len(text) in ends
