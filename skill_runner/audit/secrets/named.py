"""Finds the passwords, PINs and keys that a text calls so, in several languages."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from skill_runner.audit.columns import cells_under
from skill_runner.audit.recognizer import Candidate
from skill_runner.audit.secrets.assignments import Assignment, assignments, whole_line_value
from skill_runner.audit.secrets.values import is_key, is_password, is_pin

PASSWORD_WORDS = {
    "English": r"pass(?:word|wd|phrase|code)|pwd|pswd",
    "German": r"passwort|kennwort",
    "French": r"mot[ _-]?de[ _-]?passe|mdp",
    "Spanish": r"contrase[ñn]a|clave(?: de acceso)?",
    "Italian": r"parola d['’]ordine",
    "Portuguese": r"senha|palavra[ -]passe",
    "Dutch": r"wachtwoord|paswoord",
    "Nordic": r"lösenord(?:et)?|adgangskoden?|kodeord(?:et)?|passord(?:et)?|salasana",
    "Central European": r"has[łl]o|heslo|jelszó|parol[aă]|şifre",
    "Russian and Greek": r"пароль|κωδικός(?: πρόσβασης)?",
    "East Asian": r"密[码碼]|口令|パスワード|비밀번호",
    "abbreviated": r"(?:db|ssh|ftp|smtp|mail|user|admin|root|wifi|store|key|require|_|--)"
    r"(?:pass|pw)"
    r"|(?<![a-z])(?:pw|psk|pass(?=[\"'*]{0,2} ?[:=>]|$))",
    "a setting's secret": r"(?<=[a-z]_)secret|wi-?fi (?:key|code)",
}
_PIN_WORDS = (
    r"(?<![a-z])pin(?:[ -]?(?:code|number)|码)?|geheimzahl|digicode|门禁码"
    r"|(?:door|gate|alarm|entry|safe|lock ?box|key ?(?:safe|pad|box)|garage) code"
)
_KEY_WORDS = (
    r"(?:api|auth|access|account|client|service|priv|private|secret|licen[cs]e|app|[_ -])key"
    r"|secret|token|bearer|authorization: basic|credential"
    r"|密钥|秘钥|令牌|schlüssel|clé(?: d.)?(?:api)?"
)
_WHICH = r"(?:[_-](?:prod(?:uction)?|staging|live|dev|admin|root|db|old|new)|_?\d)?"
NAMES = re.compile(
    # Their first letters, so that other characters are passed over quickly.
    r"(?i)(?=[abcdefghjklmprstuw_ şпκ密口パ비门秘令-])"
    rf"(?:(?P<password>(?:{'|'.join(PASSWORD_WORDS.values())}){_WHICH})|(?P<pin>{_PIN_WORDS})"
    rf"|(?P<key>(?:{_KEY_WORDS}){_WHICH}))(?:(?<![a-z])|(?![a-z]))"
)
_NO_CREDENTIAL = re.compile(
    r"(?i)(?:idempotency|public|publishable|page|next|cursor|cache|continuation|sync"
    r"|partition|(?<!pro)file|object)\w?[ _-]?(?:key|token) "
    r"| 0x[\da-f]{40}$| eyJ[\w-]*$"  # a wallet's address, a JWT's header
)
# These have other meanings: a test passes, and "clave" and "parola" are any key and any word.
_AMBIGUOUS = re.compile(r"(?i)_?pass|pw|psk|clave|parola|secret\w*")


def named_secrets(text: str) -> Iterator[tuple[str, Candidate]]:
    """Yield each secret that stands beside its name or under it, with what it is."""

    @cache
    def uses() -> Counter[str]:
        return Counter(re.findall(r"[^\W\d_]+", text.lower()))

    cells = (Assignment(name, cell, True, True) for name, cell in cells_under(NAMES, text))
    for each in (*assignments(NAMES, text), *cells):
        value = each.value.value
        # A plain word that the text uses elsewhere names a variable or a product.
        is_reused = value.isalpha() and value[1:].islower() and uses()[value.lower()] > 1
        if kind := _kind(each._replace(is_alone=each.is_alone and not is_reused)):
            yield kind, each.value


def whole_line_secrets(text: str) -> Iterator[tuple[str, Candidate]]:
    """Yield the secrets with a backslash in lines such as `password: VALUE`."""
    for name in NAMES.finditer(text):
        value = whole_line_value(name)
        if value and "\\" in value.value and (kind := _kind(Assignment(name, value, True, True))):
            yield kind, value


def _kind(assignment: Assignment) -> str | None:
    name, candidate, is_stated, is_alone = assignment
    value, lead = candidate.value, name.string[max(0, name.start() - 16) : name.end()]
    is_ambiguous = _AMBIGUOUS.fullmatch(name[0])
    if name["key"]:
        is_credential = is_key(value) and not _NO_CREDENTIAL.search(f"{lead} {value}")
        return "a key or token" if is_credential else None
    if is_pin(value) and not is_ambiguous and (is_stated or name[0] != "pin"):
        return "a PIN" if name["pin"] or is_stated or not name[0].isascii() else None
    if name["pin"] or (name[0] == "PASS" and not name.string.startswith("=", name.end())):
        return None
    if NAMES.fullmatch(value) or (is_ambiguous and re.fullmatch(r"[a-z]+(?:-[a-z\d]+)+", value)):
        return None  # a translation of the word, or the name of a stored secret
    if is_ambiguous or not is_stated:
        is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#$%^&].", value)
        if not (is_key(value) or (is_mixed and (is_stated or len(value) >= 8))):
            return None
    return "a password" if is_password(value, is_alone) else None
