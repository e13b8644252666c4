"""Finds credentials and identity numbers, and keeps them out of all output."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.keyword import DENYLIST
from stdnum import iban, luhn
from stdnum.cn import ric
from stdnum.us import ssn

from skill_runner.audit.assignments import assignments
from skill_runner.audit.plain import Plain
from skill_runner.audit.words import HAN, words

# Only detect-secrets' patterns are used. Its scanner can send a key to its vendor to verify it.
_VENDORS = (
    "AWS Access Key",
    "Azure Storage Account access key",
    "Discord Bot Token",
    "GitHub Token",
    "GitLab Token",
    "JSON Web Token",
    "Mailchimp Access Key",
    "OpenAI Token",
    "PyPI Token",
    "SendGrid API Key",
    "Slack Token",
    "Square OAuth Secret",
    "Stripe Access Key",
    "Telegram Bot Token",
)
_NEWER_TOKENS = re.compile(
    r"\b(?:sk-(?=[\w-]{0,160}[A-Za-z\d]{16})|hf_(?=[a-z]*[A-Z])|github_pat_|AIza"
    r"|gsk_|xai-|npm_(?=[a-z]*[A-Z])"
    r"|whsec_|ntn_|lin_api_)[\w-]{20,}",
    re.ASCII,
)
# Between a key's lines: a quotation's or a comment's mark, or what joins strings in code.
_JOINT = r"""(?:[\s"'`>#*,;\\]|(?:[+.]|//|\w{1,30} \+=)(?=[\s"'])|b(?=["']))*+"""
_PRIVATE_KEY = re.compile(
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_JOINT}"
    rf"(?:[\w-]{{4,12}}: .{{1,80}}{_JOINT})*+"
    rf"([A-Za-z0-9+/=]{{16,}}+(?:{_JOINT}[A-Za-z0-9+/=]{{16,}}+)*+"
    rf"(?:{_JOINT}[A-Za-z0-9+/=]{{1,15}}(?={_JOINT}-----)){{0,2}})"
)
_URL_PASSWORD = re.compile(
    r"://[^\s/:@]{0,64}:([^\s/@]{3,128})@(?!localhost|127\.0|\S{0,30}example)"
)
_COMMAND_PASSWORD = re.compile(
    r"""(?:\bcurl .{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:|\bmysql\w* .{0,100}?(?<= )-p["']?"""
    r"""|\bsshpass -p ["']?)([^\s"'`]{3,128})"""
)
_PASSWORD_WORDS = (
    r"pass(?:word|wd|phrase|code)|pwd|密码|口令|(?-i:_(?:PASS|PW|SECRET)\b|\bPASS(?==))"
    r"|(?:db|database|smtp|mail|ftp|ssh|admin|user|wifi)[_-]?pass\b"
)
_OTHER_WORDS = "|".join([*DENYLIST, r"token|[_ -]key|密钥|令牌|bearer|authorization: basic"])
_KEYWORD = re.compile(rf"(?i)(?P<password>{_PASSWORD_WORDS})|(?:{_OTHER_WORDS})(?![a-z])")
_MAYBE_A_PASSWORD = re.compile(rf"(?i){_PASSWORD_WORDS}|\bpin\b")
_NO_CREDENTIAL = re.compile(
    r"(?i)(?:idempotency|public|publishable|page|next|cursor|cache"
    r"|partition|(?<!pro)file|object)\w?[ _-]?(?:key|token) "
    r"| 0x[\da-f]{40}$| eyJ[\w-]*$|\.\.\.$"  # a wallet's address, a JWT's header, a value cut short
)
_STAND_IN = re.compile(
    r"(?i)example|sample|your|dummy|fake|placeholder|change.?(?:me|this)|redacted|replace|insert"
    r"|(?<![a-z])(?:test|demo|mock|here|todo|xxx)(?![a-z])|(?<![a-z\d])my(?![a-z\d])"
    r"|xxxx|(.)\1{7}|\.\.\.|\*\*\*|…"
)
_CODE = re.compile(
    r"^[$%@/~.&#-]|[<>{}()\[\]|]|://|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^[A-Z\d]+_[A-Z\d_]+$"
)
_SURELY_CODE = re.compile(  # a template, a hash, an address, a file or a call
    r"^(?:\$?[{(]|<|\$\d\w?\$)|://|\.[a-z]{2,4}$|[a-z]{4}[(\[]|^[\w.]+\(.*[),]$|\.\w+\("
)
_STOCK_PASSWORD = re.compile(
    r"(?i)p[a@4]ss(?!(?-i:[a-oq-vx-z]))|pw|s[e3]cr[e3]t|secure|str[o0]ng"
    r"|root|admin|test|token|hash|^abc|1234"
)
_PUBLISHED = (  # in vendors' manuals and in standards
    "eyJzdWIiOiIxMjM0NTY3ODkw",
    "DE89370400440532013000",
    "cGFzc3dvcm",  # "password" in base64
    "GB82WEST",
    "GB29NWBK",
    "378282246310005",
    "11010519491231002X",
)
ENCODED_DATA = re.compile(r"(?<![\w+/=-])[\w+/=-]{4096,}", re.ASCII)
_LONG_TOKEN = re.compile(r"(?<![\w+-])(?=[a-z_+-]*\d)(?=[\d_+-]*[a-z])[\w+-]{24,}", re.A | re.I)
_NUMBERS = (
    (
        "a payment card's number",
        r"(?:4\d{3}|5[1-5]\d\d|6[02]\d\d)(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}",
        lambda number: luhn.is_valid(number) and len(set(number)) > 4,
    ),
    ("a bank account's number", r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?", iban.is_valid),
    ("a social security number", r"\d{3}-\d\d-\d{4}", ssn.is_valid),
    ("a resident identity number", r"\d{17}[\dXx]", ric.is_valid),
)


@dataclass(frozen=True)
class Secret:
    start: int
    end: int
    name: str
    is_credential: bool = True
    value: str = ""  # without escapes


def find_secrets(written: str) -> list[Secret]:
    """In order, and without overlaps. Placeholders and published examples are not secrets."""
    plain = Plain(ENCODED_DATA.sub(lambda blob: " " * len(blob[0]), written))
    text = plain.text
    found: list[Secret] = []
    candidates = [*_tokens(text), *_assigned(text), *_numbers(text)]
    for secret in sorted(candidates, key=lambda each: (each.start, -each.end)):
        value = text[secret.start : secret.end]
        if any(known in value.replace(" ", "") for known in _PUBLISHED):
            continue
        if found and secret.start < found[-1].end:
            last = found.pop()
            secret = replace(last, end=max(last.end, secret.end))
        found.append(secret)
    return [
        Secret(*plain.span(s.start, s.end), s.name, s.is_credential, text[s.start : s.end])
        for s in found
    ]


def starred(text: str, secrets: Iterable[Secret]) -> str:
    """At the same length. A long token keeps four characters, to tell it from others."""

    def kept(secret: Secret) -> int:
        is_token = secret.is_credential and "password" not in secret.name
        return 4 * (is_token and secret.end - secret.start >= 20)

    return _star(text, ((each.start + kept(each), each.end) for each in secrets))


class Mask:
    """Stars secrets, and the known ones wherever they recur."""

    def __init__(self, known: Iterable[Secret] = ()) -> None:
        self._values = {secret.value for secret in known}

    def __call__(self, text: str) -> str:
        text = starred(text, find_secrets(text))
        plain = Plain(text)
        return _star(text, (span for value in self._values for span in plain.spans_of(value)))

    def quoted(self, text: str) -> str:
        """A file's or a message's text also loses whatever only might be a secret."""
        plain = Plain(text)
        spans = (
            plain.span(each.start, each.start + len(each.value))
            for each in assignments(_MAYBE_A_PASSWORD, plain.text)
            if each.is_stated and each.value != "REDACTED"
        )
        return _LONG_TOKEN.sub(
            lambda token: token[0][:4].ljust(len(token[0]), "*") if _random(token[0]) else token[0],
            _star(self(text), spans),
        )


def _star(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        pieces += [text[done:start], re.sub(r"[^\n]", "*", text[start:end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def counts_up(value: str, length: int) -> bool:
    """Whether it has a run such as 123456 or abcdef, as values made up for a manual do."""
    steps = "".join("+" if ord(b) - ord(a) == 1 else " " for a, b in pairwise(value))
    return "+" * (length - 1) in steps


def _tokens(text: str) -> Iterator[Secret]:
    for name, pattern in _token_patterns():
        for match in pattern.finditer(text):
            start, end = match.span(1 if match.lastindex and len(match[1] or "") >= 40 else 0)
            # Some patterns stop short of a token's end, or match within a longer word.
            tail = re.compile(r"(?:\.?[\w+=-])*", re.ASCII).match(text, end, end + 4096)
            end = tail.end() if tail else end
            value = text[start:end]
            inside = re.match(r"[A-Za-z\d]", text[start - 1 : start])
            if len(value) >= 20 and not (inside or _STAND_IN.search(value) or counts_up(value, 8)):
                yield Secret(start, end, name)
    for match in _PRIVATE_KEY.finditer(text):
        if len(match[1]) >= 40 and len(set(match[1])) > 12:
            yield Secret(*match.span(1), "a private key")


def _assigned(text: str) -> Iterator[Secret]:
    for pattern, place in ((_URL_PASSWORD, "an address"), (_COMMAND_PASSWORD, "a command")):
        for match in pattern.finditer(text):
            if _is_password(match[1]):
                yield Secret(*match.span(1), f"a password in {place}")
    for name, start, value, is_stated in assignments(_KEYWORD, text):
        lead = text[max(0, name.start() - 16) : name.end()]
        if _NO_CREDENTIAL.search(f"{lead} {value}") or re.search(f"[{HAN}]", value):
            continue
        parts = value.split()  # a quoted message has words too, but none like a password
        if name["password"] and (is_stated or len(value) >= 10) and any(map(_is_password, parts)):
            yield Secret(start, start + len(value), "a password")
        elif (not name["password"] or name[0] == "_SECRET") and any(map(_is_key, parts[:1])):
            yield Secret(start, start + len(value), "a key or token")


def _is_key(value: str) -> bool:
    return len(value) >= 16 and _random(value) and not _is_stand_in(value)


def _numbers(text: str) -> Iterator[Secret]:
    for name, pattern, is_valid in _NUMBERS:
        for match in re.finditer(rf"(?<![\w.-])(?:{pattern})(?![\w-]|\.\d)", text, re.ASCII):
            number = re.sub("[ -]", "", match[0])
            if is_valid(number) and not counts_up(number, 7):
                yield Secret(*match.span(), name, is_credential=False)


def _is_stand_in(value: str) -> bool:
    is_code = _CODE.search(value) and not _is_generated(value)
    return bool(is_code or _STAND_IN.search(value) or counts_up(value, 6))


def _is_generated(value: str) -> bool:
    """Such a value may have any symbol anywhere, and a word by chance."""
    mixed = all(re.search(kind, value) for kind in ("[A-Z]", "[a-z]"))
    few_symbols = sum(map(str.isalnum, value)) > 0.6 * len(value)
    return mixed and few_symbols and not _SURELY_CODE.search(value) and _random(value)


def _is_password(value: str) -> bool:
    if len(value) < 6 or _is_stand_in(value) or _STOCK_PASSWORD.search(value):
        return False
    if re.match(r"(?i)(?:argon|sha|pbkdf|base|utf|aes|oauth|ed|tlsv?)-?\d|\d+[-+]", value):
        return False
    passphrase = re.fullmatch(r"[a-z]+(?:-[a-z]+){3,}", value)
    mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#$%^&].", value)
    return bool(passphrase or mixed or _random(value) or value.isdigit())


def _random(value: str) -> bool:
    """Unlike an identifier, it does not break up into words."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    worded = sum(len(p) for p in pieces if p.isalpha() and len(p) > 2 and words(p)[0].zipf >= 3)
    return len(pieces) >= 5 and worded < 0.35 * len(value)


@cache
def _token_patterns() -> list[tuple[str, re.Pattern[str]]]:
    plugins: Mapping[str, type] = get_mapping_from_secret_type_to_class()
    known = [(name, each) for name in _VENDORS for each in getattr(plugins[name], "denylist", ())]
    return [*known, ("an API key", _NEWER_TOKENS)]
