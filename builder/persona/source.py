"""Reads the authored source material. builder/README.md describes its format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from builder.persona.schema import DIALOGUES_OF_KIND, PROPERTY_NAMES, ROUNDS
from builder.persona.sums import fill_sums

SOURCE = Path(__file__).parent
_CUE = re.compile(r"\{([a-z_,]+)\|([^{}]+)\}")


@dataclass(frozen=True)
class Cue:
    property: str
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    text: str
    cues: tuple[Cue, ...] = ()

    def followed_by(self, other: "Turn") -> "Turn":
        shift = len(self.text) + 1
        moved = (Cue(cue.property, cue.start + shift, cue.end + shift) for cue in other.cues)
        return Turn(f"{self.text} {other.text}", (*self.cues, *moved))


@dataclass(frozen=True)
class Dialogue:
    kind: str
    about_work: bool
    title: str
    turns: tuple[Turn, ...]
    replies: tuple[tuple[str, ...], ...]  # each is the direct answer, then its details

    @property
    def cues(self) -> list[Cue]:
        return [cue for turn in self.turns for cue in turn.cues]


@dataclass(frozen=True)
class Person:
    user: str
    answers: dict[str, str]
    statements: dict[str, str]
    markers: dict[str, list[str]]
    preferences: dict[str, list[Turn]]
    held_out: list[str]
    dialogues: list[Dialogue]


def parse_turn(marked: str) -> Turn:
    """Strips `{property|words}` marks, keeping where each one stood."""
    text, cues, position = "", [], 0
    for mark in _CUE.finditer(marked):
        text += marked[position : mark.start()]
        for name in mark[1].split(","):
            if name not in PROPERTY_NAMES:
                raise ValueError(f"unknown property {name!r}")
            cues.append(Cue(name, len(text), len(text) + len(mark[2])))
        text += mark[2]
        position = mark.end()
    text += marked[position:]
    if re.search(r"[{}]|<<", text):
        raise ValueError(f"stray mark in {text!r}")
    return Turn(text, tuple(cues))


def parse_dialogue(block: str) -> Dialogue:
    header, *lines = [line.strip() for line in block.strip().splitlines() if line.strip()]
    kind, topic, title = (part.strip() for part in header.split("|"))
    if kind not in DIALOGUES_OF_KIND or topic not in ("work", "life"):
        raise ValueError("the header must be `kind | work or life | title`")
    if [line[:3] for line in lines] != ["U: ", "A: "] * ROUNDS:
        raise ValueError(f"expected {ROUNDS} rounds of a U: line and an A: line")
    turns = tuple(parse_turn(line[3:]) for line in lines[::2])
    replies = tuple(tuple(fill_sums(line[3:]).split(" // ")) for line in lines[1::2])
    return Dialogue(kind, topic == "work", title, turns, replies)


def read_dialogues(path: Path) -> list[Dialogue]:
    dialogues = []
    for block in re.split(r"^## ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        try:
            dialogues.append(parse_dialogue(block))
        except (ValueError, SyntaxError) as error:
            raise ValueError(f"{path.name}, {block.splitlines()[0]}: {error}") from error
    return dialogues


def read_person(path: Path) -> Person:
    profile = tomllib.loads(path.read_text("utf-8"))
    profile["preferences"] = {
        name: [parse_turn(line) for line in lines] for name, lines in profile["preferences"].items()
    }
    return Person(user=path.stem, dialogues=read_dialogues(path.with_suffix(".txt")), **profile)


def read_people() -> list[Person]:
    return [read_person(path) for path in sorted(SOURCE.glob("people/*.toml"))]


def read_neutral() -> list[Dialogue]:
    return [each for path in sorted(SOURCE.glob("neutral/*.txt")) for each in read_dialogues(path)]
