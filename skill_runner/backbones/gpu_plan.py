"""Divides the GPU's memory among this process's models.

vLLM takes all that it is allowed as it starts, and keeps it. So each model claims its room before
it loads. One that works alone gets the whole GPU, and whatever is in its way is closed. Those that
work by turns are opened `side_by_side`, and share it if they fit together.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

from skill_runner import hardware
from skill_runner.progress import say

_MOST = 0.9  # of the GPU
_LEFT_FREE = 2 * 2**30  # at least, for the NLI judge, the embedders and CUDA itself


class Tenant(Protocol):
    def gpu_bytes(self) -> float:
        """The least that it needs."""

    def close(self) -> None:
        """Free its memory, and `release` it."""


_opening: ContextVar[WeakSet[Tenant] | None] = ContextVar("opening", default=None)
_company: WeakKeyDictionary[Tenant, WeakSet[Tenant]] = WeakKeyDictionary()
_held: WeakKeyDictionary[Tenant, float | None] = WeakKeyDictionary()  # None: what it needs


@contextmanager
def side_by_side() -> Iterator[None]:
    """Plan for the models that are opened within to stay loaded together."""
    token = _opening.set(WeakSet())
    try:
        yield
    finally:
        _opening.reset(token)


def enrol(tenant: Tenant) -> None:
    """Make a model known as it is opened, so that those beside it leave it room."""
    if (company := _opening.get()) is not None:
        company.add(tenant)
        _company[tenant] = company


def claim(tenant: Tenant, grows: bool) -> float:
    """Make room for a model that is about to load.

    Args:
        tenant: The model's engine.
        grows: Whether it takes its part of the spare memory too, as vLLM does for its cache.

    Returns:
        The fraction of the GPU that it may grow to.
    """
    total = hardware.gpu_memory()
    room = min(_MOST * total, max(total - _LEFT_FREE, total / 2))
    allowed = _allowance(tenant, room)
    release(tenant)
    for other in list(_held):
        needed = allowed if grows else tenant.gpu_bytes()
        held = sum(size or each.gpu_bytes() for each, size in _held.items())
        if needed + held > room + 1:  # a byte, for rounding
            other.close()
    _held[tenant] = allowed if grows else None
    return math.floor(100 * allowed / total + 1e-9) / 100


def release(tenant: Tenant) -> None:
    """Give back the room of a model that was closed."""
    _held.pop(tenant, None)


def _allowance(tenant: Tenant, room: float) -> float:
    if len(company := _company.get(tenant, ())) < 2:
        return room
    needed = sum(each.gpu_bytes() for each in company)
    if needed <= room:
        return tenant.gpu_bytes() + (room - needed) / len(company)
    say(
        f"The models need about {needed / 2**30:.0f} GiB together, and the GPU has "
        f"{room / 2**30:.0f} for them. So they take turns, and each is loaded again for its turn. "
        "To avoid that, lower --context, or put one on a server."
    )
    for each in company:
        del _company[each]
    return room
