"""Splits English and Chinese into words, and says how telling each one is."""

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
_EVERYDAY = 5.8  # "very", "make"
_UNLISTED = 2.5

HAN = "\u4e00-\u9fff"
_LETTER = rf"[^\W_{HAN}]"
_TOKEN = re.compile(
    rf"{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*)*(?:['’][a-zA-Z]{{1,2}}\b)?|[{HAN}]+"
)
_LONGEST_CHINESE_WORD = 4
_STEMMER = Stemmer.Stemmer("english")
# These frame a statement about someone, and are not what it states.
_FRAMING = """
    user person individual someone like love enjoy prefer preference dislike hate fond fan favorite
    favourite favor favour interest enthusiast appreciate value desire wish want need seek look ask
    request mention tend tendency willing open eager keen happy try trying strong particular
    particularly especially specifically generally usually typically often sometimes always never
    quite rather overly fairly somewhat slightly extremely mostly mainly currently recently however
    although overall either neither both various variety type kind sort option thing something
    anything nothing everything ones include involve incorporate contain feature using used
    given having being default assume suggest suggestion recommend avoid choose pick unless
    otherwise instead please thank hello okay sure sounds yes named called myself themselves
    redacted 用户 喜欢 喜爱 讨厌 偏好 默认 推荐 建议 避免 总是 经常 通常 比较 非常 特别 一名 一位
    优先 选择 不要 希望 需要 平时 一般
"""


class Word(NamedTuple):
    stem: str
    zipf: float
    tells: bool  # or else it is grammar or framing


class Token(NamedTuple):
    word: Word
    start: int
    end: int


def is_chinese(text: str) -> bool:
    return "\u4e00" <= text[:1] <= "\u9fff"


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        start = match.start()
        for piece in _pieces(match[0]):
            yield Token(word(piece), start, start + len(piece))
            start += len(piece)


def words(text: str) -> list[Word]:
    return [word(piece) for run in _TOKEN.findall(text) for piece in _pieces(run)]


def stems(text: str) -> list[str]:
    """Those of `words`, quickly enough for a whole history."""
    return list(chain.from_iterable(map(_stems_in, _TOKEN.findall(text))))


def telling_stems(text: str) -> set[str]:
    return {each.stem for each in words(text) if each.tells}


@lru_cache(maxsize=2**18)
def word(spelling: str) -> Word:
    folded = unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'")
    chinese = is_chinese(folded)
    share = _frequencies("zh" if chinese else "en").get(folded.removesuffix("'s"))
    zipf = math.log10(share) + 9 if share else _UNLISTED
    stem = _stem(folded)
    slight = "'" in stem or (len(folded) == 1 and (not chinese or zipf >= SPECIFIC))
    return Word(stem, zipf, zipf < _EVERYDAY and not slight and stem not in _framing())


def is_ordinary(spelling: str) -> bool:
    """Whether it is a common noun or a verb. Those are inflected, and names seldom are."""
    bare = spelling.lower()
    forms = (f"{bare}s", f"{bare}es", f"{bare[:-1]}ies", f"{bare.removesuffix('e')}ing")
    zipf = word(bare).zipf
    inflected = bare.endswith(("ing", "ed")) and len(bare) > 6
    return inflected or any(word(form).zipf > max(zipf - 1.1, _UNLISTED) for form in forms)


def in_known_language(text: str) -> bool:
    """Whether most of it is English or Chinese. A few words in Latin letters pass for English."""
    runs = [run for run in _TOKEN.findall(text) if run.isalpha()]
    chinese = sum(len(run) for run in runs if is_chinese(run))
    others = [run for run in runs if not is_chinese(run)]
    foreign = sum(len(run) for run in others if "LATIN" not in unicodedata.name(run[0], ""))
    if foreign > 0.2 * sum(map(len, runs)):
        return False
    plain = [run for run in others if run.islower()]  # names are in no dictionary
    english = sum(word(run).zipf > _UNLISTED for run in plain)
    return len(plain) < 12 or chinese > len(plain) or english >= 0.7 * len(plain)


@lru_cache(maxsize=2**17)
def _stems_in(run: str) -> tuple[str, ...]:
    return tuple(word(piece).stem for piece in _pieces(run))


def _pieces(run: str) -> list[str]:
    """Chinese has no spaces, so the longest word in the dictionary is taken at each step."""
    if not is_chinese(run):
        return [run]
    known, pieces, start = _frequencies("zh"), [], 0
    while start < len(run):
        longer = (run[start : start + size] for size in range(_LONGEST_CHINESE_WORD, 1, -1))
        pieces.append(next((each for each in longer if each in known), run[start]))
        start += len(pieces[-1])
    return pieces


def _stem(folded: str) -> str:
    stem = _STEMMER.stemWord(folded)
    return stem.removesuffix("i") if len(stem) > 6 else stem  # "allergy" then meets "allergic"


@cache
def _framing() -> frozenset[str]:
    return frozenset(map(_stem, _FRAMING.split()))


@cache
def _frequencies(language: str) -> dict[str, float]:
    return wordfreq.get_frequency_dict(language, "small")
