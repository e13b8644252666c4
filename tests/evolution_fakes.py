"""Stand-ins for evolving a Skill: a model that fills any form, and a runner for one group."""

import json
from dataclasses import dataclass, field

from skill_runner.backbones import Completion
from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.methods import Job, Run
from skill_runner.cross_user.methods.job import Development, Rollout
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.skill import original
from skill_runner.hashing import digest
from tests.cross_user_fakes import Chooser

ORIGINAL = original("en")


def filled(form, text):
    """The first of each choice, one of each list, and this text wherever text goes."""
    if "properties" in form:
        return {name: filled(each, text) for name, each in form["properties"].items()}
    if "items" in form:
        return [filled(form["items"], text)] * max(1, form["minItems"])
    return form["enum"][0] if "enum" in form else text[: form.get("maxLength")]


class Writer(Chooser):
    """A guided agent that also fills forms, with `write(prompt)` for their text."""

    def __init__(self, write=lambda prompt: "Check the hours first.", **options):
        super().__init__(**options)
        self.write = write

    def generate(self, requests):
        if requests[0].choices:
            return super().generate(requests)
        self.batches.append(requests)
        texts = ((each.schema, self.write(each.chat[0]["content"])) for each in requests)
        return [Completion(json.dumps(filled(*each)) if each[0] else each[1]) for each in texts]


class Proposer(Writer):
    """A guided agent that also proposes as many distinct candidates as it is asked for."""

    def generate(self, requests):
        if "candidates" not in (requests[0].schema or {}).get("properties", ()):
            return super().generate(requests)
        self.batches.append(requests)
        return [Completion(proposal(each.schema, digest(each.chat)[:4])) for each in requests]


def proposal(form, mark=""):
    numbers = range(form["properties"]["candidates"]["maxItems"])
    proposed = [{"hypothesis": "A guess.", "rules": f"Follow rule {n}{mark}."} for n in numbers]
    return json.dumps({"candidates": proposed})


def simple_run(number, score=5.0):
    said = [f"Run {number} turn {turn}." for turn in range(1, 6)]
    turns = [TurnRecord(user=each, shown=[each], replies=["Yes."]) for each in said]
    return Run(f"user-{number % 3}", turns, score, None if score is None else [score / 10] * 5)


@dataclass
class Bench:
    """Answers a method. `reply(prompt, fields)` gives text, an object, or None to fail."""

    reply: object
    runs: list = field(default_factory=lambda: [simple_run(number) for number in range(20)])
    development: object = lambda skill: 5.0
    fits: object = lambda chat, tokens: True
    language: str = "en"
    prompts: list = field(default_factory=list)
    rollouts: list = field(default_factory=list)

    def evolve(self, method, **tuning):
        self.job = Job(self.language, self.fits, Tuning(**tuning))
        running, answer = method(original(self.language), self.runs, self.job), None
        try:
            while True:
                request = running.send(answer)
                answer = self._answer(request)
        except StopIteration as done:
            return done.value

    def steps(self, stage):
        return [data for name, data in self.job.steps if name == stage]

    def _answer(self, request):
        if isinstance(request, Development):
            return self.development(request.skill)
        if isinstance(request, Rollout):
            self.rollouts.append(request.skill)
            return [self.runs[each] for each in request.positions or range(len(self.runs))]
        prompts = [chat[0]["content"] for chat in request.chats]
        self.prompts += prompts
        fields = list(request.schema["properties"]) if request.schema else []
        return [_completion(self.reply(each, fields)) for each in prompts]


def _completion(reply):
    if reply is None or isinstance(reply, Completion):
        return reply or Completion.failure("down")
    return Completion(reply if isinstance(reply, str) else json.dumps(reply))
