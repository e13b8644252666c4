"""Runs every rule for secrets on a text, and merges what they find."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from skill_runner.audit.plain import Plain
from skill_runner.audit.secrets import identifiers, logins, tokens
from skill_runner.audit.secrets.named import named_secrets, whole_line_secrets

ENCODED_DATA = re.compile(r"(?<![\w+/=-])[\w+/=-]{4096,}", re.ASCII)
_PUBLISHED = (  # in vendors' manuals and in standards
    "eyJzdWIiOiIxMjM0NTY3ODkw",
    "cGFzc3dvcm",  # "password" in base64
    "DE89370400440532013000",
    "GB82WEST",
    "GB29NWBK",
    "11010519491231002X",
)


@dataclass(frozen=True)
class Secret:
    start: int
    end: int
    name: str
    is_credential: bool = True
    value: str = ""  # without escapes


def find_secrets(written: str) -> list[Secret]:
    """Find the credentials and identity numbers in a text, in order and without overlaps.

    Placeholders and published examples are not secrets. `ENCODED_DATA` is not searched.
    """
    written = ENCODED_DATA.sub(lambda blob: " " * len(blob[0]), written)
    plain = Plain(written)
    found = [Secret(*plain.span(s.start, s.end), s.name, s.is_credential) for s in _in(plain.text)]
    if plain.text != written:  # what looks like an escape may be part of a password
        found += [Secret(each.start, each.end, name) for name, each in whole_line_secrets(written)]
    valued = (replace(s, value=Plain(written[s.start : s.end]).text) for s in _merged(found))
    return [s for s in valued if not any(map(s.value.replace(" ", "").__contains__, _PUBLISHED))]


def _in(text: str) -> Iterator[Secret]:
    for recognizer in (*tokens.RECOGNIZERS, *logins.RECOGNIZERS, *identifiers.RECOGNIZERS):
        for each in recognizer.find(text):
            is_credential = recognizer not in identifiers.RECOGNIZERS
            yield Secret(each.start, each.end, recognizer.name, is_credential)
    for name, each in (*tokens.vendor_tokens(text), *named_secrets(text)):
        yield Secret(each.start, each.end, name)


def _merged(secrets: Iterable[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda each: (each.start, -each.end)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = replace(merged[-1], end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged
