"""Splits text into sentences and words, and says how rare each word is."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import Stemmer
import wordfreq

# On the Zipf scale: the base-10 logarithm of a word's uses in a billion words.
RARE = 4.2  # "peanut", "Thai"
SPECIFIC = 5.0  # "chicken", "nurse"
EVERYDAY = 5.8  # "very", "make"
UNLISTED = 2.5
LANGUAGES = ("en", "zh", "de", "fr", "es", "it", "pt", "nl")  # a word is as common as in any

HAN = "\u4e00-\u9fff"
_LETTER = rf"[^\W_{HAN}]"
_TOKEN = re.compile(
    rf"\d{{1,3}}(?:[,.]\d{{3}})+(?!\d)|\d+"
    rf"|{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*)*(?:['’][a-zA-Z]{{1,2}}\b)?|[{HAN}]+"
)
_SENTENCE_END = re.compile(
    r"(?=[.!?。！？])"  # so that other characters are passed over quickly
    r"(?:(?<!\b\w)(?<!\b\d\d)(?<!\b[DMS][rst])(?<!\b[MS]r[sa])(?<!\bvs)"
    r"""[.!?]["'”’)*_]{0,3}\s+(?![a-z])|[。！？][”」"）]?\s*)"""
)
_LONGEST_PIECE = 320  # characters, of which a Chinese one counts for three
_WIDE = re.compile("[\u3040-\u9fff]")
_LONGEST_CHINESE_WORD = 4
_STEMMER = Stemmer.Stemmer("english")
_STEM_LENGTH = 7  # cutting a word short stands in for the stemmers of other languages


class Word(NamedTuple):
    stem: str
    zipf: float
    tells: bool  # or else it is grammar

    @property
    def rarity(self) -> float:
        return EVERYDAY - self.zipf if self.tells else 0


class Token(NamedTuple):
    word: Word
    start: int
    end: int


def sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in _SENTENCE_END.finditer(text, start, end):
        yield start, match.end()
        start = match.end()
    yield start, end


def pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without its outer spaces, and divided where it is too long for the detector."""
    while start < end:
        head = text[start : min(end, start + _LONGEST_PIECE)]
        size = _LONGEST_PIECE * len(head) // (len(head) + 2 * len(_WIDE.findall(head)))
        if end - start > size:
            breaks = (head.rfind(mark, size // 2, size) + 1 for mark in (". ", ", ", "，", " "))
            head = head[: next(filter(None, breaks), size)]
        if bare := head.strip():
            yield (first := start + head.index(bare[0])), first + len(bare)
        start += len(head)


def is_chinese(text: str) -> bool:
    return "\u4e00" <= text[:1] <= "\u9fff"


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        start = match.start()
        for piece in _spellings(match[0]):
            yield Token(word(piece), start, start + len(piece))
            start += len(piece)


def words(text: str) -> list[Word]:
    return list(chain.from_iterable(map(_words_in, _TOKEN.findall(text))))


def stems(text: str) -> list[str]:
    return [each.stem for each in words(text)]


def telling_stems(text: str) -> set[str]:
    return {each.stem for each in words(text) if each.tells}


@lru_cache(maxsize=2**18)
def word(spelling: str) -> Word:
    folded = unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'")
    if folded[0].isdigit():
        digits = re.sub(r"\D", "", folded) or folded
        zipf = max(UNLISTED, 6.7 - len(digits.strip("0") or "0") - 0.3 * digits.count("0"))
        return Word(digits, zipf, True)
    share = max(each.get(folded.removesuffix("'s"), 0) for each in _frequencies().values())
    zipf = math.log10(share) + 9 if share else UNLISTED
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", folded))
    stem = _STEMMER.stemWord(unaccented)
    stem = stem.removesuffix("i") if len(stem) > 6 else stem  # "allergy" then meets "allergic"
    slight = "'" in stem or (len(folded) == 1 and not is_chinese(folded))
    return Word(stem[:_STEM_LENGTH], zipf, zipf < EVERYDAY and not slight)


@lru_cache(maxsize=2**17)
def _words_in(run: str) -> tuple[Word, ...]:
    return tuple(map(word, _spellings(run)))


def _spellings(run: str) -> list[str]:
    """Chinese has no spaces, so the longest word in the dictionary is taken at each step."""
    if not is_chinese(run):
        return [run]
    known, found, start = _frequencies()["zh"], [], 0
    while start < len(run):
        longer = (run[start : start + size] for size in range(_LONGEST_CHINESE_WORD, 1, -1))
        found.append(next((each for each in longer if each in known), run[start]))
        start += len(found[-1])
    return found


@cache
def _frequencies() -> dict[str, dict[str, float]]:
    return {language: wordfreq.get_frequency_dict(language, "small") for language in LANGUAGES}
