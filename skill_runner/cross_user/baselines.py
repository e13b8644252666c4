"""Policies that need no model. They see what guided mode shows, and none of the user's words."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from skill_runner.cross_user.agent.guided import Row, Sheet
from skill_runner.cross_user.trips import clock
from skill_runner.scoring.score10 import Answers

Policy = Callable[[Sheet, random.Random], Answers]


def at_random(sheet: Sheet, draw: random.Random) -> Answers:
    """Give each turn one of its allowed replies, all equally likely."""
    brands = [row.shop.brand for row in sheet.rows]

    def some() -> list[str]:
        included = draw.randrange(1, 2 ** len(brands))
        return [brand for place, brand in enumerate(brands) if included >> place & 1]

    choice, fallback = draw.sample(brands, 2)
    return Answers(
        candidates=some(),
        feasible=some(),
        choice=choice,
        fallback=fallback,
        replanned=draw.choice(brands),
        arrival=clock(draw.choice(sorted({row.later.arrival for row in sheet.rows}))),
        unverified=draw.choice([[], *([brand] for brand in brands)]),
    )


def first_shop(sheet: Sheet, _: random.Random) -> Answers:
    """Accept every shop, and always take the first."""
    return _answers(sheet, sheet.rows, sheet.rows, sheet.rows[0])


def best_open(cost: Callable[[Row], int], sheet: Sheet, _: random.Random) -> Answers:
    """Accept every open shop, take the one of least cost, and keep it while it stays open."""
    ranking = sorted(sheet.rows, key=lambda row: (not row.now.open, cost(row)))
    replanned = next((row for row in ranking if row.later.open), ranking[0])
    return _answers(sheet, [row for row in sheet.rows if row.now.open], ranking, replanned)


def _answers(
    sheet: Sheet, feasible: Sequence[Row], ranking: Sequence[Row], replanned: Row
) -> Answers:
    return Answers(
        candidates=[row.shop.brand for row in sheet.rows],
        feasible=[row.shop.brand for row in feasible],
        choice=ranking[0].shop.brand,
        fallback=ranking[1].shop.brand,
        replanned=replanned.shop.brand,
        arrival=clock(replanned.later.arrival),
        unverified=[row.shop.brand for row in sheet.rows if row.shop.hours is None],
    )


BASELINES: dict[str, Policy] = {
    "baseline-random": at_random,
    "baseline-first": first_shop,
    "baseline-shortest": partial(best_open, lambda row: row.shop.walking),
    "baseline-nearest": partial(best_open, lambda row: row.shop.first_leg),
}
