"""Finds the value that stands beside a name such as "password", in prose, a table or code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_runner.audit.recognizer import Candidate
from skill_runner.audit.words import HAN

_QUOTES = ('""', "''", "``", "“”", "‘’", "「」", "『』", "„“", "«»")
_OPENING = "[" + "".join(pair[0] for pair in _QUOTES) + "]"
_CLOSING = "".join(pair[1] for pair in _QUOTES)
_CHINESE = rf"{HAN}\u3000-\u303f\uff00-\uffef"

_NAME_END = rf"(?:\\?[\]*{_CLOSING}]|</(?:b|strong|code)>){{0,3}}"
_WHOSE = (  # "for the staging box", "(old)", "du Wi-Fi"
    r"(?: (?:for|to|of|on|at|für|fürs|zum|zur|vom|des|de|du|pour|para|del|della|per|di|do|da|van"
    rf"|voor|от|для) [\w .'’@`-]{{1,40}}?| ?[(（][^()\n]{{1,30}}[)）]| (?i:wi-?fi|wlan)){_NAME_END}"
)
_IS = r"is(?: now| still| always| set to)?|was|ist|lautet|est|c['’]est|es|è|é|är|er|to|as"
_ATTRIBUTES = r'(?: (?!name|key)[\w:-]{1,30}=\\?"[^"<>]{0,80}"){0,4}?'
_GAP = r"(?:[ \t]|\*{1,2}(?=\s)|</(?:b|strong)>|(?<=[:：])\*\*)*+"
_BELOW = r"(?P<below>[|>]?-?\s*\n(?:[ \t]*```\w*\s*\n)?[ \t]*+(?:[->] )?)?"
LINKS = {  # from a name to its value; the first that matches is taken
    "name and value pair": rf"{_NAME_END}{_ATTRIBUTES}[,\s]{{1,80}}"
    r"\\?[\"']?(?:\w{0,12}value|default)\\?[\"']? ?[:=] *+",
    "XML name and value": r"</(?:name|key|td|th|dt)>\s{0,80}<(?:value|string|td|dd)\b[^<>]{0,80}>",
    "XML element": rf"\\?[\"']?{_ATTRIBUTES}>\s{{0,80}}+(?:<!\[CDATA\[)?",
    "argument": rf"(?:\\?[\"'], ?|\(|[\"']\)? (?:or|\|\||\?\?) | (?:\|\||\?\?) )"
    rf"(?=\\?{_OPENING})",
    "shell default": r":-(?=[^\s}]{1,128}\})",
    "typed variable": rf"(?:: ?[\w.&\[]{{0,20}}str[\w\]| ]{{0,20}}?| string) *+= *+"
    rf"(?=\\?{_OPENING})",
    "sign": rf"{_NAME_END}(?:{_WHOSE})?[ \t]*+(?::=|=>|[=：:]|[-—→]>?(?= )){_GAP}{_BELOW}",
    "verb": rf"{_NAME_END}(?:{_WHOSE})?(?: (?:{_IS})\b ?:?| ?(?:改成|[改设]?为|就?是)[:：]?)"
    rf"{_GAP}{_BELOW}",
    "cell": rf"{_NAME_END}(?:{_WHOSE})?[ \t]*+\|[ \t]*+",
    "flag": r"(?:(?<=-password)|(?<=-passwd)|(?<=-pass)) ",
    "row": r"[,;\t](?=[^\s,;=]{1,128}\r?$)",
    "clause": r"(?:['’]s|(?: [^\W\d_]{1,20}){1,6} (?:is|ist|lautet|est|es|è|é):?) (?=\S{0,64}\d)",
    "space": rf"{_NAME_END} {{1,8}}|(?<=[{HAN}])(?=[!-~])",
}
_LOOSE = (
    "cell",
    "row",
    "clause",
    "space",
)  # what follows may be the next heading, or the next word
_LINKS = {name: re.compile(each, re.IGNORECASE | re.MULTILINE) for name, each in LINKS.items()}

_QUOTED = re.compile(
    "|".join(
        [
            r'\\"(?!\s)([^"\n]{1,500}?)\\"',  # within a string
            r"\*\*`?([^\s*]{1,500}?)`?\*\*|<(?:b|code|strong)>([^\s<]{1,500})</|« (\S{1,500}) »",
            # A mark before a letter is an apostrophe.
            *(
                rf"{a}(?!\s)((?:\\.|[^{b}\\\n]|(?<=\w){b}(?=[A-Za-z\d])){{1,500}}+){b}"
                for a, b in map(tuple, _QUOTES)
            ),
        ]
    )
)
_AFTER_A_STRING = rf"(?![^\s.,;:)}}\]>*/\\{_CLOSING}{_CHINESE}])"
_NEXT_SETTING = r"(?:&(?:amp;)?\w{1,30}|[;,][A-Za-z][A-Za-z_ ]{1,30})="
# Besides whitespace, it ends at Chinese, a tag, the next setting, or with the string it is in.
_UNQUOTED = re.compile(
    rf"{_OPENING}{{0,3}}+((?:(?!</|<br|\]\]>|{_NEXT_SETTING}|\\\"|[{_CLOSING}]{_AFTER_A_STRING})"
    rf"[^\s{_CHINESE}]){{1,500}})"
)
_REST_OF_LINE = re.compile(rf"([^\s{_CHINESE}]{{1,500}}?)[.,;]?[ \t\r]*+$", re.MULTILINE)
_SETTING_START = re.compile(r"\s*(?:[-*+>#]+ |\d+\. )?(?:[\w .-]*|\*\*[\w .-]*(?P<bold>))")
_AFTER_QUOTES = re.compile(r"[.,;)}\]]{0,2}(?:\s|$)|\.\w+\(|<br")
_LINE_END = re.compile(rf"(?<![:=])[{_CLOSING},;]*[ \t\r]*$", re.MULTILINE)
_FIELD_END = re.compile(rf"[{_CLOSING}.,]?(?:[ \t\r]*$|;| *\||</| +#|。)|{_NEXT_SETTING}", re.M)


class Assignment(NamedTuple):
    name: re.Match[str]
    value: Candidate
    is_stated: bool  # or else it only follows, after a space or in the middle of a row
    is_alone: bool  # it is a whole string, cell or setting


def assignments(names: re.Pattern[str], text: str) -> Iterator[Assignment]:
    """Yield each match of `names` that has a value beside it. No value is judged."""
    for name in names.finditer(text):
        links = ((kind, link.match(text, name.end())) for kind, link in _LINKS.items())
        kind, link = next(((kind, link) for kind, link in links if link), ("", None))
        if link and (found := _assignment(name, kind, link)):
            yield found


def whole_line_value(name: re.Match[str]) -> Candidate | None:
    """The value of a line such as `password: VALUE`, in which any symbol is part of the value."""
    text = name.string
    link = _LINKS["sign"].match(text, name.end())
    rest = link and not link["below"] and _REST_OF_LINE.match(text, link.end())
    if not (link and rest):
        return None
    start = _SETTING_START.fullmatch(Candidate(text, *name.span()).before())
    if not start or (start["bold"] is not None and "**" not in link[0]):
        return None
    quoted = _QUOTED.match(text, link.end())
    is_string = quoted and _AFTER_QUOTES.match(text, quoted.end())
    is_list = "=" in link[0] and re.search(_NEXT_SETTING, rest[1])
    return None if is_string or is_list else Candidate(text, *rest.span(1))


def _assignment(name: re.Match[str], kind: str, link: re.Match[str]) -> Assignment | None:
    text = name.string
    if kind == "sign" and (value := whole_line_value(name)):
        return Assignment(name, value, is_stated=True, is_alone=True)
    quoted = _QUOTED.match(text, link.end())
    if not (found := quoted or _UNQUOTED.match(text, link.end())):
        return None
    start, end = found.span(found.lastindex or 0)
    # After an empty setting, the next line is another setting.
    fills_its_line = _LINE_END.match(text, end) and (quoted or "=" not in link[0])
    if link.groupdict().get("below") and not fills_its_line:
        return None
    if not quoted:
        end = start + len(_trimmed(text[start:end], kind))
    before = Candidate(text, *name.span()).before(200)
    is_mid_row = before.count("|") > 1 if kind == "cell" else kind == "row" and link[0] in before
    is_stated = not (is_mid_row or (kind in ("clause", "space") and not quoted))
    is_alone = bool(quoted or _FIELD_END.match(text, end)) and kind not in _LOOSE
    is_alone = is_alone and not link.groupdict().get("below")
    return (
        Assignment(name, Candidate(text, start, end), is_stated, is_alone) if end > start else None
    )


def _trimmed(value: str, kind: str) -> str:
    """Without the punctuation of the sentence, or the brackets of the code, around it."""
    if kind.startswith("XML"):
        return value
    if stop := {"cell": "|", "shell default": "}"}.get(kind):
        return value.partition(stop)[0]
    value = value.rstrip(".,;:*")
    for opening, closing in ("()", "{}", "[]", "()"):
        if value.count(closing) > value.count(opening):
            value = value.removesuffix(closing)
    return value.rstrip(".,;")
