"""Tells whether a claim is in the languages that a judge can read."""

import re
from functools import lru_cache

from skill_runner.language_id import is_foreign
from skill_runner.scoring.verdicts import Claim

_MOST_UNREAD = 0.2  # of the letters
_LONGEST_NAME = 4  # words


def readable(claim: Claim, languages: frozenset[str]) -> bool:
    """Tell whether at most a fifth of a claim is surely outside these languages (ISO 639-1)."""
    texts = (claim.text, claim.statement)
    return all(_readable(text, languages, short=bool(claim.question)) for text in texts)


@lru_cache(maxsize=256)
def _readable(text: str, languages: frozenset[str], short: bool) -> bool:
    """Check each line, and the whole: a line may be too short to tell, or be lost in the whole."""
    lines = [re.findall(r"[^\W\d_]+", line) for line in text.splitlines()]
    whole = [word for line in lines for word in line]

    def foreign(words: list[str]) -> bool:
        # A name looks foreign in any language, and may be most of a short answer.
        common = [word for word in words if not word.istitle()]
        maybe_names = short or (not common and len(words) <= _LONGEST_NAME)
        return is_foreign(" ".join(common if maybe_names else words), languages)

    unread = sum(len("".join(line)) for line in lines if foreign(line))
    return unread <= _MOST_UNREAD * len("".join(whole)) and not foreign(whole)
