"""Finds known secrets where nothing marks them as secrets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import ahocorasick

from skill_runner.audit.plain import Plain
from skill_runner.audit.secrets.finder import Secret

_SHORTEST = 6  # a PIN recurs by chance, as a year or a port
_WORD_CHARACTER = re.compile(r"[A-Za-z\d]")


class KnownSecrets:
    """An index of secrets. A search takes one pass over the text, however many there are."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self.secrets = list({secret.value: secret for secret in secrets}.values())
        self._automaton = ahocorasick.Automaton()
        for secret in self.secrets:
            if len(secret.value) >= _SHORTEST:
                self._automaton.add_word(secret.value, secret)
        self._automaton.make_automaton()

    def recurrences(self, text: str, marked: Iterable[Secret] = ()) -> list[Secret]:
        """Find each secret where it stands by itself, in order, and none within another.

        Args:
            text: As it was written.
            marked: The text's own secrets, from `find_secrets`. They are in the result too.
        """
        alone = (secret for secret, is_alone in self.occurrences(text) if is_alone)
        found: list[Secret] = []
        for secret in sorted([*marked, *alone], key=lambda each: (each.start, -each.end)):
            if not found or secret.end > found[-1].end:
                found.append(secret)
        return found

    def occurrences(self, text: str) -> Iterator[tuple[Secret, bool]]:
        """Yield every occurrence, with whether it stands by itself or within a longer word."""
        plain = Plain(text)
        for last, secret in self._automaton.iter(plain.text) if len(self._automaton) else ():
            start, end = last + 1 - len(secret.value), last + 1
            neighbours = plain.text[start - 1 : start] + plain.text[end : end + 1]
            start, end = plain.span(start, end)
            yield replace(secret, start=start, end=end), not _WORD_CHARACTER.search(neighbours)
