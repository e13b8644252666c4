"""Matches a user's id however it was typed: in any letter case or width, with any space around."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from skill_runner.progress import say


def user_key(user: str) -> str:
    """Give what all the spellings of an id have in common."""
    visible = "".join(each for each in user if unicodedata.category(each) != "Cf")
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def one_spelling(users: Iterable[str], source: object, known: Iterable[str] = ()) -> dict[str, str]:
    """Map each id to its user's one spelling, and say which spellings were joined.

    Args:
        users: The ids in a file, with their repeats.
        source: The file, for the message.
        known: The ids of another file, whose spellings are kept. Otherwise the commonest is.
    """
    counts = Counter(users)
    spellings: dict[str, list[str]] = {}
    for user in sorted(counts, key=lambda user: (-counts[user], user)):
        spellings.setdefault(user_key(user), []).append(user)
    if joined := [" = ".join(map(repr, own)) for own in spellings.values() if len(own) > 1]:
        more = f", and {len(joined) - 5} more" if len(joined) > 5 else ""
        say(f"{source}: these ids are taken as one user each: {', '.join(joined[:5])}{more}.")
    kept = {user_key(user): user for user in known}
    return {user: kept.get(key, own[0]) for key, own in spellings.items() for user in own}
