"""The canary audit: evolves with and without one user, and an attacker guesses from the Skill."""

import math
import random
from collections.abc import Sequence
from functools import partial
from inspect import isawaitable
from itertools import chain
from typing import NamedTuple

from skill_runner.cross_user.contrary import CONTRARY
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods import Job, Method, Run
from skill_runner.cross_user.records import CanaryCounts, LoadedSkill
from skill_runner.cross_user.skill import Skill
from skill_runner.privacy.attacker import choose_rule

_BROKEN = "error"  # as a gate calls it, when it falls back for no reason in the runs
Users = frozenset[str]


class Neighbours(NamedTuple):
    """Two sets of users that differ by the canary."""

    with_canary: Users
    without: Users


def audit(
    evolution: Evolution, name: str, method: Method, group: Group, trials: int, seed: int = 0
) -> CanaryCounts:
    """Audit a method on one group's users. Every trial runs the method anew.

    About `trials` trials choose the canary, its company and the attacker's rule. Then `trials`
    others are counted, half of them with the canary, in a random order. A trial's election that
    the run has stored or reused is not drawn again.
    """

    def released(stage: str, pairs: Sequence[Neighbours]) -> dict[Users, list[str]]:
        """Share the trials among the sets of users, and give the Skills of each set."""
        texts: dict[Users, list[str]] = {users: [] for pair in pairs for users in pair}
        times = math.ceil(trials / len(texts))
        order = random.Random(seed).sample([*texts] * times, len(texts) * times)
        groups = [_only(group, users, f"{name}/{stage}/{n}") for n, users in enumerate(order)]
        made = evolution.evolve(name, _surviving(method), groups)
        for users, (skill, job) in zip(order, made, strict=True):
            load = LoadedSkill.of(name, "", skill, job, evolution.original)
            if not load.fault and load.fallback != _BROKEN:
                texts[users].append(skill.text)
        return texts

    pairs = neighbours(group.users)
    seen = released("choosing", pairs)
    if len({*chain(*seen.values())}) == 1:  # the users may all want what it does with none
        pairs = neighbours([CONTRARY + user for user in group.users])
        seen = released("contrary", pairs)
    # A method that cannot run on some users, or on none, is not taken to have leaked by that.
    most = max(map(len, seen.values()))
    sound = [pair for pair in pairs if all(2 * len(seen[users]) > most for users in pair)]
    rules = {pair: choose_rule(seen[pair.with_canary], seen[pair.without]) for pair in sound}
    counts = partial(CanaryCounts, method=name, trials=(each_side := math.ceil(trials / 2)))
    if not rules:
        return counts(hits=0, false_alarms=0, unscored=2 * each_side)
    pair = max(rules, key=lambda pair: rules[pair][1])
    (rule, _), counted = rules[pair], released("counted", [pair])
    fired = [sum(map(rule.fires, counted[users])) for users in pair]
    hits, false_alarms = fired if rule.means_canary else reversed(fired)
    unscored = 2 * each_side - sum(map(len, counted.values()))
    return counts(hits=hits, false_alarms=false_alarms, unscored=unscored)


def neighbours(user_of_each_case: Sequence[str]) -> list[Neighbours]:
    """List where to look: the most active user among the rest, and each user alone against none.

    Among others, a canary meets a method's thresholds. Alone, it decides any vote.
    """
    users = list(dict.fromkeys(user_of_each_case))
    everyone, busiest = frozenset(users), max(users, key=user_of_each_case.count)
    alone = (Neighbours(frozenset([user]), frozenset()) for user in users)
    return [Neighbours(everyone, everyone - {busiest}), *alone]


def audited_group(groups: Sequence[Group]) -> Group:
    """Choose the group whose users the audit takes: the first with the highest dose."""
    return max(groups, key=lambda group: group.dose)


def _only(group: Group, users: Users, group_id: str) -> Group:
    """Keep these users' cases. A contrary user has those of the user that they are named for."""
    name_of = {user.removeprefix(CONTRARY): user for user in users}
    kept = [each for each in zip(group.case_ids, group.users, strict=True) if each[1] in name_of]
    lists = {"case_ids": [case for case, _ in kept], "users": [name_of[user] for _, user in kept]}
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
