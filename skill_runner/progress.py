"""Progress bars and notices, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

console = Console(stderr=True, highlight=False, soft_wrap=True)
_advance: ContextVar[Callable[[int], None] | None] = ContextVar("advance", default=None)
_LOG_EVERY_SECONDS = 30


def say(message: str) -> None:
    """Print a notice on standard error."""
    console.print(printable(message), markup=False, emoji=False)


def printable(text: str) -> str:
    """Escape control characters, so that users' and models' text cannot command the terminal."""
    return "".join(
        char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text
    )


@contextmanager
def track(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Shows a bar with the time left. Inside another bar, the work counts towards that one."""
    if outer := _advance.get():
        yield outer
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    # A batch on a CPU can take minutes, which is longer than the default window for the estimate.
    with Progress(*columns, console=console, speed_estimate_period=3600, disable=not total) as bar:
        task = bar.add_task(description, total=total)
        bar.advance(task, 0)
        logged = time.monotonic()

        def advance(steps: int) -> None:
            nonlocal logged
            bar.advance(task, steps)
            overdue = time.monotonic() - logged > _LOG_EVERY_SECONDS
            if overdue and not console.is_terminal and not bar.finished:
                console.print(bar.get_renderable())
                logged = time.monotonic()

        token = _advance.set(advance)
        try:
            yield advance
        finally:
            _advance.reset(token)


def advance_outer(steps: int) -> None:
    """Counts work towards the bar on screen, if there is one."""
    if advance := _advance.get():
        advance(steps)


@contextmanager
def uncounted() -> Iterator[None]:
    """Keeps model calls off the bar on screen, where it counts something larger."""
    token = _advance.set(lambda steps: None)
    try:
        yield
    finally:
        _advance.reset(token)
