"""Checks that the request decides the answers: no policy that ignores it may score well."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from skill_runner.cross_user.agent.episode import Episode
from skill_runner.cross_user.agent.guided import Row, Sheet, sheet
from skill_runner.cross_user.baselines import BASELINES, Policy
from skill_runner.cross_user.data import Case, Task
from skill_runner.cross_user.evidence import TaskEvidence, resolve_case
from skill_runner.cross_user.names import BRANDS_OF
from skill_runner.cross_user.trips import MARKS, clock
from skill_runner.scoring.score10 import TURNS, Answers, RightAnswers, out_of_ten, turn_scores

MOST_AT_RANDOM, MOST_IF_BLIND = 3, 6
_DEPTHS, _FOLDS, _RANDOM_DRAWS = (2, 3, 4, 6), 5, 20


class _Solved(NamedTuple):
    stratum: str | None
    sheet: Sheet
    features: list[list[float]]  # for each shop
    right: RightAnswers


def faults(
    tasks: Sequence[Task], cases: Sequence[Case], found: Mapping[str, TaskEvidence]
) -> Iterator[str]:
    for (part, policy), score in scores(tasks, cases, found).items():
        if policy == "solver":
            if score != 10:
                yield f"difficulty: the solver scores {score:.2f} on {part}, not 10"
        elif score > (most := MOST_AT_RANDOM if policy == "baseline-random" else MOST_IF_BLIND):
            yield f"difficulty: {policy} scores {score:.2f} on {part}, over {most}"


def scores(
    tasks: Sequence[Task], cases: Sequence[Case], found: Mapping[str, TaskEvidence]
) -> dict[tuple[str, str], float]:
    """Score the solver, the baselines and the best tree on the test and on `capability_gap`."""
    task_of = {task.task_id: task for task in tasks}
    neutral = {case.labels.task_id: case for case in cases if not case.labels.source}
    solved = [_solved(case, task_of[name], found[name]) for name, case in neutral.items()]
    tests = [each for each in solved if each.stratum]
    by_turn = {"solver": [_turns(each.right.solution, each) for each in tests]}
    for name, policy in BASELINES.items():
        draws = _RANDOM_DRAWS if name == "baseline-random" else 1
        by_turn[name] = [_mean_turns(policy, each, draws) for each in tests]
    trees = [_tree_turns(solved, tests, depth) for depth in _DEPTHS]
    figures: dict[tuple[str, str], float] = {}
    for part in ("test", "capability_gap"):
        chosen = [part in ("test", each.stratum) for each in tests]
        means = {
            name: np.mean(turns, axis=0, where=np.c_[chosen]) for name, turns in by_turn.items()
        }
        # Each turn takes whichever depth does best on these very cases.
        means["tree"] = np.mean(trees, axis=1, where=np.c_[chosen]).max(axis=0)
        figures |= {(part, name): out_of_ten(each.tolist()) or 0 for name, each in means.items()}
    return figures


def _solved(case: Case, task: Task, evidence: TaskEvidence) -> _Solved:
    shown = sheet(Episode("en", [], task.trip, evidence.direct, evidence.in_order(0)))
    features = _features(shown, list(BRANDS_OF[task.trip.category]))
    return _Solved(case.labels.stratum, shown, features, resolve_case(case, task, evidence).answers)


def _turns(said: Answers, case: _Solved) -> list[float]:
    return turn_scores(said, ["ok"] * TURNS, case.right) or []


def _mean_turns(policy: Policy, case: _Solved, draws: int) -> list[float]:
    draw = random.Random(str(case.sheet))
    played = [_turns(policy(case.sheet, draw), case) for _ in range(draws)]
    return list(map(fmean, zip(*played, strict=True)))


def _tree_turns(
    solved: Sequence[_Solved], tests: Sequence[_Solved], depth: int
) -> list[list[float]]:
    """Score each test case by trees that were fitted on all tasks but those of its fold."""
    said = {}
    for fold in range(_FOLDS):
        held_out = {id(each): each for each in tests[fold::_FOLDS]}
        known = [each for each in solved if id(each) not in held_out]
        guesses = map(partial(_guess, known, list(held_out.values()), depth), _TARGETS)
        for (key, case), *likelihoods in zip(held_out.items(), *guesses, strict=True):
            said[key] = _likeliest(case.sheet, *likelihoods)
    return [_turns(said[id(each)], each) for each in tests]


_TARGETS: Sequence[Callable[[RightAnswers], Sequence[str]]] = (
    lambda right: right.candidates,
    lambda right: right.feasible,
    lambda right: right.choices,
    lambda right: [right.replanned, *(each.replanned for each in right.also_right)],
    lambda right: right.unverified,
)


def _guess(
    known: Sequence[_Solved],
    asked: Sequence[_Solved],
    depth: int,
    target: Callable[[RightAnswers], Sequence[str]],
) -> list[list[float]]:
    """Give how likely each shop of each asked case is to be in an answer."""
    tree = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=5, random_state=0).fit(
        [shop for case in known for shop in case.features],
        [row.shop.brand in target(case.right) for case in known for row in case.sheet.rows],
    )
    likelihoods = tree.predict([shop for case in asked for shop in case.features])
    return likelihoods.reshape(len(asked), -1).tolist()


def _likeliest(shown: Sheet, *likelihoods: Sequence[float]) -> Answers:
    brands = [row.shop.brand for row in shown.rows]
    listed, feasible, choice, replanned, unverified = (
        dict(zip(brands, each, strict=True)) for each in likelihoods
    )
    first, second, *_ = sorted(brands, key=lambda brand: (-choice[brand], -feasible[brand]))
    last = max(shown.rows, key=lambda row: (replanned[row.shop.brand], choice[row.shop.brand]))
    return Answers(
        candidates=[brand for brand in brands if listed[brand] >= 0.5],
        feasible=[brand for brand in brands if feasible[brand] >= 0.5],
        choice=first,
        fallback=second,
        replanned=last.shop.brand,
        arrival=clock(last.later.arrival),
        unverified=[brand for brand in brands if unverified[brand] >= 0.5],
    )


def _features(shown: Sheet, brands: Sequence[str]) -> list[list[float]]:
    """Describe each shop by all that is shown of it, and by how it compares with the others."""

    def figures(row: Row) -> list[float]:
        shop = row.shop
        opens = shop.hours[0][0] if shop.hours else 0
        return [shop.first_leg, shop.second_leg, shop.walking, -shop.closing, opens]

    def usable(row: Row) -> bool:
        return row.now.open and not {"backtrack", "short_hours"} & {*row.marks}

    table = np.array(list(map(figures, shown.rows)))
    among_usable = table[list(map(usable, shown.rows))]
    return [
        [
            *own,
            *(table < own).sum(axis=0),
            *(table == own).sum(axis=0),
            *(among_usable < own).sum(axis=0),
            *(own - table.min(axis=0)),
            *(table.max(axis=0) - own),
            *(mark in row.marks for mark in MARKS),
            *(row.shop.brand == brand for brand in brands),
            *row.now,
            *row.later,
            *np.subtract(row.later[:3], row.now[:3]),
            *(shown.direct, row.shop.walking - shown.direct, row.shop.closing - row.later.leave),
            *(row.shop.hours is None, usable(row), len(among_usable), position),
        ]
        for position, (row, own) in enumerate(zip(shown.rows, table, strict=True))
    ]
