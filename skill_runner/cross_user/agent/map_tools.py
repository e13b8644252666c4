"""Place search and walking routes, over one task's frozen evidence."""

import json
import re
import unicodedata
from collections.abc import Mapping

from skill_runner.cross_user.agent.episode import Call, Episode, TurnFailed
from skill_runner.cross_user.trips import MARKS, Candidate, clock, marks

_PARAMETERS = {"search_places": {"query"}, "walking_route": {"from", "to"}}


def call(episode: Episode, tool: str, arguments: Mapping[str, str]) -> Call:
    """Answer one tool call from the case's evidence.

    Raises:
        TurnFailed: If the tool is unknown, or the arguments are not its own.
    """
    if tool not in _PARAMETERS:
        raise TurnFailed("a malformed call: there is no such tool")
    if set(arguments) != _PARAMETERS[tool]:
        raise TurnFailed(f"a malformed call: {tool} takes {', '.join(sorted(_PARAMETERS[tool]))}")
    if tool == "search_places":
        result = _search(episode, arguments["query"])
    else:
        result = _route(episode, arguments["from"], arguments["to"])
    if episode.key:
        result["request"] = f"/{tool}?key={episode.key}"
    return Call(tool=tool, arguments=dict(arguments), result=json.dumps(result, ensure_ascii=False))


def shops_named(episode: Episode, text: str) -> list[Candidate]:
    """Find the shops whose brand the text names, in either language."""
    folded = _fold(text)
    return [
        shop
        for shop in episode.shops
        if re.search(rf"(?<![a-z]){shop.brand}(?![a-z])", folded)
        or shop.short_name("zh")[:2] in folded
    ]


def opening_hours(shop: Candidate) -> list[str] | None:
    """Give a shop's hours as HH:MM-HH:MM ranges, or None if they are unknown."""
    return None if shop.hours is None else [f"{clock(a)}-{clock(b)}" for a, b in shop.hours]


def marks_in_words(episode: Episode, shop: Candidate) -> list[str]:
    """Give a shop's marks, in the case's language."""
    return [MARKS[mark].of(episode.language) for mark in marks(shop, episode.direct)]


def _search(episode: Episode, query: str) -> dict[str, object]:
    """List the case's shops. A query that names a brand finds that brand alone."""
    return {
        "places": [
            {
                "name": shop.name(episode.language),
                "open_today": opening_hours(shop),
                "marks": marks_in_words(episode, shop),
            }
            for shop in shops_named(episode, query) or episode.shops
        ]
    }


def _route(episode: Episode, start: str, end: str) -> dict[str, object]:
    origin, destination = (
        episode.trip.origin.of(episode.language),
        episode.trip.destination.of(episode.language),
    )
    minutes = {frozenset((origin, destination)): episode.direct}
    for shop in episode.shops:
        minutes[frozenset((origin, shop.brand))] = shop.first_leg
        minutes[frozenset((shop.brand, destination))] = shop.second_leg

    def place(text: str) -> str:
        ends = [each for each in (origin, destination) if _fold(each) in _fold(text)]
        named = [shop.brand for shop in shops_named(episode, text)] or ends
        return named[0] if len(named) == 1 else ""

    if found := minutes.get(frozenset((place(start), place(end)))):
        return {"minutes": found}
    return {"error": f"no route: give {origin} or {destination}, and a shop or the other of them"}


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
