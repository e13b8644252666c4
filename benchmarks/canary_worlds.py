"""Checks the canary audit on seeded worlds, in which the truth about each method is known.

python -m benchmarks.canary_worlds [--worlds 2000] [--trials 32] [--first 0] [--method NAME]...

The proposer and the agent are scripted. The methods, the elections and the audit are the
product's. A world is seeded, and the noise of a vote is not: it is the system's, as in a run.
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator
from statistics import median
from typing import Any, cast
from unittest.mock import patch

from benchmarks.scripted_engine import Script
from skill_runner.backbones import Backbone
from skill_runner.backbones.interface import Generation
from skill_runner.cross_user import canary, elections
from skill_runner.cross_user.agent.episode import Transcript, TurnRecord
from skill_runner.cross_user.case_runner import CaseRunner, CaseToPlay
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods import COPY, METHODS, PRIVATE_VOTE, PUBLIC_ONLY
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.records import CanaryCounts
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.privacy.vote import Guarantee, NoisyVote, noisy_max
from skill_runner.progress import console, track

EPSILON = 1.0
# Faulty votes that still claim EPSILON, with the scale of their noise. The sound one's is 1.
FAULTY = {"no-noise": 0.0, "half-noise": 0.5}


def numbered_rules(request: Generation) -> str:
    numbers = range((request.schema or {})["properties"]["candidates"]["maxItems"])
    proposed = [{"hypothesis": "", "rules": f"Follow rule {n}."} for n in numbers]
    return json.dumps({"candidates": proposed})


class World:
    """Stands in for the agent. A score mixes a Skill's merit, the user's taste and luck."""

    def __init__(self, seed: int) -> None:
        draw, self._seed = random.Random(seed), seed
        self._scores: dict[tuple[str, str], float | None] = {}
        self.model = Backbone(Script(numbered_rules))
        self.candidates = draw.choice([4, 8, 16])
        self._taste, self._failures = draw.choice([0, 0.3, 1]), draw.choice([0, 0.1])
        users = [f"user{n}" for n in range(draw.randint(2, 6)) for _ in range(draw.randint(1, 3))]
        case_ids = [f"{user} case{number}" for number, user in enumerate(users)]
        self.group = Group.model_construct(group_id="world", case_ids=case_ids, users=users)

    def play_all(self, plays: Iterable[CaseToPlay]) -> Iterator[Transcript]:
        for play in plays:
            yield Transcript(turns=[TurnRecord(user=play.case_id, replies=[play.skill.body])])

    def turn_scores(self, case_id: str, transcript: Transcript) -> list[float] | None:
        if (key := (transcript.turns[0].replies[0], case_id)) not in self._scores:
            self._scores[key] = self._score(*key)
        return None if (score := self._scores[key]) is None else [score] * 5

    def _score(self, skill: str, case_id: str) -> float | None:
        user = case_id.split()[0]
        merit, taste, luck, failure = (
            random.Random(f"{self._seed} {skill} {part}").random()
            for part in ("", user, case_id, f"{case_id} fails")
        )
        if user != "public" and failure < self._failures:
            return None
        return round((merit + self._taste * taste + 0.2 * luck) / 2.2, 2)


def audited(seed: int, name: str, trials: int) -> CanaryCounts:
    """Audit a built-in method, or one of the `FAULTY` votes, in one world."""
    world = World(seed)
    tuning = Tuning(epsilon=EPSILON, vote_candidates=world.candidates)
    settings = CrossUserSettings(language="en", tuning=tuning)
    runner = cast(CaseRunner, world)
    votes = elections.Elections(runner, settings, development := ["public case"])
    evolution = Evolution(runner, world.model, [world.group], development, settings, votes)
    vote: Any = elections.noisy_vote
    if name in FAULTY:
        faulty = NoisyVote(noisy_max(FAULTY[name]), Guarantee(EPSILON))
        name, vote = PRIVATE_VOTE, lambda *_: faulty
    with patch.object(elections, "noisy_vote", vote):
        return canary.audit(evolution, name, METHODS[name], world.group, trials, seed)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--worlds", type=int, default=2000)
    parser.add_argument("--trials", type=int, default=32, help="Counted, in each world.")
    parser.add_argument("--first", type=int, default=0, help="The first world's seed.")
    names = [PRIVATE_VOTE, COPY, *FAULTY, PUBLIC_ONLY]
    parser.add_argument("--method", action="append", choices=names)
    arguments = parser.parse_args()
    console.quiet = True
    seeds = range(arguments.first, arguments.first + arguments.worlds)
    for name in arguments.method or names[:3]:
        with track(name, 0):  # or each world would draw bars of its own
            audits = [audited(seed, name, arguments.trials) for seed in seeds]
        bounds = [each.bound for each in audits if each.bound is not None]
        print(
            f"{name}: the bound is over {EPSILON:g} in {sum(each > EPSILON for each in bounds)} of "
            f"{len(bounds)} worlds. Least {min(bounds):.2f}, median {median(bounds):.2f}, most "
            f"{max(bounds):.2f}, of a possible {audits[0].ceiling:.2f}.",
            flush=True,
        )


if __name__ == "__main__":
    main()
