"""Keeps every model's answers, so that a run resumes and a repeated run costs nothing."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from skill_runner.hashing import digest
from skill_runner.progress import advance_outer

Request = TypeVar("Request")
Missing = Callable[[list[Request]], list[Request]]  # the part of a batch that has no answer yet
Finished = Iterable[tuple[list[Request], Sequence[Any]]]  # batches with their answers, in any order
current_owner: ContextVar[str] = ContextVar("owner", default="")  # set by `kept_apart`


@contextmanager
def kept_apart(owner: str) -> Iterator[None]:
    """Share no stored answer or cached prefix with work that has another owner, or none.

    An answer depends a little on its batch, and so on whoever else had requests in it.
    """
    token = current_owner.set(owner)
    try:
        yield
    finally:
        current_owner.reset(token)


class Cache:
    """Stores JSON answers, keyed on who was asked and on the whole request.

    Without a path, they are kept in memory.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path

    @cached_property
    def _db(self) -> sqlite3.Connection:
        if self.path:
            self.path.touch(mode=0o600)
        db = sqlite3.connect(self.path or ":memory:", check_same_thread=False)
        db.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, value TEXT)")
        return db

    def close(self) -> None:
        if db := self.__dict__.pop("_db", None):
            db.close()

    def answer(
        self,
        identity: object,
        requests: Sequence[Request],
        compute: Callable[[list[Request]], Sequence[Any]],
        batches: Callable[[list[Request]], Iterable[list[Request]]],
    ) -> list[Any]:
        """Answer each request as `gather` does, computing one batch after another."""

        def work(distinct: list[Request], missing: Missing[Request]) -> Finished[Request]:
            return ((batch, compute(batch)) for batch in map(missing, batches(distinct)) if batch)

        return self.gather(identity, requests, work, lambda request, answer: True)

    def gather(
        self,
        identity: object,
        requests: Sequence[Request],
        work: Callable[[list[Request], Missing[Request]], Finished[Request]],
        keep: Callable[[Request, Any], bool],
    ) -> list[Any]:
        """Answers each request, computing each distinct one at most once.

        In 16-bit arithmetic an answer depends a little on its batch. So `work` forms batches from
        all the requests, and they are stored whole: a resumed run computes the same ones.
        What `keep` turns down is given this once, and is neither stored nor taken from the store.
        """
        owner = [*filter(None, [current_owner.get()])]
        key_of = {id(request): digest(identity, request, *owner) for request in requests}
        distinct = {key_of[id(request)]: request for request in requests}
        stored = {key: json.loads(row[0]) for key in distinct if (row := self._row(key))}
        found = {key: value for key, value in stored.items() if keep(distinct[key], value)}
        advance_outer(len(requests) - len(distinct) + len(found))

        def missing(batch: list[Request]) -> list[Request]:
            return [request for request in batch if key_of[id(request)] not in found]

        if len(found) < len(distinct):
            for batch, values in work(list(distinct.values()), missing):
                fresh = dict(zip((key_of[id(request)] for request in batch), values, strict=True))
                rows = [
                    (k, json.dumps(value)) for k, value in fresh.items() if keep(distinct[k], value)
                ]
                with self._db:
                    self._db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
                found |= fresh
                advance_outer(len(batch))
        return [found[key_of[id(request)]] for request in requests]

    def _row(self, key: str) -> tuple[str] | None:
        return self._db.execute("SELECT value FROM answers WHERE key = ?", (key,)).fetchone()


def chunks(items: Iterable[Request], size: int) -> list[list[Request]]:
    """Divide items into lists of `size`. The last may be shorter."""
    rest = iter(items)
    return list(iter(lambda: list(islice(rest, size)), []))
