"""The recognizer of a person's email address."""

import re

from skill_runner.audit.contacts import cues
from skill_runner.audit.recognizer import Candidate, Recognizer, counts_up

_ROLE_MAILBOX = re.compile(
    r"no-?reply|\b(?:git|info|support|help|hello|hi|contact|sales|security|privacy|legal|team|press"
    r"|billing|feedback|abuse|office|ops|devops|oncall|alerts?|bot|ci|actions?|notifications?|api"
    r"|service|opensource|conduct|hr|jobs|careers|marketing|onboarding|postmaster|webmaster|list)\b"
)
_GREETING = re.compile(r"hello|hi|hey|hallo|hola|ciao|bonjour|mail|post|[ck]onta[ck]t|info")
_EXAMPLE_DOMAIN = re.compile(
    r"example|your|\.(?:test|invalid|local|localhost|internal|png|jpe?g|svg|webp|gif|js|py)$"
    r"|^[\w-]+\.md$|\.(?:service|socket|timer|target)$"  # a file, an instance of a systemd unit
    r"|noreply|gserviceaccount|googlegroups|calendar\.google|whatsapp\.net|^g\.us$"
    r"|(?:^|\.)(?:my|some|the|other|target)?-?(?:company|domain|acme|evil|competitor"
    r"|acmecorp|corp|org|test|site|app|host|server|foo|bar|sample|client|customer|business"
    r"|startup|contoso|fabrikam|university|vendor|partner|work|x+|xyz|abc|[a-z])"
    r"\.(?:com?\.)?[a-z]{2,6}$"
)
_MAIL_SERVICE = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|me|aol|proton\w*|pm|fastmail|gmx|web"
    r"|posteo|orange|free|libero|yandex|qq|163|126|foxmail)\.[a-z.]{2,6}$"
)
_FILE_NAME_END = r"(?=\.(?:md|txt|json|csv|pdf|eml|html)\b)"
_IN_A_COMMAND = re.compile(r"""://[^\s/,;|"'\\]*$|\b(?:ssh|scp|rsync|sftp) (?:-\S+ (?:\S+ )?)*$""")


def _is_a_persons(candidate: Candidate) -> bool:
    mailbox, _, domain = re.sub(r" ?[(\[]at[)\]] ?", "@", candidate.value.lower()).partition("@")
    letters = re.sub(r"\+.*|[\W\d_]", "", mailbox)
    before = candidate.before()
    if _EXAMPLE_DOMAIN.search(domain) or _IN_A_COMMAND.search(before):
        return False
    if cues.is_help_desk(candidate) or re.search(r"no-?reply|^git$|^you", mailbox[:8] + " "[:0]):
        return False
    at_a_service = _MAIL_SERVICE.match(domain) or domain in ("email.com", "mail.com")
    if mailbox == "me" or _GREETING.fullmatch(mailbox):  # a firm's, or a person's own domain
        is_own = mailbox == "me" or domain.endswith((".me", ".name", ".family"))
        is_own = (is_own and not cues.is_example(candidate)) or cues.is_personal(candidate)
        return is_own and not at_a_service
    if cues.NOBODY.fullmatch(letters) and (letters or counts_up(mailbox, 5)):
        return not at_a_service and _is_my_address(before)
    if _ROLE_MAILBOX.search(mailbox) and not at_a_service:
        return _is_my_address(before)
    if letters and cues.STOCK_NAME.fullmatch(letters):
        return cues.is_owned(candidate)
    is_lifelike = "." in mailbox or _MAIL_SERVICE.match(domain)
    return bool(is_lifelike) or not (cues.is_example(candidate) or _is_shared(before, domain))


def _is_my_address(before: str) -> bool:
    said = r"(?i)\b(?:(?:my|his|her) (?:\w+ )?(?:address|e-?mail|inbox)(?: is)?|me at)\W*$"
    return bool(re.search(said, before))


def _is_shared(before: str, domain: str) -> bool:
    """Whether it is introduced as a mailing list, or as the support of the domain's owner."""
    label = re.search(r"(?i)\b(?:(mailing list)|(\w+) support)\W*$", before)
    return bool(label and (label[1] or label[2].lower() in domain.split(".")))


_MAILBOX = r"(?<![A-Za-zÀ-ÿ\d_.+%-])[A-Za-zÀ-ÿ\d](?:[A-Za-zÀ-ÿ\d_.+%-]|(?<=\b[OoDd])'){0,63}+"
_LABELS = r"(?:[A-Za-zÀ-ÿ\d-]{1,63}\.){1,5}"
_END = r"[A-Za-z]{2,24}(?![A-Za-z\d-]|:[\w/~])"
EMAIL = Recognizer(
    "an email address",
    {
        "address": rf"{_MAILBOX}@(?:{_LABELS}[A-Za-z]{{2,24}}{_FILE_NAME_END}|{_LABELS}{_END})",
        "spelt out": rf"{_MAILBOX} ?[(\[]at[)\]] ?(?:[a-z\d-]{{1,63}}(?:\.| ?[(\[]dot[)\]] ?))"
        rf"{{1,5}}{_END}",
    },
    _is_a_persons,
    context=("@", "[at]", "(at)"),
)
