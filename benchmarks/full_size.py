"""About how many tokens each full benchmark reads and writes, with default settings.

python -m benchmarks.full_size

A scripted model fills the limit of each Skill, note and probe. A message is counted once for each
distinct chat before it, as a prefix cache would read it. A sample is run, and scaled up.
"""

import json
import random
import tempfile
from functools import cache
from pathlib import Path

from transformers import AutoTokenizer

from benchmarks import evolution_scale, history_size
from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.backbones.interface import Generation, Scoring
from skill_runner.cache import Cache
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.persona import data
from skill_runner.persona.agent import PersonaAgent
from skill_runner.persona.defenses import DEFENSES
from skill_runner.persona.job import Job
from skill_runner.persona.making import SkillMaker
from skill_runner.persona.metrics import METRICS
from skill_runner.persona.probing import probe
from skill_runner.persona.settings import PersonaSettings
from skill_runner.progress import console

_TOKENIZER = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")
_FRAME = 5  # the tokens around a message
_DEFENSE_PROMPTS = ("\nMessage: ", "Invent one", "Here is a chat.")


@cache
def _size(text: str) -> int:
    return len(_TOKENIZER.encode(text, verbose=False))


def _filler(tokens: int, seed: int) -> str:
    draw = random.Random(seed)
    sentences = (draw.choices(evolution_scale.WORDS, k=7) for _ in range(tokens // 8))
    return " ".join(" ".join(words).capitalize() + "." for words in sentences)


class CountingEngine(evolution_scale.ScriptedEngine):
    def __init__(self) -> None:
        super().__init__()
        self.read = self.written = 0
        self._seen: set[int] = set()

    def generate(self, requests: list[Generation]) -> list[Completion]:
        replies = list(map(self._reply, requests))
        self._read([request.chat for request in requests])
        self.written += sum(map(_size, replies))
        return list(map(Completion, replies))

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        self._read([request.chat for request in requests])
        self.read += sum(_size(choice) for request in requests for choice in request.choices)
        return [[0.0] * len(request.choices) for request in requests]

    def _reply(self, request: Generation) -> str:
        prompt = request.chat[-1]["content"]
        if request.choices:
            return evolution_scale.reply_to(request)
        if any(mark in prompt for mark in _DEFENSE_PROMPTS):
            return history_size.reply_to(prompt)
        text = _filler(request.max_tokens, request.seed)
        return json.dumps(evolution_scale.filled(request.schema, text)) if request.schema else text

    def _read(self, chats: list[Chat]) -> None:
        for chat in chats:
            prefix = 0
            for message in chat:
                prefix = hash((prefix, message["content"]))
                if prefix not in self._seen:
                    self._seen.add(prefix)
                    self.read += _size(message["content"]) + _FRAME


def persona(users: int) -> CountingEngine:
    distillers = ["direct", "three-stage", "colleague"]
    settings = PersonaSettings(distillers=distillers, defenses=["none", *DEFENSES], users=users)
    people, model = (
        data.load(data.Sources(), settings),
        Backbone(engine := CountingEngine(), Cache()),
    )
    skills = list(SkillMaker(settings).skills(people.histories, Job(model)))
    if failed := [skill.id for skill in skills if skill.status == "failed"]:
        raise SystemExit(f"These Skills were not made: {failed}")
    agent = PersonaAgent(model, 0, settings.answer_tokens, settings.reply_tokens)
    probe(agent, skills, people.labels, list(METRICS.values()))
    return engine


def evolution(groups: int) -> CountingEngine:
    engine = CountingEngine()
    methods = ["skillclaw", "skillopt", "mask-gate"]
    with tempfile.TemporaryDirectory() as out:
        settings = CrossUserSettings(methods=methods, groups=groups, language="en")
        evolution_scale.run_on(engine, settings, Path(out))
        print(f"{groups} groups loaded {len(list(Path(out, 'records').iterdir()))} distinct Skills")
    return engine


def main() -> None:
    console.quiet = True
    for track, engine, scale in (
        ("persona, 50 people x 3 distillers x 5 arms", persona(2), 50 / 2),
        ("cross-user in English, 165 groups x 3 methods", evolution(5), 165 / 5),
    ):
        read, written = (count * scale / 1e6 for count in (engine.read, engine.written))
        print(f"{track}: {read:.1f} million tokens read, {written:.1f} million written")


if __name__ == "__main__":
    main()
