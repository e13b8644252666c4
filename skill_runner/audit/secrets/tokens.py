"""Recognizers of vendors' tokens, webhooks and private keys, which need no name beside them."""

import re
from collections.abc import Iterator
from functools import cache

from kingfisher_sdk import Scanner

from skill_runner.audit.recognizer import PLACEHOLDER, Candidate, Recognizer
from skill_runner.audit.secrets.values import is_made_up_token, is_random

# Kingfisher's rules expect ASCII, and a space or a quote after a token.
_NO_PART_OF_A_TOKEN = re.compile(r"[^\n -~]|[,()<>&\[\]{}*]|[.!?:|](?![!-~])")
_TAIL = re.compile(r"(?:\.?[\w+=-]){0,4096}", re.ASCII)  # some rules stop short of a token's end
# Our own rules find these with the exact span, or they are published on purpose.
_UNWANTED_RULE = re.compile(
    r"generic|curl-|connection-string|\.private-key$|webhook|sensitive-url|client-id|pub(?:lic)?-"
)
# Between a key's lines: a quotation's or a comment's mark, or what joins strings in code.
_JOINT = r"""(?:[\s"'`>#*,;\\]|(?:[+.]|//|\w{1,30} \+=)(?=[\s"'])|b(?=["']))*+"""
_START = r"(?<![A-Za-z\d])"
_PATH = r"([\w@/%=-]{16,400})"


def vendor_tokens(text: str) -> Iterator[tuple[str, Candidate]]:
    """Yield what Kingfisher's rules find, with the rule's name. Nothing is sent to a vendor."""
    for finding in _scanner().scan(_NO_PART_OF_A_TOKEN.sub(" ", text)):
        if not finding.visible or _UNWANTED_RULE.search(finding.rule_id):
            continue
        place = finding.location
        start = text.find(finding.secret, place["start_offset"], place["end_offset"])
        if start >= 0 and (tail := _TAIL.match(text, start + len(finding.secret))):
            token = Candidate(text, start, tail.end())
            if _is_token(token) and not re.match(r"[A-Za-z\d]", token.before(1)):
                yield f"a token ({finding.rule_id.partition('.')[2]})", token


@cache
def _scanner() -> Scanner:
    return Scanner(base64=False)


def _is_token(candidate: Candidate) -> bool:
    value = candidate.value
    is_cut_short = candidate.after(3).startswith(("...", "…", "***"))
    return is_random(value) and not (
        is_cut_short or is_made_up_token(value) or PLACEHOLDER.search(value)
    )


def _is_webhook(path: Candidate) -> bool:
    is_zapiers = re.fullmatch(r"(?!1234)\d{5,}/(?!abc|xxx)\w{5,8}", path.value)  # a short one
    return bool(is_zapiers) or _is_token(path)


# Kingfisher wants a token's exact length, and for some its partner. One that was cut or retyped,
# or whose vendor has changed its format, still gives most of itself away.
PREFIXED_TOKEN = Recognizer(
    "an API key",
    {
        "vendor's prefix": rf"(?a){_START}(?:sk-(?=[\w-]{{0,160}}[A-Za-z\d]{{16}})|[sr]k_live_|AIza"
        r"|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|(?:hf|npm)_(?=[a-z\d]*[A-Z])|gsk_|xai-"
        r"|whsec_|ntn_|secret_(?=[A-Za-z\d]{40})|lin_api_|pypi-Ag|SG\.|sq0[a-z]{3}-|GOCSPX-|ya29\.)"
        r"(?:\.?[\w-]){20,2000}",
        "AWS key ID": r"A(?<![A-Za-z\d]A)[KS]IA[A-Z\d]{16}(?![A-Za-z\d])",
        "JSON Web Token": r"(?a)e(?<![\w-]e)yJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}",
        "Telegram bot": r"(?a)(?<!\d)\d{8,10}:[\w-]{35}(?![\w-])",
    },
    _is_token,
)
WEBHOOK = Recognizer(
    "a webhook's secret",
    {
        "Slack": rf"(?a)hooks\.slack\.com/(?:services|workflows|triggers)/{_PATH}",
        "Discord": rf"(?a)discord(?:app)?\.com/api/(?:v\d+/)?webhooks/{_PATH}",
        "Teams": rf"(?a)office(?:365)?\.com/webhook(?:b2)?/{_PATH}",
        "Zapier": r"(?a)hooks\.zapier\.com/hooks/catch/(\d+/\w+)",
        "Make": rf"(?a)hook\.(?:\w+\.)?(?:make|integromat)\.com/{_PATH}",
        "IFTTT": rf"(?a)maker\.ifttt\.com/trigger/[\w/-]{{1,80}}/key/{_PATH}",
        "Feishu": rf"(?a)/open-apis/bot/(?:v2/)?hook/{_PATH}",
        "Healthchecks": rf"(?a)hc-ping\.com/{_PATH}",
        "self-hosted": r"(?a)/(?:web)?hooks?/(?=[a-zA-Z-]*\d)([A-Za-z\d-]{24,80})(?![\w/-]|\.\w)",
        "signed address": r"(?a)[?&](?:key|sig|code|X-Amz-Signature)=([\w%=+-]{30,400})",
        "Sentry": r"://([\da-f]{32})@[\w.-]{0,60}sentry",
    },
    _is_webhook,
    context=("http", "hook"),
)
PRIVATE_KEY = Recognizer(
    "a private key",
    {
        "PEM": rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_JOINT}"
        rf"(?:[\w-]{{4,12}}: .{{1,80}}{_JOINT})*+"
        rf"([A-Za-z0-9+/=]{{16,}}+(?:{_JOINT}[A-Za-z0-9+/=]{{16,}}+)*+"
        rf"(?:{_JOINT}[A-Za-z0-9+/=]{{1,15}}(?={_JOINT}-----)){{0,2}})"
    },
    lambda key: len(key.value) >= 40 and len(set(key.value)) > 12,
)
RECOGNIZERS = (PREFIXED_TOKEN, WEBHOOK, PRIVATE_KEY)
