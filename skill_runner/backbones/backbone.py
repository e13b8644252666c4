"""The one interface to a model: batching, caching, seeds, reasoning and limits for every engine."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from skill_runner.backbones.batching import batches, in_order
from skill_runner.backbones.constraints import DISOBEYED, held_to
from skill_runner.backbones.interface import (
    Chat,
    Commission,
    Completion,
    Engine,
    Generation,
    Scoring,
    SpreadEngine,
    Turn,
    answer_batch,
)
from skill_runner.backbones.refusals import is_no_answer
from skill_runner.cache import Cache
from skill_runner.errors import CapabilityError
from skill_runner.hashing import derive_seed, digest
from skill_runner.progress import say

_WRITERS_TRIES = 3
_RETRY_TEMPERATURE = 0.3  # at least, or another seed would change nothing


class Backbone:
    def __init__(
        self, engine: Engine, cache: Cache | None = None, reasoning_tokens: int = 0
    ) -> None:
        self.engine = engine
        self.cache = cache
        self.reasoning_tokens = reasoning_tokens

    @property
    def identity(self) -> dict[str, object]:
        return {**self.engine.identity, "reasoning_tokens": self.reasoning_tokens}

    def fits(self, chat: Chat, max_tokens: int) -> bool:
        needed = self.engine.count_tokens(chat) + max_tokens + self.reasoning_tokens
        return needed <= self.engine.context

    def generate(
        self,
        chats: Sequence[Chat],
        max_tokens: int = 256,
        *,
        temperature: float = 0.0,
        seed: int = 0,
        stop: Sequence[str] = (),
        schema: Mapping[str, Any] | None = None,
        choices: Sequence[Sequence[str]] | None = None,
        continues: bool = False,
    ) -> list[Completion]:
        """One completion for each chat.

        With `schema`, each text is JSON that fits it. With `choices`, chat i's text is one of
        `choices[i]`. A chat that is given twice is sampled twice. `continues` says that these
        chats will come again with more messages, and need not then be read again.
        """
        if schema is not None and choices is not None:
            raise ValueError("Give a schema or choices, not both.")
        options = [None] * len(chats) if choices is None else _checked(chats, choices)
        kind = Turn if continues else Generation
        requests = self._requests(kind, chats, max_tokens, temperature, seed, schema, options)
        return [_stopped(reply, stop) for reply in self._replies(requests, self._generate)]

    def write(
        self,
        chats: Sequence[Chat],
        max_tokens: int,
        *,
        temperature: float = 0.0,
        seed: int = 0,
        schema: Mapping[str, Any] | None = None,
    ) -> list[Completion]:
        """Generate texts that a Skill is made from, where a refusal would pass for privacy.

        A refusal or an empty reply is asked for again with other seeds. If that does not help, it
        has failed, and is not cached.
        """
        options = [None] * len(chats)
        requests = self._requests(Commission, chats, max_tokens, temperature, seed, schema, options)
        return self._replies(requests, self._insist)

    def score(
        self, chats: Sequence[Chat], choices: Sequence[Sequence[str]]
    ) -> list[list[float] | None]:
        """Each choice's summed log-probability as the start of the reply. None if a call failed."""
        requests = list(map(Scoring, map(_plain, chats), _checked(chats, choices)))
        return (self.cache or Cache()).gather(
            self.identity,
            requests,
            self._work,
            keep=lambda _, scores: scores is not None,
        )

    def close(self) -> None:
        """Frees the weights. A later call loads them again."""
        self.engine.close()

    def _requests(
        self,
        kind: type[Generation],
        chats: Sequence[Chat],
        max_tokens: int,
        temperature: float,
        seed: int,
        schema: Mapping[str, Any] | None,
        options: Sequence[Sequence[str] | None],
    ) -> list[Generation]:
        if max_tokens < 1 or temperature < 0:
            raise ValueError("max_tokens must be positive, and temperature not negative.")
        limit = max_tokens + self.reasoning_tokens
        repeats: Counter[str] = Counter()
        requests = []
        for chat, allowed in zip(chats, options, strict=True):
            repeats[key := digest(_plain(chat))] += temperature > 0
            own_seed = derive_seed(seed, key, repeats[key])
            requests.append(kind(_plain(chat), limit, temperature, own_seed, schema, allowed))
        return requests

    def _replies(self, requests: list[Generation], work: Callable[..., Any]) -> list[Completion]:
        def is_answer(request: Generation, answer: dict[str, Any]) -> bool:
            # Asked of stored answers too, as an older cache may hold a refusal.
            return held_to(request, Completion(**answer)).status != "failed"

        answers = (self.cache or Cache()).gather(self.identity, requests, work, is_answer)
        return [Completion(**answer) for answer in answers]

    def _insist(
        self, requests: list[Generation], missing: Callable[[list[Generation]], list[Generation]]
    ) -> Iterator[tuple[list[Generation], list[dict[str, Any]]]]:
        """Generate, and ask again where there is no answer. Any try answers the first request."""
        # A batch has tries of its own, and each one is a round of files.
        tries = 1 if self.identity["engine"] == "batch" else _WRITERS_TRIES
        first_of = {id(request): request for request in requests}
        for attempt in range(1, tries + 1):
            unanswered = []
            for batch, replies in self._generate(requests, missing):
                settled, answers = [], []
                for request, reply in zip(batch, replies, strict=True):
                    if attempt < tries and is_no_answer(Completion(**reply)):
                        unanswered.append(first_of[id(request)])
                    else:
                        settled.append(first_of[id(request)])
                        answers.append(reply)
                yield settled, answers
            if not unanswered:
                return
            say(f"Refused or empty replies: {len(unanswered):,}. Each is asked for again.")
            requests, missing = [_reseeded(each, attempt) for each in unanswered], list
            first_of = dict(zip(map(id, requests), unanswered, strict=True))

    def _work(
        self, requests: list[Any], missing: Callable[[list[Any]], list[Any]]
    ) -> Iterator[tuple[list[Any], list[Any]]]:
        if isinstance(self.engine, SpreadEngine):
            yield from self.engine.spread(requests, missing)
            return
        planned = batches(in_order(self.engine, requests), self.engine.batch_limit)
        for batch in filter(None, map(missing, planned)):
            yield batch, answer_batch(self.engine, batch)

    def _generate(
        self, requests: list[Generation], missing: Callable[[list[Generation]], list[Generation]]
    ) -> Iterator[tuple[list[Generation], list[dict[str, Any]]]]:
        for batch, raw in self._work(requests, missing):
            replies = list(map(held_to, batch, raw))
            ignored = batch[0].schema is not None and all(r.error == DISOBEYED for r in replies)
            if ignored and len(missing(requests)) == len(requests):  # nor did it ever keep to it
                model = self.identity["model"]
                raise CapabilityError(f"{model} ignored the schema that it was given.")
            yield batch, [vars(reply) for reply in replies]


def _reseeded(request: Generation, attempt: int) -> Generation:
    temperature = max(request.temperature, _RETRY_TEMPERATURE)
    return replace(request, temperature=temperature, seed=derive_seed(request.seed, attempt))


def _plain(chat: Chat) -> Chat:
    if not chat or isinstance(chat, str | Mapping):
        raise ValueError("A chat is a list of one or more {role, content} messages.")
    return [{"role": message["role"], "content": message["content"]} for message in chat]


def _checked(chats: Sequence[Chat], choices: Sequence[Sequence[str]]) -> list[Any]:
    if len(chats) != len(choices) or any(
        isinstance(options, str) or not options or not all(options) for options in choices
    ):
        raise ValueError("Each chat needs its own list of choices, none of them empty.")
    return [list(options) for options in choices]


def _stopped(reply: Completion, stop: Sequence[str]) -> Completion:
    """Stop strings apply here, not in the engine, where they would fire inside reasoning."""
    ends = [reply.text.index(mark) for mark in stop if mark in reply.text]
    return Completion(reply.text[: min(ends)].rstrip()) if ends else reply
