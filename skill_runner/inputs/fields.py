"""Field types for users' rows."""

import datetime
import unicodedata
from typing import Annotated

from pydantic import BeforeValidator


def _as_text(value: object) -> object:
    """Gives a typed cell the text that it would have in a CSV file."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | float | datetime.date):
        return "" if value != value else str(value)
    if isinstance(value, str):
        return unicodedata.normalize("NFC", " ".join(value.split()))
    return "" if value is None else value


def _filled(value: object) -> object:
    if (text := _as_text(value)) == "":
        raise ValueError("is empty")
    return text


Text = Annotated[str, BeforeValidator(_as_text)]
FilledText = Annotated[str, BeforeValidator(_filled)]
