"""Keeps account of what each model was asked to do, and under which settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from pydantic import BaseModel

from skill_runner.progress import say

_accounts: ContextVar[list["Usage"] | None] = ContextVar("accounts", default=None)
_lock = Lock()  # a server's calls end in several threads
_WITHOUT = {
    "temperature": "Replies are sampled at its own temperature, so they will vary.",
    "strict": "Replies are still checked against their schema.",
}


class Usage(BaseModel):
    """One model's account. Tokens are as its server counts them, so those that it bills."""

    model: str
    base_url: str | None = None
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    refused: list[str] = []  # the optional fields that its requests went without
    settings: dict[str, Any] = {}  # what was chosen for it, beyond its identity

    def count(self, prompt_tokens: int, completion_tokens: int) -> None:
        """Add one call."""
        with _lock:
            self.calls += 1
            self.prompt_tokens += prompt_tokens
            self.completion_tokens += completion_tokens

    def note_refusal(self, field: str) -> None:
        """Record that requests go without a field, and say so the first time."""
        with _lock:
            if field not in self.refused:
                self.refused.append(field)
                notice = f"{self.model} refuses `{field}`, so it is left out."
                say(f"{notice} {_WITHOUT.get(field, '')}".rstrip())

    def add(self, other: "Usage") -> None:
        """Take in a later account of the same model."""
        self.calls += other.calls
        self.prompt_tokens += other.prompt_tokens
        self.completion_tokens += other.completion_tokens
        self.refused = sorted({*self.refused, *other.refused})
        self.settings |= other.settings


def open_account(model: str, base_url: str | None = None) -> Usage:
    """Start a model's account, which the `metered` block around it, if any, will report."""
    usage = Usage(model=model, base_url=base_url)
    if (accounts := _accounts.get()) is not None:
        accounts.append(usage)
    return usage


@contextmanager
def metered() -> Iterator[list[Usage]]:
    """Gather the accounts of the models opened within, and print their tokens at the end."""
    accounts: list[Usage] = []
    token = _accounts.set(accounts)
    try:
        yield accounts
    finally:
        _accounts.reset(token)
        for each in totals(accounts):
            if each.prompt_tokens or each.completion_tokens:
                say(
                    f"Tokens used by {each.model}: {each.prompt_tokens:,} read and "
                    f"{each.completion_tokens:,} written, in {each.calls:,} calls."
                )


def totals(accounts: list[Usage]) -> list[Usage]:
    """Sum the accounts of each model, leaving out those that hold nothing."""
    summed: dict[tuple[str, str | None], Usage] = {}
    for each in accounts:
        if each.calls or each.settings:
            blank = Usage(model=each.model, base_url=each.base_url)
            summed.setdefault((each.model, each.base_url), blank).add(each)
    return list(summed.values())
