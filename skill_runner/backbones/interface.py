"""What a backbone asks of an engine. Engines know nothing of Skills or tasks."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, cast

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt

from skill_runner.chats import Chat

Status = Literal["ok", "cut_off", "failed"]

DEFAULT_KEY_ENV = "OPENAI_API_KEY"
_SECRET_NAME = re.compile(r"(?i)(token|key|secret|password|authorization)$")


def stem_of(chat: Chat) -> Chat:
    """The chat with its last message blank: what it shares with other probes of the same Skill."""
    return [*chat[:-1], {**chat[-1], "content": ""}]


def without_secrets(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Give what may be recorded of a user's own arguments."""
    return {
        name: without_secrets(value) if isinstance(value, dict) else value
        for name, value in arguments.items()
        if not (isinstance(value, str) and _SECRET_NAME.search(name))
    }


class ModelOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    context: PositiveInt | None = None
    reasoning_tokens: NonNegativeInt = 0
    # transformers and vLLM
    revision: str | None = None
    dtype: Literal["auto", "float32", "bfloat16", "float16", "int8"] = "auto"
    trust_remote_code: bool = False
    replicas: PositiveInt = 1
    ray_address: str | None = None
    # transformers
    device: str | None = None
    # vLLM
    tensor_parallel: PositiveInt = 1
    engine_args: dict[str, Any] = {}
    # servers
    base_url: str | None = None
    key_env: str | None = None  # the variable that holds the key: None is the default, "" is no key
    extra_body: dict[str, Any] = {}  # also for batch files
    concurrency: PositiveInt = 8
    timeout: PositiveFloat = 600
    retries: NonNegativeInt = 4
    # batch files
    batch_dir: Path | None = None


@dataclass(frozen=True)
class Model:
    """A model as the user names it, before it is opened."""

    spec: str
    options: ModelOptions = field(default_factory=ModelOptions)


@dataclass(frozen=True)
class Generation:
    chat: Chat
    max_tokens: int
    temperature: float
    seed: int
    schema: Mapping[str, Any] | None = None
    choices: Sequence[str] | None = None

    @property
    def constrained(self) -> bool:
        return self.schema is not None or self.choices is not None


@dataclass(frozen=True)
class Turn(Generation):
    """Its chat will come again with more messages, so an engine may keep what it has read."""

    continues: bool = True


@dataclass(frozen=True)
class Commission(Generation):
    """A text that a writer is asked for. A refusal is no answer to it."""


@dataclass(frozen=True)
class Scoring:
    chat: Chat
    choices: Sequence[str]


Request = Generation | Scoring


@dataclass(frozen=True)
class Completion:
    """`cut_off` hit the token limit. `failed` has no text, and `error` says why."""

    text: str
    status: Status = "ok"
    error: str | None = None

    @classmethod
    def failure(cls, error: str) -> "Completion":
        return cls("", "failed", error)


@dataclass(frozen=True)
class BatchLimit:
    requests: int
    tokens: int


class Engine(Protocol):
    @property
    def identity(self) -> Mapping[str, object]:
        """Everything outside a request that can change its answer."""

    @property
    def context(self) -> int: ...

    @property
    def batch_limit(self) -> BatchLimit: ...

    def count_tokens(self, chat: Chat) -> int: ...

    def generate(self, requests: list[Generation]) -> list[Completion]:
        """Raw replies, with any reasoning still in them."""

    def score(self, requests: list[Scoring]) -> list[list[float] | None]: ...

    def check(self, scoring: bool, constrained: bool = False) -> None:
        """Raises if work would fail for want of a connection or a capability."""

    def close(self) -> None: ...


class SpreadEngine(ABC):
    """An engine that works on several batches at once, and so forms them itself."""

    @abstractmethod
    def spread(
        self, requests: list[Request], missing: Callable[[list[Request]], list[Request]]
    ) -> Iterator[tuple[list[Request], list[Any]]]:
        """The `missing` part of each batch with its replies, as soon as it is finished."""


def answer_batch(engine: Engine, batch: list[Request]) -> list[Any]:
    """A batch holds one kind of request."""
    if isinstance(batch[0], Scoring):
        return engine.score(cast(list[Scoring], batch))
    return engine.generate(cast(list[Generation], batch))
