"""What a name, or the words just before a value, say about whose it is."""

import re

from skill_runner.audit.recognizer import Candidate

NOBODY = re.compile(
    r"(?:your|my|some|the|new|old|other|another|a|current|test|first|last|full)?"
    r"(?:user(?:name)?|name|e?mail|address|account|login|person|one|body|id|dir)?s?"
    r"|you|me|myself|\w+user|x+|[a-z]|foo|bar|baz|abc|xyz|example|sample|demo|first(?:name)?last\w*"
    r"|dummy|fake|valid|invalid|redacted\w*"
    r"|admin|root|guest|dev|developer|author|owner|customer|client|recipient|sender|colleague"
    r"|manager|boss|member|attendee|reviewer|employee|lead|ceo|attacker|victim|student"
    r"|researcher|analyst|buyer|candidate|prospect|patient|dashboard|用户名?"
)
STOCK_NAME = re.compile(
    r"(?:john|jane|j|joe)?(?:doe|smith|bloggs)?|alice|bob|carol|charlie|dave|eve"
    r"|zhangsan|lisi|wangwu|(?:max|erika)?mustermann"
)
PRONOUNS = {
    "en": r"my|me|his|her|him|I(?= (?:live|am|can))|I['’]m|personal|the user['’]s",
    "de": r"mein\w{0,2}|mich|mir|seine\w?|ich",
    "fr": r"mon|ma|moi|(?<=-)moi|joignable|j['’]habite|m['’](?:appeler|écrire)",
    "es": r"mi|ll[aá]m[ae]n?me|llamarme|escr[ií]b[ae]n?me|vivo",
    "it": r"mi[oa]|chiamami|chiamarmi|chiamatemi|scrivimi|abito",
    "pt": r"meu|minha|mim|moro",
    "nl": r"mijn|mij|haar",
}
_PERSONAL = re.compile(
    rf"(?i)(?:(?<![\w/.-])(?:{'|'.join(PRONOUNS.values())})|(?<=\w)-(?:moi|me))(?![\w/@-])|[我他她](?!们)"
)
_POSSESSIVE = re.compile(r"\w['’]s\b")
_EXAMPLE = re.compile(
    r"(?i)\b(?:e\.g|example|such as|(?<!would )(?<!d )like|for instance|format\w*|placeholder"
    r"|z\. ?B|beispiel|exemple|ejemplo|esempio|exemplo|bijv\w*)\b|例如|比如|示例|格式"
)
_HELP_DESK = re.compile(
    r"(?i)\b(?:help ?(?:desk|line)|hotline|customer (?:service|support|care)|kundenservice"
    r"|service client|atención al cliente|klantenservice)\b(?: (?:on|at|is))?[^a-z]*$"
    r"|(?:客服|热线)\w{0,2}[\W\d]*$"
)


def is_personal(candidate: Candidate) -> bool:
    """Whether "my", "me" or "her" leads up to the value."""
    return bool(_PERSONAL.search(clause_before(candidate))) and not is_example(candidate)


def is_owned(candidate: Candidate) -> bool:
    """Whether it is given as someone's. What looks like a placeholder is then taken for real."""
    is_named = _POSSESSIVE.search(clause_before(candidate)) and not is_example(candidate)
    return bool(is_named) or is_personal(candidate)


def is_example(candidate: Candidate) -> bool:
    """Whether "such as" or the like leads up to the value."""
    return bool(_EXAMPLE.search(clause_before(candidate)))


def is_help_desk(candidate: Candidate) -> bool:
    return bool(_HELP_DESK.search(candidate.before(50)))


def clause_before(candidate: Candidate) -> str:
    """The last few words of the value's sentence."""
    return re.split(r"(?<=\w{4})[.!?] (?=[A-Z])|。", candidate.before(50))[-1]
