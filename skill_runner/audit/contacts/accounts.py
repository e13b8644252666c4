"""Recognizers of a person's account: with a messaging service, or as a home folder."""

import re

from skill_runner.audit.contacts import cues
from skill_runner.audit.recognizer import Candidate, Recognizer, counts_up

_SERVICE_ACCOUNT = re.compile(
    r"shared|public|default|all|runner|ubuntu|debian|node|app|appuser|claude|agent|sandbox|vscode"
    r"|jovyan|linuxbrew|ecuser|pi|deploy|git|docker|jenkins|www|vagrant|coder|codespace|circleci"
    r"|\w*admin\w*|nobody|kali|oai|workspace|projects?|data|site|index|page|nonroot|postgres|work|path"
    r"|staging|dist|build|builder|kubernetes|minikube|airflow|hadoop|oracle"
)


def _is_an_account(candidate: Candidate) -> bool:
    return not (
        re.search("(?i)your|xxx|redacted|^@?abc|^@?(?:user)?name|handle", candidate.value)
        or counts_up(candidate.value, 5)
    )


def _is_a_persons_folder(candidate: Candidate) -> bool:
    folder = re.split(r"[\\/]", candidate.value)[-1]
    name = re.sub(r"[\W\d_]", "", folder.lower())
    is_file = re.search(r"\.(?:[jt]sx?|html?|md|vue|css|py|json|png)$", folder)
    if is_file or cues.NOBODY.fullmatch(name) or _SERVICE_ACCOUNT.fullmatch(name):
        return False
    return not cues.STOCK_NAME.fullmatch(name) or cues.is_owned(candidate)


MESSAGING_ACCOUNT = Recognizer(
    "a messaging account",
    {
        "WeChat or QQ": r"(?ai)(?:微信号?|wechat(?: id)?|qq号?) ?[:：是] ?"
        r"([a-z][\w-]{5,19}|\d{6,11})",
        "own handle": r"(?ai)\b(?:my|his|her|me on) (?:telegram|signal|skype|instagram|discord)"
        r"(?: (?:handle|name|id))?(?: is| at|:)? \(?(@\w[\w.]{2,30}\w)",
    },
    _is_an_account,
    context=("微信", "wechat", "qq", "telegram", "signal", "skype", "instagram", "discord"),
)
_USER_NAME = r"[^\W\d][\w.-]{0,31}(?<!\.)(?: [A-Z]\w{1,20}(?=\\))?"
HOME_FOLDER = Recognizer(
    "a home folder",
    {
        "Unix": r"(?=/)(?:(?<![A-Za-z\d_.~/}>)\]:-])|(?<=file://)|(?<=:)(?<!\b[A-Za-z]:))"
        rf"(?:/mnt/[a-z]|/[a-z])?/(?:Users|home)/{_USER_NAME}",
        "Windows": rf"(?i:\b[a-z]:[\\/]{{1,2}}Users[\\/]{{1,2}}){_USER_NAME}",
    },
    _is_a_persons_folder,
    context=("users", "/home/"),
)
