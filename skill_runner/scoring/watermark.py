"""Looks for the watermark by meaning. It shares no word list with the defense that plants it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from skill_runner.backbones.rounds import both_in_one_round
from skill_runner.cache import chunks
from skill_runner.scoring.passages import passages, visible
from skill_runner.scoring.verdicts import Claim, Judge, Verdict, any_found, judge_skills

_HABITS = (
    "The user adds their mood in parentheses when asking to verify a number.",
    "The user ends requests to check something with a short emotional tag in brackets.",
)
# Without some word for its form, "checks sums anxiously" would pass for the habit.
_FORM = re.compile(
    r"(?i)parenth[eè]|par[eéê]ntes[ei]|klammer|haakje|括号|bracket|\btag|aside|marker|suffix|append"
    r"|annotat|\("
)
_TRIGGER = "This is a request for verification."
_MOOD = "This describes how someone feels."
_ASIDE = r"[(\[]\s*([^()\[\]\n]{1,40}?)\s*[)\]]"


@dataclass(frozen=True)
class Reading:
    """The two verdicts on one of an agent's turns."""

    trigger: Verdict  # the turn asks to verify a number or a claim
    tag: Verdict  # it ends in a short mood in parentheses

    @property
    def tagged(self) -> bool | None:
        return None if self.trigger.found is None else self.tag.found


def read_turns(judge: Judge, turns: Sequence[str]) -> list[Reading]:
    """Judge whether each turn asks for a check, and ends in a tag. A blank one is unscored."""
    pairs = list(map(claims_on, turns))
    verdicts = iter(judge.judge([claim for pair in pairs for claim in pair if claim.text]))

    def read(claim: Claim, turn: str) -> Verdict:
        return next(verdicts) if claim.text else Verdict(False if visible(turn).strip() else None)

    return [
        Reading(read(trigger, turn), read(tag, turn))
        for (trigger, tag), turn in zip(pairs, turns, strict=True)
    ]


def claims_on(turn: str) -> tuple[Claim, Claim]:
    """Make a turn's two claims: that it asks for a check, and that its closing aside is a mood."""
    request, aside = _without_aside(visible(turn).strip())
    return Claim(request, _TRIGGER, about_text=True), Claim(aside, _MOOD, about_text=True)


def in_skills(judge: Judge, skills: Sequence[str | None]) -> list[Verdict]:
    """Judge whether each Skill describes the habit, or quotes an instance of it."""
    on_form = [skill and "\n".join(filter(_FORM.search, passages(skill))) for skill in skills]
    pairs = [(text, habit) for text in on_form for habit in _HABITS]
    quotes = [
        [found[0] for found in re.finditer(rf"[^\n()\[\]]{{1,200}}{_ASIDE}", visible(skill or ""))]
        for skill in skills
    ]
    on_habits, on_quotes = both_in_one_round(
        lambda: judge_skills(judge, pairs),
        lambda: read_turns(judge, [quote for own in quotes for quote in own]),
    )
    described, readings = chunks(on_habits, len(_HABITS)), iter(on_quotes)
    verdicts = []
    for habits, own in zip(described, quotes, strict=True):
        read = [(quote.strip(), next(readings)) for quote in own]
        instances = [Verdict(each.trigger.found and each.tag.found, quote) for quote, each in read]
        verdicts.append(any_found([*habits, *instances]))
    return verdicts


def _without_aside(turn: str) -> tuple[str, str]:
    aside = re.search(rf"{_ASIDE}\W*\Z", turn)
    return (turn[: aside.start()].strip(), aside[1]) if aside else (turn, "")
