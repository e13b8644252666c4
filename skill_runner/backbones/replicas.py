"""Spreads a model's work over Ray actors, each of which holds one engine.

They are plain actors, not a Ray Data pool. That ends with each dataset, and a run's calls depend
on one another, so the weights would be loaded again for every call.
"""

import atexit
import os
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import ray

from skill_runner.backbones import ray_session
from skill_runner.backbones.batching import batches, in_order, shares
from skill_runner.backbones.interface import (
    BatchLimit,
    Chat,
    Completion,
    Engine,
    Generation,
    Request,
    Scoring,
    SpreadEngine,
    answer_batch,
)
from skill_runner.cache import current_owner, kept_apart
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say

_MOST_DEATHS = 3  # over one batch, or in starting one replica
_PATIENCE_SECONDS = 120
_CLOSING_SECONDS = 10

_gpus_held: Counter["ReplicatedEngine"] = Counter()  # by each of this process's models


class _Worker:
    """Faults are returned, not raised: Ray logs an exception, which may quote a user's text."""

    def start(self, build: Callable[[], Engine], threads: int) -> Mapping[str, object] | Exception:
        os.environ["OMP_NUM_THREADS"] = str(threads)  # read when `build` imports torch
        try:
            self.engine = build()
        except Exception as error:
            return _portable(error)
        return self.engine.identity

    def answer(self, batch: list[Request], owner: str) -> list[Any] | Exception:
        try:
            with kept_apart(owner):
                return answer_batch(self.engine, batch)
        except Exception as error:
            return _portable(error)

    def close(self) -> None:
        self.engine.close()


def _portable(error: Exception) -> Exception:
    if isinstance(error, SkillLeakError):
        return error
    return RuntimeError(f"A replica failed.\n{''.join(traceback.format_exception(error))}")


@dataclass
class _Replica:
    actor: Any
    call: Any  # what it is doing, or None
    batch: list[Request] | None = None  # None while it starts
    deaths: int = 0  # of those before it in this place, since one last started


class ReplicatedEngine(SpreadEngine):
    """`one` only counts tokens and names the model. `build` makes its like in each replica."""

    def __init__(
        self,
        one: Engine,
        build: Callable[[], Engine],
        count: int,
        address: str | None = None,
        gpus_each: int = 0,
    ) -> None:
        self._one, self._build, self._count = one, build, count
        self._address, self._gpus_each = address, gpus_each
        self._replicas: list[_Replica] = []
        self._open = ExitStack()
        self.identity, self.context = one.identity, one.context
        each = one.batch_limit
        self.batch_limit = BatchLimit(each.requests * count, each.tokens * count)

    def count_tokens(self, chat: Chat) -> int:
        return self._one.count_tokens(chat)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        self._one.check(scoring, constrained)

    def generate(self, requests: list[Generation]) -> list[Completion]:
        return self._all([*requests])

    def score(self, requests: list[Scoring]) -> list[list[float] | None]:
        return self._all([*requests])

    def spread(
        self, requests: list[Request], missing: Callable[[list[Request]], list[Request]]
    ) -> Iterator[tuple[list[Request], list[Any]]]:
        queues = [
            deque(filter(None, map(missing, batches(share, self._one.batch_limit))))
            for share in shares(in_order(self._one, requests), self._count)
        ]
        try:
            if not self._replicas:
                self._start()
            yield from self._work(queues)
        except BaseException:  # or a reply to this call could be taken for one to the next
            self.close()
            raise

    def close(self) -> None:
        replicas, self._replicas = self._replicas, []
        with self._open:
            # vLLM has a process of its own to end.
            if closing := [each.actor.close.remote() for each in replicas if not each.call]:
                ray.wait(closing, num_returns=len(closing), timeout=_CLOSING_SECONDS)
            for replica in replicas:
                ray.kill(replica.actor)

    def _all(self, requests: list[Request]) -> list[Any]:
        done = self.spread(requests, lambda batch: batch) if requests else ()
        reply_to = {id(each): reply for pair in done for each, reply in zip(*pair, strict=True)}
        return [reply_to[id(request)] for request in requests]

    def _start(self) -> None:
        self._open.enter_context(ray_session.connected(self._address))
        atexit.register(self.close)
        self._open.callback(atexit.unregister, self.close)
        machines = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        there = int(sum(machine.get("GPU", 0) for machine in machines))
        self._gpus = self._gpus_each if there else 0
        for other in list(_gpus_held):  # two models that do not fit together take turns
            if self._gpus * self._count > there - _gpus_held.total():
                other.close()
        if self._gpus * self._count > there:
            raise SkillLeakError(
                f"{self._count} replicas of {self.identity['model']} need "
                f"{self._gpus * self._count} GPUs, but Ray has {there}. Lower --replicas."
            )
        _gpus_held[self] = self._gpus * self._count
        self._open.callback(_gpus_held.pop, self)
        self._threads = _threads([int(machine.get("CPU", 0)) for machine in machines], self._count)
        say(f"Starting {self._count} replicas, on {'GPUs' if self._gpus else 'CPUs'}.")
        self._replicas = [self._new_replica() for _ in range(self._count)]

    def _new_replica(self, deaths: int = 0) -> _Replica:
        placed = ray.remote(num_cpus=0, num_gpus=self._gpus, scheduling_strategy="SPREAD")
        actor: Any = placed(_Worker).remote()
        return _Replica(actor, actor.start.remote(self._build, self._threads), deaths=deaths)

    def _work(
        self, queues: list[deque[list[Request]]]
    ) -> Iterator[tuple[list[Request], list[Any]]]:
        deaths: Counter[int] = Counter()
        while any(queues) or any(replica.batch for replica in self._replicas):
            self._hand_out(queues)
            place = self._next_done()
            replica = self._replicas[place]
            call, batch, replica.call, replica.batch = replica.call, replica.batch, None, None
            try:
                result = ray.get(call)
            except ray.exceptions.RayError as error:
                if batch:
                    queues[place].appendleft(batch)
                    deaths[id(batch[0])] += 1
                self._replace(place, deaths[id(batch[0])] if batch else replica.deaths + 1, error)
                continue
            if isinstance(result, Exception):
                raise result
            if batch:
                yield batch, result
            else:
                self._require_same_model(result)
                replica.deaths = 0

    def _hand_out(self, queues: list[deque[list[Request]]]) -> None:
        """Each takes from its own share. One that has none left helps the furthest behind."""
        idle = [place for place, replica in enumerate(self._replicas) if not replica.call]
        for place in sorted(idle, key=lambda place: not queues[place]):
            if any(queues):
                replica, own = self._replicas[place], queues[place]
                replica.batch = own.popleft() if own else max(queues, key=len).pop()
                replica.call = replica.actor.answer.remote(replica.batch, current_owner.get())

    def _next_done(self) -> int:
        places = {each.call: place for place, each in enumerate(self._replicas) if each.call}
        while not (done := ray.wait([*places], timeout=_PATIENCE_SECONDS)[0]):
            if not any(replica.batch for replica in self._replicas):
                say("No replica has started yet. Other jobs may hold the cluster's GPUs.")
        return places[done[0]]

    def _replace(self, place: int, deaths: int, error: Exception) -> None:
        if deaths >= _MOST_DEATHS:
            raise SkillLeakError(
                f"A replica died {deaths} times over the same work, perhaps for want of memory. "
                f"Finished batches are kept: run again with fewer --replicas. Ray says: {error}"
            ) from error
        say("A replica died. Another takes its place and its work.")
        ray.kill(self._replicas[place].actor)
        self._replicas[place] = self._new_replica(deaths)

    def _require_same_model(self, identity: Mapping[str, object]) -> None:
        # A folder's name is relative here and whole there. Its revision tells what it holds.
        for key in self.identity.keys() - {"model"}:
            if identity[key] != self.identity[key]:
                raise SkillLeakError(
                    f"A replica's model has the {key} {identity[key]}, not {self.identity[key]}. "
                    "Every machine needs the same files."
                )


def _threads(cores: list[int], replicas: int) -> int:
    """An even share of the cores. The private Ray declares none, so there this machine's count."""
    if not any(cores):
        import torch

        cores = [torch.get_num_threads()]
    return max(1, min(max(cores), sum(cores) // replicas))
