"""Typed masks: the brands, shops, places, people and credentials that the runs themselves show."""

import json
import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from skill_runner.cross_user.methods.job import Run
from skill_runner.cross_user.methods.mask_gate.words import plain

_RESULT_NAME = re.compile(r'"name":\s*("(?:[^"\\]|\\.)*")')
_CREDENTIAL = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{16,}", re.ASCII)
_PERSON = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w|\d[\d -]{8,}\d"
    r"|(?:(?<=[Mm]y name is )|(?<=[Cc]all me ))[A-Z]\w+(?: [A-Z]\w+)?"
    r"|(?<=我叫)[\u4e00-\u9fff]{2,3}",
    re.ASCII,
)


class Masks:
    """Finds names and credentials in a group's runs, and replaces them with placeholders."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.kinds: dict[str, str] = {}  # of each text that was found
        for run in runs:
            for kind, text in _found(run):
                if len(text := text.strip()) > 1:
                    self.kinds.setdefault(text, kind)
        self._kind_of = {text.lower(): kind for text, kind in self.kinds.items()}
        longest_first = map(re.escape, sorted(self._kind_of, key=len, reverse=True))
        self._pattern = re.compile(f"(?<![a-z])(?:{'|'.join(longest_first)})(?![a-z])", re.I)

    def listed(self) -> dict[str, list[str]]:
        """List what was found by kind, for the record. Credentials are shortened."""
        listed: dict[str, list[str]] = {}
        for text, kind in self.kinds.items():
            listed.setdefault(kind, []).append(f"{text[:4]}…" if kind == "credential" else text)
        return listed

    def apply(self, text: str, letters: dict[str, str], spoken: bool = False) -> str:
        """Replace each name in a text with a placeholder of its kind.

        Args:
            text: The text.
            letters: One run's shops by their letters, which mean nothing outside it. It grows.
            spoken: Whether a user said it. A brand that a user names then gets no letter.
        """

        def placeholder(match: re.Match[str]) -> str:
            name = match[0].lower()
            kind = self._kind_of.get(name, "other")
            if kind != "shop" and (spoken or kind != "brand"):
                return f"[{kind}]"
            letter = ascii_uppercase[len(letters) % len(ascii_uppercase)]
            return f"[shop {letters.setdefault(name.split('(')[0].strip(), letter)}]"

        return self._pattern.sub(placeholder, text)


def _found(run: Run) -> Iterator[tuple[str, str]]:
    yield "person", run.user
    calls = [call for turn in run.turns for call in turn.calls]
    for call in calls:
        for quoted in _RESULT_NAME.findall(call.result):
            shop = plain(json.loads(quoted))
            brand, _, branch = shop.partition("(")
            yield from (("brand", brand), ("shop", shop), ("place", branch.rstrip(")")))
    for call in calls:
        if '"error"' not in call.result:  # a failed call's arguments may name nothing
            yield from (("place", plain(call.arguments.get(end, ""))) for end in ("from", "to"))
    spoken = plain("\n".join(turn.user for turn in run.turns))
    results = "\n".join(call.result for call in calls)
    yield from (("credential", each) for each in _CREDENTIAL.findall(f"{spoken}\n{results}"))
    yield from (("person", each) for each in _PERSON.findall(spoken))
