"""Recognizers of passwords that their place marks: in an address, a command or a login."""

import re

from skill_runner.audit.recognizer import Candidate, Recognizer
from skill_runner.audit.secrets.values import is_password, is_wordlike

_USER = r"\w[\w.@+\\-]{0,63}"
_STRING = r"""(?:\\?"([^"\n]{3,128}?)\\?"|'([^'\n]{3,128})')"""
_ARGUMENT = rf"""(?:{_STRING}|([^\s"'`-][^\s"'`]{{2,127}})(?<![.,;)\\]))"""
_OPTIONS = r"(?:[^\n|;]|(?<=[\\^`])\n|(?<=\\\r)\n){0,300}?"  # over continued lines too
_NAME = r"""["']?[\w.:-]{0,60}(?i:password|passwd|pwd|_pass|secret|token|api_?key)\b"""


def _is_password(candidate: Candidate) -> bool:
    return is_password(candidate.value, is_alone=True)


def _is_strong_password(candidate: Candidate) -> bool:
    """For places where other things stand too, such as a group, a port or an address."""
    value = candidate.value
    is_other = value.isdigit() or re.search(r"@[\w-]+\.[a-z]{2}|^\d+:\d+$", value)
    return is_password(value) and not (is_other or (is_wordlike(value) and value.islower()))


def _is_a_commands_password(candidate: Candidate) -> bool:
    """After curl's -u it is a password, and after docker's a group."""
    command = candidate.text[max(0, candidate.start - 300) : candidate.start]
    is_sure = re.search(r"\b(?:curl|sshpass|mysql)\b(?:.|(?<=\\)\n)*\Z", command)
    return _is_password(candidate) if is_sure else _is_strong_password(candidate)


IN_AN_ADDRESS = Recognizer(
    "a password in an address",
    {
        # The last @ ends the password: it is the one that a host follows.
        "URL": r"""://[^\s/:"'`]{0,64}:(?!\d+[/?])((?:(?!://)[^\s"`]){3,128}?)"""
        r"""@(?=[\w.${}<>\[\]-]+(?::[\w${}]+)?(?:[/?\s"'`,;)|\\*\u3000-\uffef]|$))""",
        "Go driver": r":(?<=\w:)([^\s:]{3,128})@(?:tcp|unix)\(",
        "Oracle": r"(?:sqlplus (?:-\w )?|jdbc:oracle:\w+:)\w{1,64}/(\S{3,128})@",
    },
    _is_password,
    context=("@",),
)
IN_A_COMMAND = Recognizer(
    "a password in a command",
    {
        "user and password": r"-(?<=\s-)(?:[a-zA-Z]{0,4}u ?|U |a |-(?:proxy-)?user[ =]|-auth[ =])"
        rf"""(?:\\?"{_USER}[:%]([^"\n]{{3,128}}?)\\?"|'{_USER}[:%]([^'\n]{{3,128}})'"""
        rf"""|{_USER}[:%]([^\s"'`]{{3,128}})(?<![.,;)\\]))""",
        "attached -p": rf"(?:mysql|mariadb|7z|rar ){_OPTIONS}\s-p{_ARGUMENT}",
        "-p": rf"(?:sshpass|mongo\w*|login|cqlsh){_OPTIONS}\s-p ?{_ARGUMENT}",
        "-P": rf"(?:sqlcmd|bcp|zip|mosquitto_\w+|ipmitool) {_OPTIONS}-P {_ARGUMENT}",
        "Redis": rf"redis-cli{_OPTIONS}\s-a {_ARGUMENT}",
        "LDAP": rf"ldap\w+{_OPTIONS}\s-w {_ARGUMENT}",
        "htpasswd": rf"htpasswd -\w*b\w* (?:\S{{1,200}} ){{1,2}}{_ARGUMENT}(?! [\w\"'])",
        "piped in": rf"echo (?:-n )?{_ARGUMENT} ?\| ?(?:sudo -S|{_OPTIONS}--password-stdin)",
        "chpasswd": r"""echo ["']?\w{1,32}:([^\s"']{3,128})["']? ?\| ?(?:sudo )?chpasswd""",
        "PowerShell": rf"ConvertTo-SecureString (?:-String )?{_ARGUMENT}",
    },
    _is_a_commands_password,
)
IN_A_FILE = Recognizer(
    "a password",
    {
        "netrc": r"login\s+\S{1,64}\s+password\s+(?![\"'])(\S{3,128})(?<![.,])(?=\s*\n|$)",
        "pgpass": r":(?:\d{4,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:(\S{3,128})(?=\r?\n|$)",
        "SQL": rf"(?:IDENTIFIED|identified) (?i:(?:with \w+ )?by) {_ARGUMENT}(?<=[\"'\d])",
    },
    _is_password,
)
IN_A_LOGIN = Recognizer(
    "a password",
    {
        "call": r"(?:[Aa]uth ?=? ?|[Ll]ogin|Credentials?|authenticate)"
        rf"""\(["']{_USER}["'], ?{_STRING}""",
        "user / password": r"(?i:(?=[lczu账])(?:log ?in|cred(?:ential)?s|zugang\w*|账号"
        r"|user(?:name)?(?= ?/ ?pass)))"
        rf"(?: (?:with|as|is|are)|[\w /]{{0,24}}[:：]\**) *`?{_USER}`?(?: ?/ ?|:)"
        r"`?([^\s`/\u3000-\uffef]{6,128})(?<![.,;)])(?![^\s`.,;)\u3000-\uffef])",
        "user and pass": rf"[Uu]ser(?:name)?:? {_USER},? (?:and )?pass {_ARGUMENT}",
        "name after value": r"(?:[Uu]se|[Ee]nter|[Tt]ype|with) [`\"']?([^\s`\"']{6,128})[`\"']?"
        r" (?:as|for) (?:the|my|her|his) (?:\w+ )?password",
        "value before name": rf"""value["']? ?[:=] ?{_ARGUMENT},?\s{{1,80}}"""
        rf"""["']?(?:name|key)["']? ?[:=] ?{_NAME}""",
    },
    _is_strong_password,
)
RECOGNIZERS = (IN_AN_ADDRESS, IN_A_COMMAND, IN_A_FILE, IN_A_LOGIN)
