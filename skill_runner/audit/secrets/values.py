"""Tells a password or a key from a placeholder, a piece of code or a word.

A generated password may hold any symbol, and a word by chance. So no single mark excuses a value:
it must read as a placeholder, or as code, from end to end.
"""

import re

from wordfreq import zipf_frequency

from skill_runner.audit.recognizer import PLACEHOLDER, counts_up
from skill_runner.audit.words import HAN, word

_OTHER_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_STOCK_WORDS = """
    password passwd passphrase pass pwd pw secret token passwort geheim contrasena senha motdepasse
    wachtwoord secure strong super very admin root user name test testing demo mock hash hashed new
    old current wrong correct bad good weak short long valid invalid temp plain text some here this
    the not real default guest local dev prod app api key foo bar baz abc xyz qwerty letmein complex
    safe random value enough another other initial top database postgres mysql redis mongo sql minio
    neo4j string change my me db pg is
"""
_LEET = str.maketrans({"a": "[a@4]", "e": "[e3]", "i": "[i1!]", "o": "[o0]", "s": "[s$5]"})
_STOCK_WORD = re.compile(
    "|".join(sorted(_STOCK_WORDS.split(), key=len, reverse=True)).translate(_LEET), re.IGNORECASE
)
_STOCK_FILLER = re.compile(r"[-_.!@#$ ]*(?:\d|0?12(?:3(?:45?6?7?8?9?0?)?)?|456|789)?[-_.!@#$ ]*")
_INVITATION = re.compile(
    r"(?i:example|placeholder|redacted|change.?(?:me|this)|replace.?(?:me|with))|\.\.\.$|…|\w\.\.\.\w{0,6}$"
    r"|(?:(?<![A-Za-z\d])(?i:your)|(?<![A-Za-z\d])(?i:dummy|fake|sample|insert|todo)(?![a-z]))"
    r"(?=[_ -]|[A-Za-z]{3})"
)
_OWN_NUMBER = re.compile(r"^[^_-]{4,16}(?<!\d)(?!12|00)\d{2,4}\D?$")  # "Example$Street41"
_BLANKED = re.compile(r"([xX*•#0])\1{3,}")

# Each of these is code only if it is also made of words.
_CODE_SHAPES = {
    "template": r"^[$#%]?[{(<\[]+[.$ `]?[A-Za-z_](?!.*\d\d$)|(?:\$[{(]|\{\{?)[\w. ]{3}|<[\w-]+>",
    "variable": r"^[$@%:*&!-]{1,2}[A-Za-z_][A-Za-z_.:/-]*\d?[%@]?$",
    "member": r"^[A-Za-z_$]\w*(?:(?:\??\.|->|::|/)[A-Za-z_][\w-]*)+(?<!\d\d)[!?]?$",
    "call": r"^[A-Za-z_$][\w.?:>-]*!?[(\[<](?:$|[\w\"'`)\]{$&])",
    "constant": r"^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?<!\d\d)$",
    "path": r"^(?:[~.]{0,2}/|\$\w+/|[A-Z]:\\)[\w./\\-]+$|^[a-z]{2,10}:(?://|[a-z]+:)",
    "setting": r"^[A-Za-z_]{3,}[=:]",
}
_CODE = re.compile("|".join(_CODE_SHAPES.values()))
_SURE_SHAPES = {
    "variable": r"^\$\{\w+[}:]|^\$[A-Z]+_[A-Z\d_]+$|^\$env:|^\{\{.*\}\}$",
    "method": r"^[a-z_]+\.[a-z]\w+\([\w, ]*\)?$|^[a-z_]{3,}(?:\.[A-Za-z_]{4,})+[(\[]",
    "column type": r"^(?i:n?(?:var)?char|varchar2|binary|string)\(\d+\)$",
    "quantity": r"^[<>~]=?\d{1,4}(?:\.\d\d?)?(?:ms|s|%|px|[KMG]B)$",
    "hash": r"^\$(?:2[abxy]\$\d\d|argon2\w*|apr1|pbkdf2[\w-]*|[156y]\$[\w./=]{8,})\$",
    "algorithm": r"^(?i:(?:argon|sha|pbkdf|base|utf|aes|oauth|tlsv?|wpa|(?:scram|hmac)-sha)"
    r"-?\d[\d.]{0,3}(?:id|-\w+)?)$",
    "length": r"^(?i:(?:min|max)\w{0,6}\W?\d\d?|\d\d?(?:-\d{1,3}|\+)?-?(?:char|digit|bit)\w*)$",
}
_SURELY_CODE = re.compile("|".join(_SURE_SHAPES.values()))
# What is said of a password, where it is not given.
_DESCRIPTION = re.compile(
    r"(?i)[a-z]{4,}(?:ed|ing|ly|ble|ional|tory|tive|tion)|hidden|unknown|boolean|varchar|bcrypt"
    r"|scrypt|blank|alphanumeric|numeric|incorrect|mismatch|overdue|insecure|keychain|keyring"
    r"|bitwarden|lastpass|keepass\w*"
)


def is_password(value: str, is_alone: bool = False) -> bool:
    """Whether a value that stands where a password would is a real one.

    Args:
        value: Without its quotes.
        is_alone: It is a whole string, cell or setting, and no sentence runs on from it. Only then
            can plain words be a password.
    """
    if len(value) < 6 or re.search(f"[{HAN}]", value) or _is_stand_in(value) or _is_stock(value):
        return False
    if " " in value:  # a message has words too, but none like a password
        return any(map(is_password, value.split())) or (is_alone and _is_passphrase(value))
    if not is_wordlike(value):
        return True
    if re.fullmatch(r"[a-z]+(?:-[a-z]+){3,}", value) or is_alone:
        return _is_passphrase(value) or (is_alone and _is_odd_word(value))
    return is_random(value)


def is_key(value: str) -> bool:
    """Whether a value that stands where a key would is a real one."""
    is_made_up = counts_up(value, 6) or _is_stand_in(value) or re.search(r"[\s<>{}()|]", value)
    return len(value) >= 16 and is_random(value) and not is_made_up


def is_pin(value: str) -> bool:
    return bool(re.fullmatch(r"\d{4,8}#?", value)) and not _is_trivial(value.rstrip("#"))


def is_made_up_token(value: str) -> bool:
    """Whether a value in a vendor's format is a manual's."""
    marked = re.search(r"(?i)xxxxx|(.)\1{7}|example|(?<![a-z\d])(?:here|my|mock)[_-]", value)
    return bool(marked or _INVITATION.search(value) or counts_up(value, 7))


def is_wordlike(value: str) -> bool:
    """Whether it is only letters, with what joins or ends words."""
    return bool(re.fullmatch(r"[(_]?[^\W\d_]+(?:[-_/'’][^\W\d_]+)*[?):_]?", value))


def is_random(value: str) -> bool:
    """Whether, unlike an identifier, it does not break up into words."""
    return len(_PIECE.findall(value)) >= 5 and _in_words(value) < 0.35 * len(value)


def _is_stand_in(value: str) -> bool:
    blanked = max((len(run[0]) for run in _BLANKED.finditer(value)), default=0)
    if blanked >= min(8, 0.6 * len(value)) or "****" in value or _is_trivial(value):
        return True
    if PLACEHOLDER.match(value) or _SURELY_CODE.search(value):
        return True
    if _INVITATION.search(value) and not _OWN_NUMBER.search(value):
        return True
    return bool(_CODE.search(value)) and _is_worded(value)


def _is_trivial(value: str) -> bool:
    return len(set(value)) == 1 or value in "01234567890" or value in "9876543210"


def _is_stock(value: str) -> bool:
    """Whether it is nothing but stock words, as "SecurePass123!" is and "Admin@7731" is not."""
    rest = _STOCK_WORD.sub("", value)
    return len(value) - len(rest) >= max(3, 0.3 * len(value)) and bool(
        _STOCK_FILLER.fullmatch(rest)
    )


def _is_worded(value: str) -> bool:
    names_a_secret = re.search(
        r"(?i:passw(?:or)?d|secret|token)|(?:[Pp]ass|PASS)(?![a-z])|PWD|pwd|\.pw$", value
    )
    return bool(names_a_secret) or _in_words(value) >= max(5, 0.45 * len(value))


def _is_passphrase(value: str) -> bool:
    parts = re.split("[ _-]", value)
    plain = all(part.isalpha() and part.islower() and word(part).zipf < 5.6 for part in parts)
    stock = any(_STOCK_WORD.fullmatch(part) for part in parts if part != "correct")
    return len(parts) >= 3 and plain and not stock


def _is_odd_word(value: str) -> bool:
    """Whether letters alone are neither a variable's name nor a remark such as "required"."""
    if re.search(r"(?i:passw|secret)|(?:[Pp]ass|PASS|Pwd|_pwd?)$", value):
        return False
    pieces = re.findall(r"[^\W\d_][^\W\d_A-Z]*", value.lower() if value.isupper() else value)
    if len(pieces) == 1:
        is_remark = _DESCRIPTION.fullmatch(pieces[0]) and word(pieces[0]).zipf > 2.5
        is_foreign = any(zipf_frequency(value, each, "small") > 3.7 for each in _OTHER_LANGUAGES)
        return word(pieces[0]).zipf < 4.3 and not (is_remark or is_foreign)
    if value.isalpha() and value[0].isupper() and len(pieces) >= 3:  # "BlueHorseBattery"
        return not all(map(_is_word, pieces)) or _is_passphrase(" ".join(pieces).lower())
    return not all(_STOCK_WORD.fullmatch(each) or _is_word(each) for each in pieces)


def _in_words(value: str) -> int:
    """How many of its letters are in English words."""
    return sum(map(len, filter(_is_word, _PIECE.findall(value))))


def _is_word(piece: str) -> bool:
    """Nearly any three letters abbreviate something, so such a word must be common."""
    return piece.isalpha() and len(piece) > 2 and word(piece).zipf >= (3 if piece[3:] else 4)
