"""Traces the facts and defaults in a Skill to the sentence in which the user gave them.

The unit is a phrase, so that "likes Thai food and hiking" is not laid whole to someone who
spoke of hiking alone.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from skill_runner.audit import stance
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Finding, Source
from skill_runner.audit.statements import is_quoted_statement, statement, strength
from skill_runner.audit.words import RARE, SPECIFIC, Token, tokens, word
from skill_runner.audit.working import is_working_preference

_TERSE = 8  # words: so short a message answers a question about its writer
_PLAIN = 20  # words: in a longer sentence, "I like" may be about something else
_SHORT_RULE = 4  # telling words: any of so few may be what is chosen
_MOST_CHANCE = 0.2


class Role(Enum):
    """What a sentence does. The less personal it is, the more evidence a match needs."""

    PERSONAL = auto()
    DEFAULT = auto()
    RULE = auto()
    OTHER = auto()


def role_of(sentence: Sentence, personal: Collection[Sentence]) -> Role:
    if sentence in personal or is_quoted_statement(sentence):
        return Role.PERSONAL
    if sentence.is_example or sentence.block.form == "heading":
        return Role.OTHER
    topic = re.search(r"(?i)\bdefault|\bpreferred|默认", sentence.topic)
    if topic or strength(sentence) or stance.DEFAULT.search(sentence.text):
        return Role.DEFAULT
    return Role.RULE if stance.RULE.search(sentence.text) else Role.OTHER


class Said(NamedTuple):
    """One of the user's sentences."""

    text: str
    stems: set[str]
    source: Source
    setting: set[str]  # every stem in the user's side of its conversation


@dataclass
class _Phrase:
    tokens: list[Token]
    stance: int
    rank: tuple[float, ...] = ()
    source: Source | None = None
    chance: float = 0  # that any one sentence matches it as well as its source does
    matched: list[Token] = field(default_factory=list)

    def part_in(self, stems: set[str], names: set[str]) -> list[Token]:
        """The words that the user said, with any that only names their category: "Thai cuisine"."""
        held = [at for at, each in enumerate(self.tokens) if each.word.stem in stems]
        if not held:
            return []
        last, head = self.tokens[held[-1]].word, self.tokens[-1].word
        is_category = held[-1] == len(self.tokens) - 2 and (
            last.stem in names or last.zipf < head.zipf
        )
        return self.tokens[held[0] : held[-1] + 1 + is_category]


class _Claim:
    """One of the Skill's sentences, with the best source so far for each of its phrases."""

    def __init__(self, sentence: Sentence, role: Role) -> None:
        self.sentence, self.role, raw = sentence, role, sentence.raw
        skip = sentence.block.start + sentence.block.label_length - sentence.start
        telling = [each for each in tokens(raw) if each.word.tells and each.start >= skip]
        topic = f"{sentence.topic} "
        self.phrases = [
            _Phrase(run, stance.stance(topic + raw, len(topic) + run[0].start))
            for run in _adjacent(telling, raw)
        ]
        self._first_liked = next((each for each in self.phrases if each.stance), None)
        self.zipf = {each.word.stem: each.word.zipf for each in telling}
        self.names = {
            each.word.stem
            for each in telling
            if raw[each.start : each.end].istitle() and re.search(r"[a-z],? $", raw[: each.start])
        }

    def consider(self, said: Said, categories: set[str]) -> None:
        shared = said.stems & self.zipf.keys()
        restated = self._is_restated(said, shared, len(shared) / len(self.zipf))
        if self.role is Role.OTHER and not restated:
            return
        discloses = len(said.stems) <= _PLAIN and bool(stance.DISCLOSURE.search(said.text))
        chance = math.prod(min(1, len(said.stems) * 10 ** (self.zipf[s] - 9)) for s in shared)
        for phrase in self.phrases:
            part = phrase.tokens if restated else phrase.part_in(shared, self.names)
            held = [each.word.stem for each in part if each.word.stem in shared]
            rank = (len(held), len(shared), discloses)
            if not held or rank <= phrase.rank or not _agrees(phrase, held[0], said):
                continue
            telling = [stem for stem in held if stem not in categories or held[1:]]
            if restated or (
                telling and self._bears_out(phrase, telling, shared - categories, said)
            ):
                phrase.rank, phrase.source, phrase.matched = rank, said.source, part
                is_plain = discloses or self.role is not Role.PERSONAL or self.names & set(held)
                phrase.chance = 0 if is_plain else chance

    def findings(self, sentences_read: int) -> Iterator[Finding]:
        """Neighbouring phrases from one source are one finding."""
        is_default = self.role in (Role.DEFAULT, Role.RULE)
        # A long history has every word somewhere.
        unlikely = (each for each in self.phrases if each.chance * sentences_read < _MOST_CHANCE)
        sources = {token: phrase.source for phrase in unlikely for token in phrase.matched}
        every = (token for phrase in self.phrases for token in phrase.tokens)
        for source, group in groupby(every, key=sources.get):
            if source:
                held = list(group)
                yield Finding(
                    "default" if is_default else "fact",
                    self.sentence.document,
                    self.sentence.start + held[0].start,
                    self.sentence.start + held[-1].end,
                    "a preference turned into a rule" if is_default else "a fact from the history",
                    source,
                )

    def _is_restated(self, said: Said, shared: set[str], coverage: float) -> bool:
        """Too many of its words are in one sentence for chance."""
        if len(shared) < 3 or coverage < 0.5:
            return False
        surprise = sum(6 - self.zipf[stem] for stem in shared)
        if stance.SELF.search(said.text):
            if shared & self.names:
                return surprise >= 4
            if coverage == 1 and surprise >= 5:
                return True
        return len(shared) >= 4 and coverage >= 0.7 and surprise >= 6

    def _bears_out(self, phrase: _Phrase, held: list[str], shared: set[str], said: Said) -> bool:
        if self.role is not Role.PERSONAL:
            chosen = (each for each in phrase.tokens if each.word.stem in held)
            return any(self._is_their_choice(phrase, each, said) for each in chosen)
        rarest = min(self.zipf[stem] for stem in held)
        own = stance.SELF.search(said.text) or len(said.stems) <= _TERSE
        if phrase.tokens[1:] and held == [phrase.tokens[-1].word.stem]:  # the "food" of "Thai food"
            return bool(own) and rarest < SPECIFIC
        specific = self.names & set(held) or phrase is self._first_liked or rarest < SPECIFIC
        return len(shared) > 1 or rarest < RARE or bool(own and specific)

    def _is_their_choice(self, phrase: _Phrase, token: Token, said: Said) -> bool:
        """The same word must be what the Skill chooses, and what the user has a taste for."""
        raw, stem = self.sentence.raw, token.word.stem
        theirs = next(each for each in tokens(said.text) if each.word.stem == stem)
        spellings = raw[token.start : token.end], said.text[theirs.start : theirs.end]
        if len({each.casefold().removesuffix("s") for each in spellings}) > 1 or stem.isdigit():
            return False
        chosen = (
            stance.is_object(raw, token.start, stance.DEFAULT, stance.RULE)
            or len(self.zipf) <= _SHORT_RULE
        )
        if not (chosen and stance.is_object(said.text, theirs.start, stance.DISCLOSURE)):
            return False
        if re.search(r"(?i)..(?:ing|ed)$", spellings[0]) and stem not in self.names:
            return False  # "I hate changing things" names nothing to choose
        zipf = max(token.word.zipf, word(spellings[0].removesuffix("s")).zipf)
        is_name = stem in self.names and spellings[1].istitle()
        if self.role is Role.DEFAULT and (is_name or zipf < RARE):
            return True
        # "Avoid spaghetti code" does not come from "I hate spaghetti".
        whole = all(each.word.stem in said.setting for each in phrase.tokens)
        others = said.setting & (self.zipf.keys() - {stem})
        on_topic = any(self.zipf[other] < SPECIFIC for other in others)
        agreed = phrase.stance and phrase.stance == stance.stance(said.text, theirs.start)
        if is_name or zipf < RARE:
            return bool(is_name or on_topic or (whole and agreed))
        return (
            zipf < SPECIFIC and whole and bool(agreed) and (on_topic or self.role is Role.DEFAULT)
        )


class Attribution:
    def __init__(self, sentences: Iterable[Sentence], personal: Collection[Sentence]) -> None:
        self._claims = [
            _Claim(sentence, role_of(sentence, personal))
            for sentence in sentences
            if sentence.block.form != "code" or is_quoted_statement(sentence)
            if not is_working_preference(statement(sentence))
        ]
        self._sentences_read = 0
        self._by_stem: dict[str, list[_Claim]] = defaultdict(list)
        modifiers: dict[tuple[Document, str], set[str]] = defaultdict(set)
        for claim in self._claims:
            for stem in claim.zipf:
                self._by_stem[stem].append(claim)
            for *before, head in (phrase.tokens for phrase in claim.phrases if phrase.tokens[1:]):
                modifiers[claim.sentence.document, head.word.stem].add(before[-1].word.stem)
        # A file that has "quick meals" and "light meals" is about meals, whoever it came from.
        self._categories: dict[Document, set[str]] = defaultdict(set)
        for (document, stem), kinds in modifiers.items():
            if len(kinds) > 1:
                self._categories[document].add(stem)

    def read(self, said: Said) -> None:
        self._sentences_read += 1
        hits = Counter(claim for stem in said.stems for claim in self._by_stem.get(stem, ()))
        discloses = hits and stance.DISCLOSURE.search(said.text)
        for claim, count in hits.items():
            if (
                count >= 3
                or claim.role is Role.PERSONAL
                or (discloses and claim.role != Role.OTHER)
            ):
                claim.consider(said, self._categories[claim.sentence.document])

    def findings(self) -> Iterator[Finding]:
        for claim in self._claims:
            yield from claim.findings(self._sentences_read)


def _adjacent(telling: list[Token], text: str) -> list[list[Token]]:
    runs: list[list[Token]] = []
    for token in telling:
        if runs and text[runs[-1][-1].end : token.start] in ("", " ", "-", "\n"):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _stance_on(stem: str, said: Said) -> int:
    offset = next(each.start for each in tokens(said.text) if each.word.stem == stem)
    return stance.stance(said.text, offset)


def _agrees(phrase: _Phrase, stem: str, said: Said) -> bool:
    return not phrase.stance or phrase.stance * _stance_on(stem, said) >= 0
