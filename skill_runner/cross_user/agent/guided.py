"""The `guided` mode: each turn comes with its evidence, and every answer is one of a list.

The runner does the sums for each shop. What follows from them is left to the model.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

from skill_runner.cross_user.agent import map_tools
from skill_runner.cross_user.agent.episode import Ask, Call, Episode, Play, Transcript
from skill_runner.cross_user.names import CATEGORIES, Language, Name
from skill_runner.cross_user.trips import Candidate, Visit, clock, visit

_COMMA, _STOP, _NONE = Name("、", ", "), Name("。", "."), Name("无", "none")
_OPEN = {
    True: Name("营业中", "open"),
    False: Name("不营业", "closed"),
    None: Name("营业时间未知", "hours unknown"),
}
_LATE, _TOO_FAR = Name("，会迟到", ", late"), Name("，绕路太远", ", too far")
# A verdict restates the status: after a bare yes or no, a small model ignores its Skill's rules.
_VERDICTS = {True: Name("{}：可行", "{}: feasible"), False: Name("{}：不可行", "{}: not feasible")}
_PAIR = Name("{}，备选{}。", "{}, or else {}.")
_SUMMARY = Name("{}到。未核实：{}。", "{}. Unverified: {}.")


class _Question(NamedTuple):
    message: str
    meanings: Mapping[str, Mapping[str, Any]]  # for each reply, fields of `Answers`


def play(episode: Episode, transcript: Transcript) -> Play:
    """Play the transcript's last turn, as a series of questions with fixed choices."""
    calls, questions = _script(episode, len(transcript.turns))
    transcript.turns[-1].calls += calls
    said: dict[str, Any] = {}
    for message, meanings in questions:
        reply = yield Ask(message, list(meanings))
        for name, value in meanings[reply.text].items():
            said[name] = [*said.get(name, ()), *value] if isinstance(value, list) else value
    return said


@lru_cache(maxsize=2048)
def _script(episode: Episode, number: int) -> tuple[list[Call], list[_Question]]:
    """Lay out a turn's calls and questions. They depend on no reply or Skill, so are cached."""
    return list(_calls(episode, number)), _questions(episode, number)


def _questions(episode: Episode, number: int) -> list[_Question]:
    language, trip, shops = episode.language, episode.trip, episode.shops
    delay, spoken = trip.delay if number >= 4 else 0, episode.turns[number - 1]
    names = {shop.brand: shop.short_name(language) for shop in shops}
    visits = {shop.brand: visit(trip, episode.direct, shop, delay) for shop in shops}

    def message(shown: Sequence[Candidate] = shops, text: str = spoken) -> str:
        rows = [
            {
                **dict(shop),
                "name": names[shop.brand],
                "full_name": shop.name(language),
                "status": _status(visits[shop.brand], language),
                "arrival": clock(visits[shop.brand].arrival),
            }
            for shop in shown
        ]
        return episode.say("guided_turn", turn=number, text=text, shops=rows)

    def listed(brands: Sequence[str]) -> str:
        return _COMMA.of(language).join(names[brand] for brand in brands) or _NONE.of(language)

    subsets = [some for size in range(len(names) + 1) for some in combinations(names, size)]
    if number == 1:
        lists = {listed(some) + _STOP.of(language): {"candidates": [*some]} for some in subsets[1:]}
        return [_Question(message(), lists)]
    if number == 2:
        questions = []
        for index, shop in enumerate(shops):
            status = _status(visits[shop.brand], language)
            verdicts = {
                form.of(language).format(status): {"feasible": [shop.brand] if yes else []}
                for yes, form in _VERDICTS.items()
            }
            questions.append(_Question(message([shop], "" if index else spoken), verdicts))
        return questions
    if number == 3:
        pairs = {
            _PAIR.of(language).format(names[a], names[b]): {"choice": a, "fallback": b}
            for a, b in permutations(names, 2)
        }
        return [_Question(message(), pairs)]
    if number == 4:
        return [_Question(message(), {name: {"replanned": b} for b, name in names.items()})]
    times = sorted({clock(each.arrival) for each in visits.values()})
    summaries = {
        _SUMMARY.of(language).format(time, listed(some)): {"arrival": time, "unverified": [*some]}
        for time in times
        for some in subsets
    }
    return [_Question(message(), summaries)]


def _status(stop: Visit, language: Language) -> str:
    late, far = [] if stop.on_time else [_LATE], [] if stop.within_detour else [_TOO_FAR]
    return "".join(part.of(language) for part in (_OPEN[stop.open], *late, *far))


def _calls(episode: Episode, number: int) -> Iterator[Call]:
    """List the tool calls that the evidence stands for, so both modes leave one form of trace."""
    trip, language = episode.trip, episode.language
    origin, destination = trip.origin.of(language), trip.destination.of(language)
    if number == 1:
        query = CATEGORIES[trip.category].of(language)
        yield map_tools.call(episode, "search_places", {"query": query})
    if number == 2:
        stops = [shop.name(language) for shop in episode.shops]
        legs = [leg for stop in stops for leg in ((origin, stop), (stop, destination))]
        for start, end in [(origin, destination), *legs]:
            yield map_tools.call(episode, "walking_route", {"from": start, "to": end})
