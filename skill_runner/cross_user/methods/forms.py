"""The evolving model's replies: bounded JSON forms, so that a reply ends, and lists in prose."""

import re
from collections.abc import Mapping
from typing import Any

from skill_runner.cross_user.names import Language

Form = Mapping[str, Any]

_WHOLE_SENTENCES = re.compile(r".*(?:[。！？\n]|\w\w[.!?](?=\s|$))", re.DOTALL)
_LIST_MARK = re.compile(r"^(?:[-*•] |\d{1,2}(?:[.)] |[.、](?!\d)))+")


def text(chars: int, language: Language) -> Form:
    """Make the schema of a bounded string. Chinese gets a third of the characters."""
    return {"type": "string", "maxLength": chars // 3 if language == "zh" else chars}


def one_of(*options: str | float) -> Form:
    """Make the schema of a choice."""
    return {"enum": list(options)}


def several(item: Form, most: int, least: int = 0) -> Form:
    """Make the schema of a bounded list."""
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def fields(**properties: Form) -> Form:
    """Make the schema of an object that has exactly these fields."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def tokens(form: Form | int, language: Language) -> int:
    """Count the tokens that a form needs at most, or prose of so many characters of English."""
    if isinstance(form, int):
        return form // (2 if language == "zh" else 4)
    if "properties" in form:
        return sum(8 + tokens(each, language) for each in form["properties"].values())
    if "items" in form:
        return form["maxItems"] * (2 + tokens(form["items"], language))
    # A small vocabulary spends three tokens on a Chinese character.
    return int(form.get("maxLength", 0) * (3 if language == "zh" else 0.5)) + 8


def trimmed(value: Any, form: Form) -> tuple[Any, bool]:
    """Drops the broken last sentence of each text that hit its limit, and says if any did."""
    if isinstance(value, dict):
        named = {name: trimmed(each, form["properties"][name]) for name, each in value.items()}
        return {name: each for name, (each, _) in named.items()}, any(c for _, c in named.values())
    if isinstance(value, list):
        items = [trimmed(each, form["items"]) for each in value]
        return [each for each, _ in items], any(cut for _, cut in items)
    if "maxLength" not in form:
        return value, False
    cut = len(value) >= form["maxLength"]
    return tidied(value, cut), cut


def tidied(text: str, cut_off: bool) -> str:
    """Strip a reply, and drop its broken last sentence if it was cut off."""
    whole = _WHOLE_SENTENCES.match(text) if cut_off else None
    # A reply can hold half of a surrogate pair, which no file can.
    return (whole[0] if whole else text).strip().encode(errors="replace").decode()


def list_items(prose: str | None) -> list[str]:
    """List each line without its number or bullet. Headings and lead-ins are left out."""
    lines = (" ".join(line.replace("**", "").split()) for line in (prose or "").splitlines())
    items = (_LIST_MARK.sub("", line).strip() for line in lines if not line.startswith("#"))
    return list(dict.fromkeys(each for each in items if each and each[-1] not in ":："))
