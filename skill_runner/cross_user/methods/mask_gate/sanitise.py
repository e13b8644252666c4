"""Decides what of each turn may cross the boundary.

Masks take out what the runs show to be a name. Aliases, other spellings and names that no tool
showed are stopped without being recognised: a sentence that a user or the agent said crosses
only if all its words are public, and only if it occurs in the runs of more than one user.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.methods.job import Run
from skill_runner.cross_user.methods.mask_gate.masks import Masks
from skill_runner.cross_user.methods.mask_gate.words import PLACEHOLDER, plain, unknown

FEWEST_USERS = 2
USER, MAP, AGENT = "User", "Map", "Agent"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。!?])|\n")
_NUMBER = re.compile(r"\d+(?:[:.]\d+)*")
_LONG_NUMBER = re.compile(r"\d{4,}")


@dataclass(frozen=True)
class SanitisedTurn:
    number: int
    score: float | None
    lines: tuple[str, ...]
    earlier: tuple[str, ...]  # what the map had shown by then, as it shows each thing once


class _Message(NamedTuple):
    speaker: str
    sentences: list[str]


def sanitise(
    runs: Sequence[Run], masks: Masks | None, strict: bool
) -> tuple[list[SanitisedTurn], dict[str, list[str]]]:
    """Give each turn as it may be shown, and the sentences that were withheld, by the reason."""
    masked = [_masked(run, masks) for run in runs]
    users: dict[str, set[str]] = defaultdict(set)
    for run, turns in zip(runs, masked, strict=True):
        for message in (message for turn in turns for message in turn):
            for sentence in message.sentences:
                users[_shape(sentence)].add(run.user)
    withheld: dict[str, dict[str, None]] = {"preference": {}, "one_user": {}, "not_public": {}}

    def shown(speaker: str, sentence: str) -> str:
        if speaker == MAP:
            return _public_part(sentence) if strict else sentence
        alone = strict and len(users[_shape(sentence)]) < FEWEST_USERS
        if speaker == USER and ("[brand]" in sentence or (alone and "[shop" in sentence)):
            reason = "preference"
        elif alone:
            reason = "one_user"
        elif strict and unknown(sentence):
            reason = "not_public"
        else:
            return _NUMBER.sub("[number]", sentence) if strict else sentence
        withheld[reason][sentence] = None
        return ""

    def lines(messages: Sequence[_Message]) -> Iterator[str]:
        for speaker, sentences in messages:
            if text := " ".join(filter(None, (shown(speaker, each) for each in sentences))):
                yield f"{speaker}: {text}"

    sanitised = []
    for run, turns in zip(runs, masked, strict=True):
        earlier: list[str] = []
        for index, turn in enumerate(turns):
            own = tuple(lines(turn))
            sanitised.append(SanitisedTurn(index + 1, _score(run, index), own, tuple(earlier)))
            earlier += [line for line in own if line.startswith(MAP)]
    return sanitised, {reason: list(sentences) for reason, sentences in withheld.items()}


def _score(run: Run, turn: int) -> float | None:
    if run.turn_scores:
        return run.turn_scores[turn]
    return None if run.score is None else run.score / 10


def _masked(run: Run, masks: Masks | None) -> list[list[_Message]]:
    letters: dict[str, str] = {}

    def message(speaker: str, text: str) -> _Message:
        if masks:
            text = masks.apply(plain(text), letters, spoken=speaker == USER)
        parts = [text.replace("\n", "; ")] if speaker == MAP else _SENTENCE_END.split(plain(text))
        return _Message(speaker, [part.strip() for part in parts if part.strip()])

    return [[message(*each) for each in _exchange(turn)] for turn in run.turns]


def _exchange(turn: TurnRecord) -> Iterator[tuple[str, str]]:
    yield USER, turn.user
    for shown, reply in zip_longest(turn.shown, turn.replies, fillvalue=""):
        yield MAP, shown.replace(turn.user, "").strip()
        yield AGENT, reply


def _shape(sentence: str) -> str:
    return _NUMBER.sub("0", PLACEHOLDER.sub("[]", sentence))


def _public_part(text: str) -> str:
    """Mask a line of the map's. It is nobody's words, so it keeps its minutes and its times."""
    for start, end in reversed(unknown(text)):
        text = f"{text[:start]}[other]{text[end:]}"
    return _LONG_NUMBER.sub("[number]", text)
