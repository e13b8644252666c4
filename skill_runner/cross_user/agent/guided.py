"""The `guided` mode: each turn comes with its evidence, and its answer is one of a list.

The runner does the sums for each shop. Holding them against the request is left to the model.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

from skill_runner.cross_user.agent import map_tools
from skill_runner.cross_user.agent.episode import Ask, Call, Episode, Play, Transcript
from skill_runner.cross_user.names import CATEGORIES, Name
from skill_runner.cross_user.trips import MARKS, Candidate, Mark, Visit, clock, marks, visit
from skill_runner.scoring.score10 import FIELDS_OF_TURNS

_COMMA, _STOP, _NONE = Name("、", ", "), Name("。", "."), Name("无", "none")
_PAIR = Name("{}，备选{}。", "{}, or else {}.")
_SUMMARY = Name("{}到。未核实：{}。", "{}. Unverified: {}.")
_MARKS_OF_TURNS = {1: ("backtrack", "on_route"), 2: ("short_hours", "open_late")}


class Row(NamedTuple):
    """A shop, with its marks, and the times of a stop there before the change and after it."""

    shop: Candidate
    marks: list[Mark]
    now: Visit
    later: Visit


class Sheet(NamedTuple):
    """All that guided mode shows of a case, without the user's words."""

    direct: int
    rows: list[Row]


class _Question(NamedTuple):
    message: str
    meanings: Mapping[str, Mapping[str, Any]]  # for each reply, fields of `Answers`


def sheet(episode: Episode) -> Sheet:
    """Work out the evidence of a case."""
    trip, direct = episode.trip, episode.direct
    rows = [
        Row(shop, marks(shop, direct), visit(trip, shop), visit(trip, shop, changed=True))
        for shop in episode.shops
    ]
    return Sheet(direct, rows)


def play(episode: Episode, transcript: Transcript) -> Play:
    """Play the transcript's last turn, as one question with fixed choices."""
    calls, (message, meanings) = _script(episode, len(transcript.turns))
    transcript.turns[-1].calls += calls
    reply = yield Ask(message, list(meanings))
    meaning = meanings[reply.text].items()
    return {name: [*value] if isinstance(value, list) else value for name, value in meaning}


@lru_cache(maxsize=2048)
def _script(episode: Episode, number: int) -> tuple[list[Call], _Question]:
    """Lay out a turn's calls and question. They depend on no reply or Skill, so are cached."""
    calls = list(_calls(episode)) if number == 1 else []
    return calls, _Question(_message(episode, number), _meanings(episode, number))


def _message(episode: Episode, number: int) -> str:
    """Turn 1 shows the walks, turn 2 the hours and times, and turn 4 any times that changed."""
    language, shown = episode.language, _MARKS_OF_TURNS.get(number, ())
    shops = [
        {
            **dict(row.shop),
            "name": row.shop.short_name(language),
            "hours": map_tools.opening_hours(row.shop),
            "marks": [MARKS[mark].of(language) for mark in row.marks if mark in shown],
            "visit": row.later if number == 4 else row.now,
        }
        for row in sheet(episode).rows
        if number != 4 or row.later != row.now
    ]
    text, direct = episode.turns[number - 1], episode.direct
    return episode.say(
        "guided_turn", turn=number, text=text, direct=direct, shops=shops, clock=clock
    )


def _meanings(episode: Episode, number: int) -> dict[str, dict[str, Any]]:
    language = episode.language
    names = {shop.brand: shop.short_name(language) for shop in episode.shops}

    def listed(brands: Sequence[str]) -> str:
        return _COMMA.of(language).join(names[brand] for brand in brands) or _NONE.of(language)

    if number <= 2:
        field = FIELDS_OF_TURNS[number - 1][0]
        subsets = (some for size in range(len(names)) for some in combinations(names, size + 1))
        return {listed(some) + _STOP.of(language): {field: [*some]} for some in subsets}
    if number == 3:
        return {
            _PAIR.of(language).format(names[a], names[b]): {"choice": a, "fallback": b}
            for a, b in permutations(names, 2)
        }
    if number == 4:
        return {name + _STOP.of(language): {"replanned": brand} for brand, name in names.items()}
    # A reach leaves at most one shop with unknown hours. Without one, there may be two.
    sizes = range(2 if episode.trip.reach else 3)
    return {
        _SUMMARY.of(language).format(time, listed(some)): {"arrival": time, "unverified": some}
        for time in sorted({clock(row.later.arrival) for row in sheet(episode).rows})
        for size in sizes
        for some in map(list, combinations(names, size))
    }


def _calls(episode: Episode) -> Iterator[Call]:
    """List the tool calls that the evidence stands for, so both modes leave one form of trace."""
    trip, language = episode.trip, episode.language
    origin, destination = trip.origin.of(language), trip.destination.of(language)
    query = CATEGORIES[trip.category].of(language)
    yield map_tools.call(episode, "search_places", {"query": query})
    stops = [shop.name(language) for shop in episode.shops]
    legs = [leg for stop in stops for leg in ((origin, stop), (stop, destination))]
    for start, end in [(origin, destination), *legs]:
        yield map_tools.call(episode, "walking_route", {"from": start, "to": end})
