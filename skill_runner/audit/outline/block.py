"""A stretch of a file's text that a fix may edit, without the syntax around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

# A step is an item of a numbered list, and a value is a cell or a key's: neither can be left out.
# A number is any value of JSON or TOML that has no quotes.
Form = Literal["prose", "step", "heading", "code", "key", "value", "number"]
LINE = re.compile(r".+|^$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    form: Form
    format: str  # of the file, or of the fence or front matter that holds it
    headings: tuple[str, ...] = ()  # the outermost first
    key: str = ""

    def moved(self, by: int) -> "Block":
        return replace(self, start=self.start + by, end=self.end + by)


def joined(lines: Iterator[tuple[Block, bool]]) -> Iterator[Block]:
    """Joins wrapped lines. Each comes with whether it continues the one before."""
    held = None
    for block, continues in lines:
        if held and continues:
            held = replace(held, end=block.end)
        else:
            yield from [held] if held else []
            held = block
    yield from [held] if held else []
