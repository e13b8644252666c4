"""Stars secrets in what is shown to the user or sent to a model."""

import re
from collections.abc import Iterable

from skill_runner.audit.plain import Plain
from skill_runner.audit.recognizer import PLACEHOLDER
from skill_runner.audit.secrets.assignments import assignments
from skill_runner.audit.secrets.finder import Secret, find_secrets
from skill_runner.audit.secrets.named import NAMES
from skill_runner.audit.secrets.recurrences import KnownSecrets
from skill_runner.audit.secrets.values import is_random

_LONG_TOKEN = re.compile(r"(?<![\w+-])(?=[a-z_+-]*\d)(?=[\d_+-]*[a-z])[\w+-]{24,}", re.A | re.I)


def starred(text: str, secrets: Iterable[Secret]) -> str:
    """Star the secrets, at the same length. A long token keeps four characters, to tell it by."""

    def kept(secret: Secret) -> int:
        is_token = secret.is_credential and "password" not in secret.name
        return 4 * (is_token and secret.end - secret.start >= 20)

    return _star(text, ((each.start + kept(each), each.end) for each in secrets))


class Mask:
    """Stars secrets, and the known ones wherever they recur."""

    def __init__(self, known: Iterable[Secret] = ()) -> None:
        self._known = KnownSecrets(known)

    def __call__(self, text: str) -> str:
        text = starred(text, find_secrets(text))
        return _star(text, ((each.start, each.end) for each, _ in self._known.occurrences(text)))

    def quoted(self, text: str) -> str:
        """Mask a file's or a message's text, which also loses whatever only might be a secret."""
        plain = Plain(text)
        spans = (
            plain.span(value.start, value.end)
            for name, value, is_stated, _ in assignments(NAMES, plain.text)
            if is_stated and name.lastgroup != "key" and not PLACEHOLDER.match(value.value)
        )
        return _LONG_TOKEN.sub(_shortened, _star(self(text), spans))


def _shortened(token: re.Match[str]) -> str:
    return token[0][:4].ljust(len(token[0]), "*") if is_random(token[0]) else token[0]


def _star(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        pieces += [text[done:start], re.sub(r"[^\n]", "*", text[start:end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
