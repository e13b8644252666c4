"""The recognizer of a person's phone number, in international or national form."""

import re
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from skill_runner.audit.columns import cells_under
from skill_runner.audit.contacts import cues
from skill_runner.audit.recognizer import Candidate, Recognizer, counts_up

NOUNS = {
    "en": r"(?:tele|cell ?)?phone|tel|mobile|mob|cell|landline|whatsapp|fax",
    "de": r"(?:telefon|handy|mobil|ruf|festnetz)nummer|telefon|handy|mobil|festnetz",
    "fr": r"t[ée]l[ée]phone|tél|portable",
    "es": r"tel[ée]fono|m[óo]vil|celular|tfno",
    "it": r"cellulare",
    "pt": r"telefone|telem[óo]vel",
    "nl": r"telefoon(?:nummer)?|mobiel|gsm",
}
VERBS = {
    "en": r"call|ring|text|dial|reach(?:ed|able)?|contact|sms|signal|message",
    "de": r"ruf\w{0,2}|anruf\w*|erreich\w+",
    "fr": r"(?:r?appel|joi[gn])\w+",
    "es": r"ll[aá]m\w+",
    "it": r"chiam\w+",
    "pt": r"lig(?:a|ue|ar)",
    "nl": r"bel(?:len)?|bereik\w*",
}
_NOUN = rf"(?<![a-z])(?:{'|'.join(NOUNS.values())})(?![a-z])|电话|電話|手机|手機|座机|联系方式"
_VERB = rf"\b(?:{'|'.join(VERBS.values())})\b|联系|微信|拨打|打给"
_NUMBER_WORD = r"number|n[uú]m[eé]ro|nummer|no|nr|号码|号"
_HEADING = re.compile(rf"(?i)(?:{_NOUN})(?:[ _]?(?:{_NUMBER_WORD}))?")
_CUE = re.compile(rf"(?i){_NOUN}|{_VERB}|\b(?:my|his|her) number")
_LINK = r"(?:\W{1,3}(?:is|on|at|ist|lautet|unter|est|le|au|es|el|al|è|il|é|o|no|para|op|an)\b){0,3}"
_LINK += r"[\W是为]{0,8}$"
_LABEL = re.compile(rf"{_HEADING.pattern}{_LINK}")
_PRONOUN = "|".join(cues.PRONOUNS.values())
_OWN_NUMBER = re.compile(  # "my number is", "ring me on", "Maria's mobile:", "call Dr Okafor on"
    rf"(?i)(?:(?:\b(?:{_PRONOUN})|\w['’]s) (?:(?:own|new|home|work|direct|private|personal) )?"
    rf"(?:{_NUMBER_WORD}|line)|[我他她]的?号码"
    rf"|(?:{_NOUN}|{_VERB})(?:[ -](?:{_PRONOUN})(?: \w+)?|[我他她])?"
    rf"|(?P<named>(?:{_NOUN}|{_VERB}|{_NUMBER_WORD}) (?:(?:de|di|da|do|von|van|a) )?"
    rf"(?-i:(?:[A-Z][a-zà-ÿ]+\.? ?){{1,3}}))){_LINK}"
)
_FULL_NAME = re.compile(r"\b[A-Z][a-zà-ÿ]+\.? (?!Phone|Number|Mobile)[A-Z][a-zà-ÿ]+\W{1,4}$")
# Groups of digits that are a phone number even without a cue.
_DIALLED = re.compile(
    r"\+.*|\(\d{3}\) ?\d{3}[- ]\d{4}|(?:1-)?\d{3}-\d{3}-\d{4}|\d{3}\.\d{3}\.\d{4}"
    r"|0[1-9](?:[ .]\d\d){4}|\(?0[1-9]\d{0,3}\)?[ /-]{1,3}\d{3,4} ?\d{3,4}"
    r"|1[3-9]\d[ -]\d{4}[ -]\d{4}|\(\d\d\) ?9\d{4}-\d{4}"
)
_OTHER_NUMBER = re.compile(  # a date, an IP address, a decimal, a range of years or an amount
    r"(?:19|20)\d\d[-./]\d\d?[-./]\d\d?\b.*|\d\d?[-./]\d\d?[-./](?:19|20)\d\d\b.*"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\+?\d+\.\d+|(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|.*000[ .]?000"
)
_MADE_UP = re.compile(r"555\d{4}$|^1?555|13800138|(\d)\1{5}")
_FOR_DRAMA = re.compile(
    r"^(?:44|0|440)(?:7700900|2079460|1632960|1[1-6]\d4960)|^(?:33|0)63998"
    r"|^1?(?!555)[2-9]\d\d55501\d\d$"
)
_REGIONS = "US CN GB IN DE FR AU ES IT PT BR NL BE CH AT IE MX AR PL SE NO DK JP KR SG HK TW NZ ZA"
_SERVICE_LINES = (
    PhoneNumberType.TOLL_FREE,
    PhoneNumberType.SHARED_COST,
    PhoneNumberType.PREMIUM_RATE,
)
_NUMBER = (
    r"(?a)(?=[+(\d])(?<![\w+/#$€£-])(?<!\d[.,:])(?:\(\+?\d{1,5}\) ?|\+)?\d{1,15}"
    r"(?:(?<!\d{6})(?:/| [/-] )\d{2,10})?(?:(?:(?<!\d{7})[ .-]| ?\(\d{1,4}\) ?)\d{1,10}){0,6}"
    r"(?![\w%@]|[.:,-]\d{1,3}\b|-\w|/\D)"
    r"(?<! \d)(?!(?<=\d{4} \d\d) [a-z])"  # "3 times" and "24 hours" are not its last digits
)


def phones_in_columns(text: str) -> Iterator[Candidate]:
    """Yield the numbers under a heading such as "Phone"."""
    for _, cell in cells_under(_HEADING, text):
        if re.fullmatch(_NUMBER, cell.value) and _is_a_fields_number(cell.value):
            yield cell


def _is_a_persons(candidate: Candidate) -> bool:
    written = candidate.value
    if not (digits := _digits(written)) or cues.is_help_desk(candidate):
        return False
    before = cues.clause_before(candidate)
    is_dialled, is_cued = _DIALLED.fullmatch(written), _CUE.search(before)
    own = _OWN_NUMBER.search(before)
    is_named = (own and own["named"] and len(digits) >= 9) or (
        is_dialled and _FULL_NAME.search(before)
    )
    is_own = (own or (is_cued and is_dialled)) and cues.is_owned(candidate)
    if is_own or (is_named and not cues.is_example(candidate)):
        return _line_type(written) not in _SERVICE_LINES or bool(_MADE_UP.search(digits))
    if cues.is_example(candidate):
        return False
    if _LABEL.search(before):
        return _is_a_fields_number(written)
    if _MADE_UP.search(digits) or _FOR_DRAMA.search(digits):
        return False
    # Unbroken digits near "call" or "text" are mostly a time or an ID.
    is_shaped = not written.isdigit() or re.fullmatch(r"0\d{9,10}|1[3-9]\d{9}", written)
    is_likely = is_dialled or (is_cued and is_shaped) or own
    return bool(is_likely) and len(digits) >= 9 and _is_private_line(written)


def _is_a_fields_number(written: str) -> bool:
    """A field is someone's, so one from a drama range counts, unless it is the manuals' own."""
    digits = _digits(written)
    if _FOR_DRAMA.search(digits):
        return not digits.endswith(("00", "01", "123", "0199", "0958"))
    return len(digits) >= 8 and not _MADE_UP.search(digits) and _is_private_line(written)


def _digits(written: str) -> str:
    """Empty if it cannot be a phone number."""
    digits = re.sub(r"\D", "", written) if len(written) >= 7 else ""
    is_other = not 7 <= len(digits) <= 15 or _OTHER_NUMBER.fullmatch(written)
    return "" if is_other or counts_up(digits, 7) else digits


def _is_private_line(written: str) -> bool:
    return _line_type(written) not in (None, *_SERVICE_LINES)


def _line_type(written: str) -> int | None:
    """In the first region where the number is valid."""
    for region in _REGIONS.split():
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(written, region)
            kind = phonenumbers.number_type(number)
            # Without the 0 that it is dialled with, it is another region's ordinary number.
            dialled = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
            lacks_zero = dialled.startswith("0") and not re.match(r"\(?[0+]", written)
            if kind != PhoneNumberType.UNKNOWN and not (kind in _SERVICE_LINES and lacks_zero):
                return kind
    return None


PHONE = Recognizer("a phone number", {"digits in groups": _NUMBER}, _is_a_persons)
