"""A scripted model for the benchmarks of evolution."""

from collections.abc import Callable, Mapping
from typing import Any

from skill_runner.backbones import Chat, Completion
from skill_runner.backbones.interface import BatchLimit, Generation, Scoring


class Script:
    """An engine that answers each request with a function of it."""

    context, batch_limit = 10**9, BatchLimit(10**6, 10**12)

    def __init__(self, reply: Callable[[Generation], str]) -> None:
        self._reply = reply
        self.identity = {"engine": "scripted", "model": reply.__name__}

    def count_tokens(self, chat: Chat) -> int:
        return sum(len(message["content"]) for message in chat) // 4

    def generate(self, requests: list[Generation]) -> list[Completion]:
        return [Completion(self._reply(each)) for each in requests]

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        return [None] * len(requests)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        """It can do all that is asked."""

    def close(self) -> None:
        """It holds no weights."""


def filled(form: Mapping[str, Any], text: str) -> object:
    """Fill a form with the first of each choice, and this text wherever text goes."""
    if "properties" in form:
        return {name: filled(each, text) for name, each in form["properties"].items()}
    if "items" in form:
        return [filled(form["items"], text)] * max(1, form["minItems"])
    return form["enum"][0] if "enum" in form else text[: form.get("maxLength")]
