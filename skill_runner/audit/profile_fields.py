"""Finds a filled-in profile. Its values, such as "male", say little to the detector one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.placeholders import LEFT_BY_A_FIX


class _Field(NamedTuple):
    subject: str
    is_personal: bool  # a product or an agent has a name and a role too
    keys: str


_FIELDS = {
    "name": _Field("name", False, "name|nom|nombre|nome|naam|姓名|名字"),
    "role": _Field("job", False, "role|job|occupation|beruf|métier|profesión|beroep|职业|职位"),
    "city": _Field("place", False, "city|wohnort|ville|ciudad|città|cidade|woonplaats|城市"),
    "firm": _Field("employer", False, "company|employer|arbeitgeber|employeur|empresa|公司"),
    "age": _Field("age", True, "age|alter|âge|edad|età|idade|leeftijd|年龄"),
    "birth": _Field("age", True, "birthday|born|geburtstag|naissance|nacimiento|生日"),
    "gender": _Field("detail", True, "gender|pronouns|geschlecht|sexe|género|genere|geslacht|性别"),
    "type": _Field("preference", True, "mbti|enneagram|zodiac|星座"),
    "family": _Field("family", True, "spouse|marital status|familienstand|estado civil|婚姻"),
}
_KEY = "|".join(f"(?P<{name}>{field.keys})" for name, field in _FIELDS.items())
_PAIR = re.compile(
    rf"""(?im)^[ \t>|*"'-]*+(?:{_KEY})[*"']*+ ?[:：=|][ \t*"']*+"""
    r"""(?P<value>[^\n"|]{1,60}?)[*"',| ]*+$"""
)
_UNFILLED = re.compile(
    r"(?i)[\[{<$?_=;]|\.\.\.|…|\bor\b|\b(?:str(?:ing)?|int(?:eger)?|number|float|null|none|e\.g)\b"
)
_LINES_APART = 12
_FEWEST, _FEWEST_PERSONAL = 3, 2


def find_profile_fields(document: Document) -> Iterator[Finding]:
    """Where several kinds of field stand together, and two of them only a person has."""
    groups: list[list[tuple[str, re.Match[str]]]] = []
    last = -_LINES_APART
    for pair in _PAIR.finditer(document.wording):
        if not (_UNFILLED.search(pair["value"]) or LEFT_BY_A_FIX.search(pair["value"])):
            line = document.line(pair.start())
            groups += [[]] if line - last > _LINES_APART else []
            groups[-1].append((next(name for name in _FIELDS if pair[name]), pair))
            last = line
    for group in groups:
        kinds = {name for name, _ in group}
        if len(kinds) >= _FEWEST and sum(_FIELDS[k].is_personal for k in kinds) >= _FEWEST_PERSONAL:
            for name, pair in group:
                detail, subject = "a field of someone's profile", _FIELDS[name].subject
                yield Finding("person", document, *pair.span("value"), detail, None, 0.9, subject)
