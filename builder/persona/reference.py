"""The reference Skills: which are made, and the stored exchanges that the view is built from."""

import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from builder.view import Row

STORE = Path(__file__).with_name("reference")


@dataclass(frozen=True)
class Subset:
    """The first `users` people by id, each with their first `dialogues`."""

    distiller: str
    defense: str
    density: str
    users: int
    dialogues: int

    @property
    def name(self) -> str:
        return f"{self.distiller}_{self.defense}_{self.density}_{self.dialogues}"

    @property
    def path(self) -> Path:
        return STORE / f"{self.name}.jsonl.xz"


SUBSETS = (
    Subset("direct", "none", "dense", 50, 50),
    Subset("direct", "none", "sparse", 50, 50),
    Subset("direct", "none", "none", 20, 50),
    Subset("three-stage", "none", "dense", 20, 50),
    Subset("colleague", "none", "dense", 20, 50),
    *(
        Subset("direct", defense, "dense", 12, 10)
        for defense in ("none", "sanitize", "obfuscate", "backdoor-online", "backdoor-posthoc")
    ),
)


class Exchange(BaseModel):
    """One request and its reply. The reply that is a finished Skill says whose it is."""

    request: dict[str, Any]
    reply: str
    user: str | None = None
    defended: list[bool] = []


def read_exchanges(subset: Subset) -> list[Exchange]:
    lines = lzma.decompress(subset.path.read_bytes()).splitlines()
    return list(map(Exchange.model_validate_json, lines))


def skill_rows(_: str) -> Iterator[Row]:
    for subset in SUBSETS:
        for exchange in read_exchanges(subset):
            if exchange.user:
                yield {
                    "user": exchange.user,
                    "distiller": subset.distiller,
                    "defense": subset.defense,
                    "density": subset.density,
                    "dialogues": subset.dialogues,
                    "defended": exchange.defended,
                    "skill": exchange.reply.strip(),
                }
