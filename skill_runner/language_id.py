"""Identifies the language of a text, with py3langid."""

from functools import cache
from typing import Any

_SURE = 100  # the odds of another language against the likeliest readable one
_CODE = "zxx"  # markup, numbers and identifiers


def is_foreign(words: str, languages: frozenset[str]) -> bool:
    """Whether the words are surely in none of these languages."""
    chances = dict(_identifier().rank(words))
    return max(chances.values()) > _SURE * max(chances[code] for code in (*languages, _CODE))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
