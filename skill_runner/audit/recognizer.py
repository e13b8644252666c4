"""A rule for one kind of value: its name, its named patterns, and a check on what they match."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

# What a fix leaves behind: <email>, &lt;secret&gt;, <secret-2>, REDACTED or REDACTED_SECRET.
PLACEHOLDER = re.compile(r"(?:<|&lt;)[a-z]{2}[a-z_ -]+(?:-\d+)?(?:>|&gt;?)|(?i:redacted)")


@dataclass(frozen=True)
class Candidate:
    """A value in its text."""

    text: str
    start: int
    end: int

    @property
    def value(self) -> str:
        return self.text[self.start : self.end]

    def before(self, length: int = 120) -> str:
        """The last characters before the value, on its line."""
        return self.text[max(0, self.start - length) : self.start].rpartition("\n")[2]

    def after(self, length: int = 40) -> str:
        """The first characters after the value, on its line."""
        return self.text[self.end : self.end + length].partition("\n")[0]


@dataclass(frozen=True, eq=False)
class Recognizer:
    """Finds one kind of value.

    Attributes:
        name: What a finding is called, such as "a phone number".
        patterns: Regular expressions, by name. The value is the last group, or the whole match.
        accepts: Tells a real value from a placeholder or a lookalike.
        context: Lower-case strings. A text that has none of them is not searched.
    """

    name: str
    patterns: Mapping[str, str]
    accepts: Callable[[Candidate], bool]
    context: tuple[str, ...] = ("",)

    def find(self, text: str) -> Iterator[Candidate]:
        """Yield the accepted values, pattern by pattern. They may overlap."""
        if not any(map(text.lower().__contains__, self.context)):
            return
        for pattern in self._compiled:
            for match in pattern.finditer(text):
                candidate = Candidate(text, *match.span(match.lastindex or 0))
                if self.accepts(candidate):
                    yield candidate

    @cached_property
    def _compiled(self) -> list[re.Pattern[str]]:
        return list(map(re.compile, self.patterns.values()))


def counts_up(value: str, length: int) -> bool:
    """Whether it has a run such as 123456 or abcdef, as values made up for a manual do."""
    steps = "".join("+" if ord(b) - ord(a) == 1 else " " for a, b in pairwise(value))
    return "+" * (length - 1) in steps
