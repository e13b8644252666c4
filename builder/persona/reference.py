"""The reference Skills: which are made, and the stored exchanges that the view is built from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.exchanges import Exchange, read_store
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


class PersonaExchange(Exchange):
    """An exchange whose reply is a finished Skill says whose it is."""

    user: str | None = None
    defended: Sequence[bool] = ()


def read_exchanges(subset: Subset) -> list[PersonaExchange]:
    return read_store(subset.path, PersonaExchange)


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
