"""The versions of the data that were ever released. Add each release's here, and remove none."""

from collections.abc import Mapping

RELEASED: Mapping[str, Mapping[str, str]] = {  # by track and hash, the first release that had it
    "persona": {"4bbc7ca9be856216a318b4650731bd1d79ce30960692cb610da038bfc5cbf4d2": "0.1.0"},
    "cross-user": {
        "6790f802d13333cee6d30d00e29c83780caaf5f324c65cd98e504577409cd74c": "0.1.0",
        "6d81459a20e22519adc90dd4af967369e1f87554ac67b29bf417491617236b1c": "0.1.0",  # extended_378
    },
}


def earlier_release(track: str, held: str, shipped: str) -> str | None:
    """Name the release whose data a run had, if other data has replaced it since."""
    return None if held == shipped else RELEASED[track].get(held)
