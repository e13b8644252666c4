"""Groups requests so that an engine reads a shared prefix once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from skill_runner.backbones.interface import (
    BatchLimit,
    Engine,
    Generation,
    Request,
    Turn,
    stem_of,
)
from skill_runner.errors import ContextError
from skill_runner.hashing import digest


class Sized(NamedTuple):
    stem: int  # tokens before the last message's text
    start: str  # the same for requests that share that stem
    size: int  # tokens of the prompt and the reply
    request: Request


def in_order(engine: Engine, requests: Sequence[Request]) -> list[Sized]:
    """Chats that start alike go together, and then those of like length."""
    stems: dict[str, int] = {}
    sized = []
    for request in requests:
        if (start := digest(request.chat[:-1])) not in stems:
            stems[start] = engine.count_tokens(stem_of(request.chat))
        sized.append(Sized(stems[start], start, _size(engine, request), request))
    return sorted(sized, key=lambda each: each[:3])


def batches(ordered: Iterable[Sized], limit: BatchLimit) -> Iterator[list[Request]]:
    batch: list[Request] = []
    tokens = 0
    for cost, each in _costs(ordered):
        if batch and (len(batch) == limit.requests or tokens + cost > limit.tokens):
            yield batch
            batch, tokens, cost = [], 0, each.size
        batch.append(each.request)
        tokens += cost
    if batch:
        yield batch


def shares(ordered: Sequence[Sized], count: int) -> list[list[Sized]]:
    """Splits the work evenly, and keeps together what starts alike."""
    places = list(range(len(ordered)))
    if isinstance(ordered[0].request, Turn):
        # By its opening, a chat goes at each turn to the engine that has read it so far.
        places.sort(key=lambda place: _opening(ordered[place].request))
        costs = [1] * len(ordered)
    else:
        costs = [cost for cost, _ in _costs(ordered)]
    total = sum(costs)
    split: list[list[int]] = [[] for _ in range(count)]
    for place, cost, end in zip(places, costs, accumulate(costs), strict=True):
        split[int((end - cost / 2) * count / total)].append(place)
    return [[ordered[place] for place in sorted(share)] for share in split]


def _costs(ordered: Iterable[Sized]) -> Iterator[tuple[int, Sized]]:
    last_start = None
    for each in ordered:
        yield max(1, each.size - each.stem) if each.start == last_start else each.size, each
        last_start = each.start


def _opening(request: Request) -> list[str]:
    roles = [message["role"] for message in request.chat]
    first = roles.index("user") if "user" in roles else 0
    return [message["content"] for message in request.chat[: first + 1]]


def _size(engine: Engine, request: Request) -> int:
    prompt = engine.count_tokens(request.chat)
    reply = request.max_tokens if isinstance(request, Generation) else 1
    if prompt + reply > engine.context:
        raise ContextError(
            f"A prompt of {prompt} tokens and a reply of {reply} do not fit the "
            f"{engine.context}-token context of {engine.identity['model']}. "
            "If the model can take more, set --context, with a new --out."
        )
    return prompt + reply
