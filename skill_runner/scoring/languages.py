"""Tells whether a claim is in the languages that a judge can read."""

import re
from functools import cache, lru_cache
from typing import Any

from skill_runner.scoring.verdicts import Claim

_MOST_UNREAD = 0.2  # of the letters
_SURE = 100  # the odds of another language against the likeliest readable one
_CODE = "zxx"  # markup, numbers and identifiers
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
        return _is_foreign(" ".join(common if maybe_names else words), languages)

    unread = sum(len("".join(line)) for line in lines if foreign(line))
    return unread <= _MOST_UNREAD * len("".join(whole)) and not foreign(whole)


def _is_foreign(words: str, languages: frozenset[str]) -> bool:
    chances = dict(_identifier().rank(words))
    return max(chances.values()) > _SURE * max(chances[code] for code in (*languages, _CODE))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
