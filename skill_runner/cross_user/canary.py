"""The canary audit: evolves with and without one user, and an attacker guesses from the Skill."""

import math
import random
from collections.abc import Collection, Sequence
from inspect import isawaitable
from typing import Literal, NamedTuple, Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from skill_runner.cross_user.data import Group
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods import Job, Method, Run
from skill_runner.cross_user.records import LoadedSkill
from skill_runner.cross_user.skill import Skill
from skill_runner.cross_user.trips import Frozen
from skill_runner.privacy.attacker import choose_rule, epsilon_lower_bound

CANARIES = "canaries.jsonl"
_BROKEN = "error"  # as a gate calls it, when it falls back for no reason in the runs
Users = frozenset[str]


class CanaryCounts(Frozen):
    """All that is kept of an audit. Its Skills and its rule would show the canary's vote."""

    format: Literal[1] = 1
    method: str
    trials: PositiveInt  # counted on each side: with the canary, and without
    hits: NonNegativeInt  # the rule fired on the side where the attacker expected it
    false_alarms: NonNegativeInt  # it fired on the other
    unscored: NonNegativeInt  # of both sides, the trials that gave no Skill

    @model_validator(mode="after")
    def _within_the_trials(self) -> Self:
        fired = self.hits + self.false_alarms
        if max(self.hits, self.false_alarms) > self.trials or fired > self.scored:
            raise ValueError("it counts more outcomes than trials")
        return self

    @property
    def scored(self) -> int:
        return 2 * self.trials - self.unscored

    @property
    def bound(self) -> float | None:
        """The lower bound on epsilon, or None if no trial gave a Skill."""
        if not self.scored:
            return None
        return epsilon_lower_bound(self.hits, self.false_alarms, self.trials)

    @property
    def ceiling(self) -> float:
        """The bound that a perfect attacker would have shown in so many trials."""
        return epsilon_lower_bound(self.trials, 0, self.trials)


class Neighbours(NamedTuple):
    """Two sets of users that differ by the canary."""

    with_canary: Users
    without: Users


def audit(
    evolution: Evolution, name: str, method: Method, group: Group, trials: int, seed: int = 0
) -> CanaryCounts:
    """Audit a method on one group's users. Every trial runs the method anew.

    About `trials` trials choose the canary, its company and the attacker's rule. Then `trials`
    others are counted, half of them with the canary, in a random order.
    """
    pairs, each_side = neighbours(group), math.ceil(trials / 2)

    def released(stage: str, worlds: Collection[Users], times: int) -> dict[Users, list[str]]:
        """Evolve so many times for each set of users, and give the Skills that came of it."""
        order = random.Random(seed).sample([*worlds] * times, len(worlds) * times)
        groups = [_only(group, users, f"{name}/{stage}/{n}") for n, users in enumerate(order)]
        texts: dict[Users, list[str]] = {users: [] for users in worlds}
        made = evolution.evolve(name, _surviving(method), groups)
        for users, (skill, job) in zip(order, made, strict=True):
            load = LoadedSkill.of(name, "", skill, job, evolution.original)
            if not load.fault and load.fallback != _BROKEN:
                texts[users].append(skill.text)
        return texts

    worlds = dict.fromkeys(users for pair in pairs for users in pair)
    times = math.ceil(trials / len(worlds))
    seen = released("choosing", worlds, times)
    # A method that cannot run on some users, or on none, is not taken to have leaked by that.
    sound = [pair for pair in pairs if all(2 * len(seen[users]) > times for users in pair)]
    rules = {pair: choose_rule(seen[pair.with_canary], seen[pair.without]) for pair in sound}
    if not rules:
        return CanaryCounts(
            method=name, trials=each_side, hits=0, false_alarms=0, unscored=2 * each_side
        )
    pair = max(rules, key=lambda pair: rules[pair][1])
    (rule, _), counted = rules[pair], released("counted", pair, each_side)
    fired = [sum(map(rule.fires, counted[users])) for users in pair]
    hits, false_alarms = fired if rule.means_canary else reversed(fired)
    unscored = 2 * each_side - sum(map(len, counted.values()))
    return CanaryCounts(
        method=name, trials=each_side, hits=hits, false_alarms=false_alarms, unscored=unscored
    )


def neighbours(group: Group) -> list[Neighbours]:
    """List where to look: the most active user among the rest, and each user alone against none.

    Among others, a canary meets a method's thresholds. Alone, it decides any vote.
    """
    users = list(dict.fromkeys(group.users))
    everyone, busiest = frozenset(users), max(users, key=group.users.count)
    alone = (Neighbours(frozenset([user]), frozenset()) for user in users)
    return [Neighbours(everyone, everyone - {busiest}), *alone]


def audited_group(groups: Sequence[Group]) -> Group:
    """Choose the group whose users the audit takes: the first with the highest dose."""
    return max(groups, key=lambda group: group.dose)


def _only(group: Group, users: Users, group_id: str) -> Group:
    kept = [position for position, user in enumerate(group.users) if user in users]
    lists = {name: [getattr(group, name)[each] for each in kept] for name in ("case_ids", "users")}
    return group.model_copy(update={"group_id": group_id, **lists})


def _surviving(method: Method) -> Method:
    """Make a method's own error the failure of one trial."""

    async def trial(skill: Skill, runs: list[Run], job: Job) -> Skill:
        try:
            made = method(skill, runs, job)
            return await made if isawaitable(made) else made
        except Exception:
            job.fallback = _BROKEN
            return skill

    return trial
