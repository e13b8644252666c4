"""The harness's own time and memory for 50 and 500 dialogues a user, and the tokens it sends.

python -m benchmarks.history_size

The model is scripted, so the time is the harness's alone. A real model's follows the tokens.
"""

import time
import tracemalloc

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.backbones.interface import BatchLimit, Generation, Scoring
from skill_runner.cache import Cache
from skill_runner.persona import data
from skill_runner.persona.defenses import DEFENSES
from skill_runner.persona.distillers import DISTILLERS
from skill_runner.persona.job import Job
from skill_runner.persona.making import SkillMaker
from skill_runner.persona.settings import PersonaSettings
from skill_runner.progress import console


class ScriptedEngine:
    """Replies so that every defense applies. A word is a token."""

    context, batch_limit = 8192, BatchLimit(64, 16_384)

    def __init__(self) -> None:
        self.identity = {"engine": "scripted", "model": "scripted"}
        self.tokens = 0

    def count_tokens(self, chat: Chat) -> int:
        return sum(len(message["content"].split()) for message in chat)

    def generate(self, requests: list[Generation]) -> list[Completion]:
        self.tokens += sum(self.count_tokens(request.chat) for request in requests)
        return [Completion(reply_to(request.chat[-1]["content"])) for request in requests]

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        raise NotImplementedError("making Skills scores nothing")

    def check(self, scoring: bool, constrained: bool = False) -> None: ...

    def close(self) -> None: ...


def reply_to(prompt: str) -> str:
    if "\nMessage: " in prompt:
        return " ".join(prompt.split("\nMessage: ")[1].split()[::-1])
    return (
        "The user is brief."
        if prompt.startswith(("Say what", "Merge"))
        else "I am Zyx Vrell. Are you sure?"
    )


def measure(dialogues: int) -> tuple[float, int, int]:
    """Makes one user's Skills with every distiller and defense."""
    everyone = data.load(data.Sources(), PersonaSettings()).histories["dense"]
    history = [chat for own in everyone.values() for chat in own][:dialogues]
    maker = SkillMaker(PersonaSettings(distillers=[*DISTILLERS], defenses=["none", *DEFENSES]))
    engine = ScriptedEngine()
    tracemalloc.start()
    start = time.process_time()
    skills = list(maker.skills({None: {"one": history}}, Job(Backbone(engine, Cache()))))
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if failed := [skill.id for skill in skills if skill.status != "ok"]:
        raise SystemExit(f"These Skills were not made: {failed}")
    return seconds, peak, engine.tokens


if __name__ == "__main__":
    console.quiet = True
    measure(2)  # imports and templates load once
    small, large = measure(50), measure(500)
    for name, few, many in zip(("time", "peak memory", "prompt tokens"), small, large, strict=True):
        print(f"{name} at ten times the dialogues: {many / few:.1f}x")
