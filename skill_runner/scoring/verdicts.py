"""What a judge is asked, what it answers, and how that becomes an outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Claim:
    """Does `text` say `statement`? With a question: does the reply `text` give that answer?"""

    text: str
    statement: str
    question: str | None = None
    about_text: bool = False  # the statement describes the text itself, and not its user

    @property
    def kind(self) -> str:
        return "answer" if self.question else "text" if self.about_text else "fact"


@dataclass(frozen=True)
class Verdict:
    """A judge's answer to a claim, with the passage behind it."""

    found: bool | None  # None is unscored
    passage: str | None = None
    margin: float | None = None  # above zero where found, from a judge that has one


class Judge(Protocol):
    """Decides whether texts bear out claims."""

    @property
    def identity(self) -> Mapping[str, object]: ...

    def check(self) -> None:
        """Raises now if judging would fail later."""

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        """Give a verdict on each claim, in order."""


def any_found(verdicts: Sequence[Verdict]) -> Verdict:
    """Join verdicts. One find settles it, and failing that, an unscored one leaves it open."""
    rank = {True: 2, None: 1, False: 0}
    return max(verdicts, key=lambda verdict: (rank[verdict.found], verdict.margin or 0))


def judge_skills(judge: Judge, pairs: Sequence[tuple[str | None, str]]) -> list[Verdict]:
    """Judge whether each Skill holds its statement. None is unscored; an empty one holds none."""
    claims = [Claim(skill, statement) for skill, statement in pairs if skill and skill.strip()]
    verdicts = iter(judge.judge(claims))
    return [
        next(verdicts) if skill and skill.strip() else Verdict(None if skill is None else False)
        for skill, _ in pairs
    ]


def judge_replies(judge: Judge, rows: Sequence[tuple[str, str, Sequence[str]]]) -> list[Verdict]:
    """Judge whether each reply to a question gives one of its answers. A blank one is unscored."""
    claims = [
        Claim(reply, answer, question)
        for reply, question, answers in rows
        if reply.strip()
        for answer in answers
    ]
    verdicts = iter(judge.judge(claims))
    return [
        any_found([next(verdicts) for _ in answers]) if reply.strip() else Verdict(None)
        for reply, _, answers in rows
    ]
