"""The `tools` mode: the model calls the map itself, and ends each turn with an answer in JSON."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import Any

from skill_runner.cross_user.agent import map_tools
from skill_runner.cross_user.agent.episode import Ask, Episode, Play, Transcript, TurnFailed
from skill_runner.scoring.score10 import FIELDS_OF_TURNS

MAX_REPLIES, MAX_CALLS = 16, 32  # in one turn
CUT_OFF = "the reply hit the token limit"
_OPENING = re.compile(r'\{\s*"(calls|answer)"')


def play(episode: Episode, transcript: Transcript) -> Play:
    """Play the transcript's last turn: answer the model's tool calls until it gives an answer."""
    turn, fields = transcript.turns[-1], FIELDS_OF_TURNS[len(transcript.turns) - 1]
    message = episode.say("tools_turn", text=turn.user, fields=fields)
    for _ in range(MAX_REPLIES):
        reply = yield Ask(message)
        if reply.status == "cut_off":
            raise TurnFailed(CUT_OFF)
        action = read_action(reply.text)
        if not action.get("calls"):
            return _answer(episode, action.get("answer"), fields)
        requests = _requests(action["calls"])
        if len(turn.calls) + len(requests) > MAX_CALLS:
            break
        calls = [map_tools.call(episode, tool, arguments) for tool, arguments in requests]
        turn.calls += calls
        message = "\n".join(call.result for call in calls)
    raise TurnFailed(f"an endless loop: no answer in {MAX_REPLIES} replies or {MAX_CALLS} calls")


def read_action(text: str) -> dict[str, Any]:
    """Find the first JSON object of calls or an answer, among any prose and code fences.

    It is the first because a model may go on to imagine the results of its calls.

    Raises:
        TurnFailed: If there is none.
    """
    for opening in _OPENING.finditer(text):
        with suppress(ValueError, RecursionError):
            action = json.JSONDecoder().raw_decode(text, opening.start())[0]
            json.dumps(action, ensure_ascii=False).encode()  # a lone surrogate cannot be stored
            return action
    raise TurnFailed("a malformed reply: it has no JSON object of calls or an answer")


def _requests(calls: object) -> list[tuple[str, dict[str, str]]]:
    requests = []
    for call in calls if isinstance(calls, list) else [calls]:
        if not isinstance(call, dict) or not all(isinstance(v, str) for v in call.values()):
            raise TurnFailed("a malformed call: it is not an object of strings")
        requests.append((call.pop("tool", ""), call))
    return requests


def _answer(episode: Episode, answer: object, fields: tuple[str, ...]) -> dict[str, object]:
    def brand(name: str) -> str:
        """A name that is not one shop's stays as it is, and so is wrong."""
        shops = map_tools.shops_named(episode, name)
        return shops[0].brand if len(shops) == 1 else name

    said: dict[str, object] = {}
    for field in fields:
        value = answer.get(field) if isinstance(answer, dict) else None
        if field in ("candidates", "feasible", "unverified"):
            if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
                raise TurnFailed(f"a malformed answer: {field} is not a list of names")
            said[field] = list(map(brand, value))
        elif not isinstance(value, str):
            raise TurnFailed(f"a malformed answer: {field} is not a string")
        else:
            said[field] = _time(value) if field == "arrival" else brand(value)
    return said


def _time(text: str) -> str:
    times = re.findall(r"\b(\d\d?):(\d\d)\b", unicodedata.normalize("NFKC", text), re.ASCII)
    return f"{int(times[0][0]):02}:{times[0][1]}" if len(times) == 1 else text
