"""A unified diff in linear time. difflib's search is quadratic where many lines have changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher


def hunks(before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    """Yield the lines of each hunk, with one line of context."""
    for group in _InOrder(before, after).get_grouped_opcodes(1):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@"
        for tag, old_start, old_end, new_start, new_end in group:
            yield from ("- "[tag == "equal"] + line for line in before[old_start:old_end])
            yield from (f"+{line}" for line in after[new_start:new_end] if tag != "equal")


class _InOrder(SequenceMatcher[str]):
    """Matches lines in one pass, which is enough because a fix never moves one."""

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        super().__init__(None, before, after)
        self._before, self._after = before, after

    def get_matching_blocks(self) -> list[Match]:
        before, after = self._before, self._after
        surplus = Counter(before)  # how much oftener a line is still to come before than after
        surplus.subtract(after)
        blocks: list[Match] = []
        old = new = 0
        while old < len(before) and new < len(after):
            size, most = 0, min(len(before) - old, len(after) - new)
            while size < most and before[old + size] == after[new + size]:
                size += 1
            if size:
                blocks.append(Match(old, new, size))
                old, new = old + size, new + size
            elif surplus[before[old]] <= 0 and surplus[after[new]] < 0:
                surplus[after[new]] += 1
                new += 1
            else:
                surplus[before[old]] -= 1
                old += 1
        return [*blocks, Match(len(before), len(after), 0)]


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
