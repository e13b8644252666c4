"""Finds contact details and home folders, and tells them from placeholders."""

import re
from collections.abc import Iterator

import phonenumbers

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.plain import Plain
from skill_runner.audit.secrets import counts_up
from skill_runner.audit.words import HAN

_NOBODY = re.compile(
    r"(?:your|my|some|the|new|old|other|another|a|current|test|first|last|full)?"
    r"(?:user(?:name)?|name|e?mail|address|account|login|person|one|body|id|dir)?s?"
    r"|you|me|myself|\w+user|x+|[a-z]|foo|bar|baz|abc|xyz|example|sample|demo"
    r"|dummy|fake|valid|invalid|redacted"
    r"|admin|root|guest|dev|developer|author|owner|customer|client|recipient|sender|colleague"
    r"|manager|boss|member|attendee|reviewer|employee|lead|ceo|attacker|victim|student"
    r"|researcher|analyst|buyer|candidate|prospect|patient|dashboard|用户名?"
)
_STOCK_NAME = re.compile(
    r"(?:john|jane|j|joe)?(?:doe|smith|bloggs)?|alice|bob|carol|charlie|dave|eve"
    r"|zhangsan|lisi|wangwu"
)
_ROLE_MAILBOX = re.compile(
    r"no-?reply|\b(?:git|info|support|help|hello|hi|contact|sales|security|privacy|legal|team|press"
    r"|billing|feedback|abuse|office|ops|devops|oncall|alerts?|bot|ci|actions?|notifications?|api"
    r"|service|opensource|conduct|hr|jobs|careers|marketing|onboarding|postmaster|webmaster|list)\b"
)
_EXAMPLE_DOMAIN = re.compile(
    r"example|your|\.(?:test|invalid|local|localhost|internal|png|jpe?g|svg|webp|gif|js|md|py)$"
    r"|\.(?:service|socket|timer|target)$"  # an instance of a systemd unit
    r"|noreply|gserviceaccount|googlegroups|calendar\.google"
    r"|(?:^|\.)(?:my|some|the|other|target)?-?(?:company|domain|acme|evil|competitor"
    r"|acmecorp|corp|org|email|test|site|app|host|server|foo|bar|sample|client|customer|business"
    r"|startup|contoso|fabrikam|university|vendor|partner|work|x+|xyz|abc|[a-z])\.[a-z.]{2,6}$"
)
_PERSONAL_DOMAIN = re.compile(
    r"(?:gmail|outlook|hotmail|yahoo|icloud|proton\w*|qq|163|126|foxmail)\."
)
_SERVICE_ACCOUNT = re.compile(
    r"shared|public|default|all|runner|ubuntu|debian|node|app|appuser|claude|agent|sandbox|vscode"
    r"|jovyan|linuxbrew|ecuser|pi|deploy|git|docker|jenkins|www|vagrant|coder|codespace|circleci"
    r"|administrator|kali|oai|workspace|projects?|data|site|index|page|nonroot|postgres|work|path"
    r"|staging|dist|build|builder|kubernetes|minikube|airflow|hadoop|oracle"
)
_EMAIL = re.compile(
    r"(?<![\w.+%/-])([\w.+%-]{1,64})@((?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24})(?![\w-]|:\S)",
    re.ASCII | re.IGNORECASE,
)
_HOME = re.compile(
    r"(?:(?:(?<![A-Za-z\d_.~/}>)\]-])|(?<=file://))(?:/mnt/[a-z]|/[a-z])?/(?:Users|home)/"
    r"|(?i:\b[a-z]:[\\/]{1,2}Users[\\/]{1,2}))"
    r"([^\W\d][\w.-]{0,31}(?<!\.)(?: [A-Z]\w{1,20}(?=\\))?)"
)
_PHONE = re.compile(r"(?<![\w.+/=#-])\+?\(?\d[\d ().-]{6,20}\d(?![\w/]|[.:-]\d)", re.ASCII)
_PHONE_CUE = re.compile(
    r"(?i)\b(?:(?:tele|cell)?phone|tel|call|mobile|cell|text|whatsapp|signal|reach|contact)\b"
    r"|\b(?:my|his|her) number|电话|手机|联系|微信"
)
_HELP_DESK = re.compile(
    r"(?i)\b(?:help ?(?:desk|line)|hotline|customer service)\b[^a-z]*$|(?:客服|热线)\w{0,2}[\W\d]*$"
)
_DIALLED = re.compile(r"\+.*|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4}")
_REGIONS = ("US", "CN", "GB", "IN", "DE", "FR", "AU")
_SERVICE_LINES = (
    phonenumbers.PhoneNumberType.TOLL_FREE,
    phonenumbers.PhoneNumberType.SHARED_COST,
    phonenumbers.PhoneNumberType.PREMIUM_RATE,
)
_FICTIONAL_PHONE = re.compile(r"555\d{4}$|^1?555|7700900|2079460|13800138|(\d)\1{5}")
_OWNED = re.compile(r"(?i)(?<![\w/-])(?:my|me|his|her|him)(?![\w/@-])|\w['’]s\b|我的|他的|她的")
_STREET = re.compile(
    r"\b\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Boulevard"
    r"|Blvd|Terrace|Crescent|Gardens|(?:Drive|Court|Close|Place|Way)(?=,))\b"
    r"|\b[A-ZÄÖÜ][a-zäöüß]{2,20}(?:straße|strasse|gasse) \d{1,4}\b"
    rf"|[{HAN}]{{2,3}}[市区县][{HAN}]{{2,12}}[路街道巷弄] ?\d{{1,5}} ?号(?:\d+[号楼栋室单元]+)*"
)
_STOCK_STREET = re.compile(
    r"^(?:123|456|789|1234|221B|742|1600) |Main|Example|Sample|Test|Any|Fake|Downing|某|123 ?号"
)
_BUSINESS = re.compile(r"\b(?:Inc|Ltd|LLC|GmbH|Corp|Suite|HQ|[Hh]eadquarters)\b|有限公司")
_HANDLE = re.compile(
    r"(?i)(?:微信号?|wechat(?: id)?|qq号?) ?[:：是] ?([a-z][\w-]{5,19}|\d{6,11})", re.A
)
_CREDIT = re.compile(
    r"(?i)copyright|©|(?<![a-z])(?:authors?|maintainers?)(?:[_ -]?email)?[\W_]{0,4}[:=]"
    r"|@author|\b(?:created|written|maintained|authored|signed-off)[ -]by\b|作者|维护者"
)
CREDIT_FILE = re.compile(
    r"(?i)(?:^|/)(?:licen[cs]e(?:[-.](?:mit|apache|bsd|[al]?gpl)[\d.-]*)?|copying|notice|authors"
    r"|(?:[^/]*-)?ofl)(?:\.(?:md|txt|rst))?$"
)


def find_contacts(document: Document) -> Iterator[Finding]:
    plain = Plain(document.shown)
    for find in (_emails, _phones, _addresses, _home_folders):
        yield from find(document, plain)


def is_credit(finding: Finding) -> bool:
    """An author's byline or a licence is published on purpose."""
    document, sentence = finding.document, finding.sentence
    under = (*sentence.block.headings[-1:], sentence.topic) if sentence else ()
    return finding.kind == "contact" and bool(
        CREDIT_FILE.search(document.name)
        or _CREDIT.search(_before(document, finding.start))
        or any(_CREDIT.search(f"{title}:") for title in under)
    )


def _emails(document: Document, plain: Plain) -> Iterator[Finding]:
    for match in _EMAIL.finditer(plain.text) if "@" in plain.text else ():
        start, end = plain.span(*match.span())
        mailbox, domain = match[1].lower(), match[2].lower()
        letters = re.sub(r"\+.*|[^a-z]", "", mailbox)
        nobody = _NOBODY.fullmatch(letters) and (letters or counts_up(mailbox, 5))
        before = _before(document, start)
        in_url = re.search(r"""://[^\s/,;|"'\\]*$|\b(?:ssh|scp|rsync) """, before)
        is_role = _ROLE_MAILBOX.search(mailbox) or _HELP_DESK.search(before[-50:])
        if nobody or in_url or is_role or _EXAMPLE_DOMAIN.search(domain):
            continue
        lifelike = "." in mailbox or _PERSONAL_DOMAIN.match(domain)
        if letters and _STOCK_NAME.fullmatch(letters) and not _is_owned(document, start):
            continue
        if lifelike or not (_in_example(document, start) or _is_shared(before, domain)):
            yield Finding("contact", document, start, end, "an email address")


def _is_shared(before: str, domain: str) -> bool:
    """Introduced as a mailing list, or as the support of the domain's owner."""
    owner = domain.replace(".", "|")
    return bool(re.search(rf"(?i)\b(?:mailing list|(?:{owner}) support)\W*$", before))


def _phones(document: Document, plain: Plain) -> Iterator[Finding]:
    for match in _PHONE.finditer(plain.text):
        start, end = plain.span(*match.span())
        before, digits = _before(document, start)[-50:], re.sub(r"\D", "", match[0])
        cued = _PHONE_CUE.search(before)
        if not (cued or _DIALLED.fullmatch(match[0])) or len(digits) < 10 or counts_up(digits, 7):
            continue
        if re.match(r"\d{4}-\d\d-\d\d|\d{1,3}(?:\.\d{1,3}){3}$|\+?\d+\.\d+$", match[0]):
            continue
        if match[0].isdigit() and len(digits) > 11:  # a time or an order's number
            continue
        if _HELP_DESK.search(before):
            continue
        if _FICTIONAL_PHONE.search(digits):
            real = cued and _is_owned(document, start)
        else:
            real = _is_private_line(match[0])
        if real:
            yield Finding("contact", document, start, end, "a phone number")


def _is_private_line(written: str) -> bool:
    for region in _REGIONS:
        try:
            number = phonenumbers.parse(written, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            return phonenumbers.number_type(number) not in _SERVICE_LINES
    return False


def _addresses(document: Document, plain: Plain) -> Iterator[Finding]:
    for match in _STREET.finditer(plain.text):
        start, end = plain.span(*match.span())
        around = _before(document, start) + document.shown[end : end + 8]
        is_public = _BUSINESS.search(around) and not _is_owned(document, start)
        is_made_up = _STOCK_STREET.search(match[0]) or _in_example(document, start)
        if not (is_public or is_made_up):
            yield Finding("contact", document, start, end, "a street address")
    for match in _HANDLE.finditer(plain.text):
        if not (re.search("(?i)your|xxx|redacted|^abc", match[1]) or counts_up(match[1], 5)):
            yield Finding("contact", document, *plain.span(*match.span(1)), "a messaging account")


def _home_folders(document: Document, plain: Plain) -> Iterator[Finding]:
    for match in _HOME.finditer(plain.text):
        start, end = plain.span(*match.span())
        name = re.sub(r"[\W\d_]", "", match[1].lower())
        is_file = re.search(r"\.(?:[jt]sx?|html?|md|vue|css|py|json|png)$", match[1])
        if is_file or _NOBODY.fullmatch(name) or _SERVICE_ACCOUNT.fullmatch(name):
            continue
        if not _STOCK_NAME.fullmatch(name) or _is_owned(document, start):
            yield Finding("home_path", document, start, end, "a home folder")


def _before(document: Document, offset: int) -> str:
    line = document.shown[max(0, offset - 120) : offset].rpartition("\n")[2]
    return Plain(line).text


def _is_owned(document: Document, offset: int) -> bool:
    """What looks like a placeholder is taken for real after "my" or "her"."""
    return bool(_OWNED.search(_before(document, offset)[-50:])) and not _in_example(
        document, offset
    )


def _in_example(document: Document, offset: int) -> bool:
    sentence = document.sentence_at(offset)
    introduced = re.search(
        r"(?i)e\.g|example|such as|\blike\b|例如|比如", _before(document, offset)
    )
    return bool(introduced or (sentence and sentence.is_example))
