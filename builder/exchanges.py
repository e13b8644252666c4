"""Requests to a large model with their replies, which the reference Skills are built from."""

import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from skill_runner.backbones import Completion, ModelOptions
from skill_runner.backbones.batch_engine import BatchEngine
from skill_runner.backbones.interface import Generation

Stored = TypeVar("Stored", bound=BaseModel)


class Exchange(BaseModel):
    """One request and its reply."""

    request: dict[str, Any]
    reply: str


class RecordingEngine(BatchEngine):
    """A `batch:` model that keeps every exchange."""

    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, ModelOptions(), folder)
        self.exchanges: list[Exchange] = []

    def generate(self, requests: list[Generation]) -> list[Completion]:
        replies = super().generate(requests)
        for request, reply in zip(requests, replies, strict=True):
            self.exchanges.append(Exchange(request=self.body(request), reply=reply.text))
        return replies


def read_store(path: Path, model: type[Stored]) -> list[Stored]:
    return list(map(model.model_validate_json, lzma.decompress(path.read_bytes()).splitlines()))


def write_store(path: Path, rows: Iterable[BaseModel]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress("".join(f"{row.model_dump_json()}\n" for row in rows).encode()))
