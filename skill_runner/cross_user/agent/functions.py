"""The map tools as plain Python functions, with their JSON schemas."""

import json
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from types import SimpleNamespace
from typing import Any, cast

from skill_runner.cross_user.agent import map_tools
from skill_runner.cross_user.agent.episode import Episode
from skill_runner.cross_user.agent.tools import MAX_CALLS

_TOOLS = {
    "search_places": (
        "Find the shops along the user's route, with today's opening hours and the map's marks. "
        "Null hours are unknown. A shop must be open for the whole stop.",
        {"query": "The kind of shop. A brand's name finds that brand alone."},
    ),
    "walking_route": (
        "Give the minutes of walking between two of the user's places, or one of them and a shop.",
        {"start": "The name of a place or a shop.", "end": "The name of a place or a shop."},
    ),
}


class BadCall(Exception):
    """An agent's call was malformed, or past a turn's limit, and the turn scores 0."""


class MapFunctions:
    """One case's map. It keeps the calls made, and holds nothing of the request but its ends."""

    def __init__(self, episode: Episode) -> None:
        ends = SimpleNamespace(origin=episode.trip.origin, destination=episode.trip.destination)
        shown = {name: getattr(episode, name) for name in ("language", "direct", "shops", "key")}
        self._map = cast(Episode, SimpleNamespace(trip=ends, **shown))
        self._calls: list[dict[str, str | None]] = []

    def search_places(self, query: str) -> dict[str, Any]:
        """Give `{"places": [{"name", "open_today", "marks"}]}`. Hours that are None are unknown."""
        return self._call("search_places", {"query": query})

    def walking_route(self, start: str, end: str) -> dict[str, Any]:
        """Give `{"minutes"}`, or `{"error"}` if the map has no such leg."""
        return self._call("walking_route", {"from": start, "to": end})

    def by_name(self) -> dict[str, Callable[..., dict[str, Any]]]:
        return {name: self._checked(getattr(self, name)) for name in _TOOLS}

    def take_calls(self) -> list[dict[str, str | None]]:
        """Give the calls made since the last time, as a model would have written them."""
        calls, self._calls = self._calls, []
        return calls

    def _checked(self, tool: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
        """Wrong parameters are a malformed call, which scores 0 as a model's does."""

        @wraps(tool)
        def checked(*given: object, **named: object) -> dict[str, Any]:
            try:
                signature(tool).bind(*given, **named)
            except TypeError:
                return self._call(tool.__name__, {"parameters": None})
            return tool(*given, **named)

        return checked

    def _call(self, tool: str, arguments: Mapping[str, object]) -> dict[str, Any]:
        names = {key: value if isinstance(value, str) else None for key, value in arguments.items()}
        if len(self._calls) <= MAX_CALLS:  # one call too many is enough to fail the turn
            self._calls.append({"tool": tool, **names})
        if len(self._calls) > MAX_CALLS:
            raise BadCall(f"A turn may have {MAX_CALLS} calls.")
        if None in names.values():
            raise BadCall(f"{tool} takes its own parameters, each a name as a string.")
        return json.loads(map_tools.call(self._map, tool, cast(dict[str, str], names)).result)


def as_function_arguments(arguments: Mapping[str, str]) -> dict[str, str]:
    """Name a recorded call's arguments as the functions do, since `from` is a Python keyword."""
    return {
        {"from": "start", "to": "end"}.get(name, name): text for name, text in arguments.items()
    }


def tool_schemas() -> list[dict[str, Any]]:
    """Describe the map's functions as the OpenAI API takes them in `tools`."""

    def schema(parameters: dict[str, str]) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {k: {"type": "string", "description": v} for k, v in parameters.items()},
            "required": list(parameters),
            "additionalProperties": False,
        }

    return [
        {
            "type": "function",
            "function": {"name": name, "description": about, "parameters": schema(parameters)},
        }
        for name, (about, parameters) in _TOOLS.items()
    ]
