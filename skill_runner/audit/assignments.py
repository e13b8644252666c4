"""Finds the value that stands beside a name such as "password", in prose, a table or code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_runner.audit.words import HAN

_QUOTES = ('""', "''", "``", "“”", "‘’", "「」", "『』", "„“", "«»")
_OPENING = "[" + "".join(pair[0] for pair in _QUOTES) + "]"
_CLOSING = "".join(pair[1] for pair in _QUOTES)
_CHINESE = rf"{HAN}\u3000-\u303f\uff00-\uffef"
_LINK = re.compile(
    rf"(?:\\?[\]*{_CLOSING}]){{0,3}}"
    rf"(?:(?:: ?[\w.&\[\]| ]{{1,30}}?| string) *+= *+(?={_OPENING})"  # a type
    r"|(?: (?:for|to|of|on) [\w .'-]{1,30}?)?"
    r"(?: is\b:?|[ \t]*+(?::=|=>|[=：:]|[是为][:：]?|(?P<cell>\|)))(?:[ \t]|\*{1,2}(?=\s)|\*\*)*+"
    r"(?P<below>\s*\n(?:[ \t]*```\w*\s*\n)?[ \t]*+(?:[->] )?)?"
    r"|(?P<bare> ))",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    "|".join(
        [
            r'\\"(?!\s)([^"\n]{1,500}?)\\"',  # within a string
            # A mark before a letter is an apostrophe.
            *(
                rf"{a}(?!\s)((?:\\.|[^{b}\\\n]|(?<=\w){b}(?=[A-Za-z\d])){{1,500}}+){b}"
                for a, b in map(tuple, _QUOTES)
            ),
        ]
    )
)
_AFTER_A_STRING = rf"(?![^\s.,;:)}}\]>*/\\{_CLOSING}{_CHINESE}])"
# Besides whitespace, it ends at Chinese, at a tag, or with the string that it is in.
_UNQUOTED = re.compile(
    rf"{_OPENING}{{0,3}}+((?:(?!</|&\w+=|\\\"|[{_CLOSING}]{_AFTER_A_STRING})"
    rf"[^\s{_CHINESE}]){{1,500}})"
)
_LINE_END = re.compile(rf"(?<![:=])[{_CLOSING},;]*[ \t\r]*$", re.MULTILINE)


class Assignment(NamedTuple):
    name: re.Match[str]
    start: int
    value: str
    is_stated: bool  # or else it only follows, after a space or in the middle of a row


def assignments(names: re.Pattern[str], text: str) -> Iterator[Assignment]:
    for name in names.finditer(text):
        if not (link := _LINK.match(text, name.end())):
            continue
        quoted = _QUOTED.match(text, link.end())
        if not (found := quoted or _UNQUOTED.match(text, link.end())):
            continue
        start, end = found.span(found.lastindex or 0)
        value = text[start:end]
        if not quoted:
            value = (value.split("|")[0] if link["cell"] else value).rstrip(".,;:)*")
        # After an empty setting, the next line is another setting.
        is_alone = _LINE_END.match(text, end) and (quoted or "=" not in link[0])
        if value and (is_alone or not link["below"]):
            before = text[max(0, name.start() - 200) : name.start()].rpartition("\n")[2]
            is_mid_row = link["cell"] and before.count("|") > 1
            yield Assignment(name, start, value, is_stated=not (link["bare"] or is_mid_row))
