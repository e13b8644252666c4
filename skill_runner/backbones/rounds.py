"""Lets a run stop for a batch's replies, once it has made every request that it can."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from skill_runner.backbones.batch_files import BatchFolder, Bodies

Item = TypeVar("Item")
Result = TypeVar("Result")

_Requests = dict[Path, dict[str, Any]]  # each folder's bodies, by id
_round: ContextVar[_Requests | None] = ContextVar("round", default=None)


class AwaitingReplies(BaseException):
    """Requests were written to a file, and the work goes on once their replies are there.

    Like KeyboardInterrupt it is no Exception, so that a plug-in cannot take it for a failure.
    """


def await_replies(folder: Path, bodies: Bodies) -> NoReturn:
    """Add requests to the round that is being gathered, or make a round of them."""
    if (gathered := _round.get()) is None:
        _hand_over({folder: dict(bodies)})
    gathered.setdefault(folder, {}).update(bodies)
    raise AwaitingReplies


def map_in_one_round(step: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over independent items. One that awaits replies does not hold up the others' requests."""
    outer = _round.get()
    gathered: _Requests = {} if outer is None else outer
    todo, results = list(items), []
    token = _round.set(gathered)
    try:
        for item in todo:
            with suppress(AwaitingReplies):
                results.append(step(item))
    finally:
        _round.reset(token)
    if len(results) == len(todo):
        return results
    if outer is None:
        _hand_over(gathered)
    raise AwaitingReplies


def both_in_one_round(
    first: Callable[[], Item], second: Callable[[], Result]
) -> tuple[Item, Result]:
    steps: list[Callable[[], Any]] = [first, second]
    one, other = map_in_one_round(lambda step: step(), steps)
    return one, other


def _hand_over(requests: _Requests) -> NoReturn:
    messages = []
    for folder, bodies in requests.items():
        files = ", ".join(map(str, BatchFolder(folder).ask(bodies)))
        messages.append(
            f"Requests that await replies: {len(bodies):,}, in {files}.\n"
            "Run them with a provider's Batch API or with `vllm run-batch`. Save the replies as "
            f"{folder / 'replies.jsonl'}, or under any other names there, and repeat this command."
        )
    raise AwaitingReplies("\n".join(messages))
