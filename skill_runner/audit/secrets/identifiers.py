"""Recognizers of card, bank account and identity numbers, each of which must pass its check."""

import re
from collections.abc import Callable

from stdnum import iban, luhn
from stdnum.cn import ric
from stdnum.us import ssn

from skill_runner.audit.recognizer import Candidate, Recognizer, counts_up

_ISSUERS = {
    "Visa": r"4(?:\d{12}|\d{15}|\d{18})",
    "Mastercard": r"(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}",
    "American Express": r"3[47]\d{13}",
    "Diners Club": r"3(?:0[0-59]|[689]\d)\d{11}(?:\d\d)?",
    "JCB": r"35\d{14,17}",
    "Mir": r"220[0-4]\d{12,15}",
    "Discover, UnionPay, RuPay, Maestro, Elo and Verve": r"(?:6\d|5[06-8]|8[12])\d{14,17}",
    "Troy, Humo and Uzcard": r"(?:9792|9860|8600)\d{12}",
}
_CARD = re.compile("|".join(_ISSUERS.values()))
_CARD_CUE = re.compile(
    r"(?i)card|\bcc\b|\bpan\b|visa|amex|diners|maestro|jcb|union|\bpay|karte|cart[aeã]|tarjeta|kaart|卡"
)
_TEST_CARDS = re.compile(  # those of payment services' manuals that have many different digits
    r"378282246310005|371449635398431|378734493671000|30569309025904|38520000023237|3566002020360505"
    r"|3056930009020004|36227206271667|6011000990139424|2223003122003222|4000056655665556"
    r"|\d*(\d)\1{5}\d*"
)


def _whole(pattern: str) -> str:
    return rf"(?a)(?<![\w.-])(?:{pattern})(?![\w-]|\.\d)"


def _passing(check: Callable[[str], bool]) -> Callable[[Candidate], bool]:
    def accepts(candidate: Candidate) -> bool:
        number = re.sub("[ .-]", "", candidate.value)
        return check(number) and not counts_up(number, 7)

    return accepts


def _is_card(candidate: Candidate) -> bool:
    number = re.sub(r"\D", "", candidate.value)
    # One long number in ten passes the check, and those of other lengths are mostly IDs.
    is_marked = len(number) in (15, 16) or number != candidate.value
    return bool(
        _CARD.fullmatch(number)
        and _passing(luhn.is_valid)(candidate)
        and len(set(number)) > 4
        and not _TEST_CARDS.fullmatch(number)
        and (is_marked or _CARD_CUE.search(candidate.before(60)))
    )


CARD = Recognizer(
    "a payment card's number",
    {
        "unbroken": _whole(r"\d{13,19}"),
        "in fours": _whole(r"\d{4}(?:[ .-]\d{4}){3}"),
        "in fours, and a remainder": _whole(r"\d{4}(?:[ -]\d{4}){2,3}[ -]\d{1,3}(?!/)"),
        "four, six and the rest": _whole(r"\d{4}[ -]\d{6}[ -]\d{4,5}"),
    },
    _is_card,
)
BANK_ACCOUNT = Recognizer(
    "a bank account's number",
    {"IBAN": _whole(r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?")},
    _passing(iban.is_valid),
)
SOCIAL_SECURITY = Recognizer(
    "a social security number", {"US": _whole(r"\d{3}-\d\d-\d{4}")}, _passing(ssn.is_valid)
)
RESIDENT_IDENTITY = Recognizer(
    "a resident identity number",
    {"China": _whole(r"[1-8][1-7]\d{4}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]")},
    # `ric.is_valid` raises KeyError for a birthplace whose county it does not list.
    _passing(lambda number: ric.calc_check_digit(number) == number[-1].upper()),
)
RECOGNIZERS = (BANK_ACCOUNT, SOCIAL_SECURITY, RESIDENT_IDENTITY, CARD)
