"""A stretch of a file's text, with its place and the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

# A value is a table's cell or a key's value: unlike prose, it cannot be left out.
# A number is any value of JSON or TOML that has no quotes.
Form = Literal["prose", "heading", "code", "value", "number"]
LINE = re.compile(r".+|^$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    form: Form
    headings: tuple[str, ...] = ()  # the outermost first, without the title, with a column's
    lead_in: str = ""  # the line that introduces its list, such as "Dislikes:"
    label: str = ""  # its key, its row's first cell, or what stands before its colon
    label_length: int = 0  # how much of the block the label takes up
    quoted: bool = False  # or fenced
    step: bool = False  # in a numbered list


def joined(lines: Iterator[tuple[Block, bool]]) -> Iterator[Block]:
    """Each line comes with whether it continues the one before, as wrapped text does."""
    held = None
    for block, continues in lines:
        if held and continues:
            held = replace(held, end=block.end)
        else:
            yield from [held] if held else []
            held = block
    yield from [held] if held else []
