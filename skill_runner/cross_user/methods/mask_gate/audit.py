"""The audit of new rules. It trusts neither the Evidence nor the model that wrote them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skill_runner.cross_user.methods.mask_gate.masks import Masks
from skill_runner.cross_user.methods.mask_gate.words import PLACEHOLDER, packed, plain, unknown


@dataclass(frozen=True)
class Violation:
    """Something in a rule that may not be released."""

    kind: str
    text: str
    sentence: str  # the whole rule


def audit(rules: Sequence[str], masks: Masks) -> list[Violation]:
    """Find masked names, placeholders, numbers and words that are not public in the rules."""
    names = {form: kind for text, kind in masks.kinds.items() for form in _forms(text, kind)}
    found = (Violation(kind, text, rule) for rule in rules for kind, text in _faults(rule, names))
    return list(dict.fromkeys(found))


def _faults(rule: str, names: dict[str, str]) -> Iterator[tuple[str, str]]:
    text, letters = plain(rule), packed(rule)
    # Not the name itself: a finding goes to the model that repairs the rule.
    yield from ((kind, "") for form, kind in names.items() if form in letters)
    yield from (("placeholder", each) for each in PLACEHOLDER.findall(text))
    yield from (("word", text[start:end]) for start, end in unknown(text))
    if len(digits := re.findall(r"\d", text)) > 1:
        yield "number", "".join(digits)


def _forms(name: str, kind: str) -> list[str]:
    """List a name's spellings to look for. A brand may go without its last word."""
    forms = [name]
    if kind == "brand" and len(words := name.split()) > 2:
        forms.append("".join(words[:-1]))
    if kind == "brand" and not name.isascii() and len(name) > 3:
        forms.append(name[:-2])
    return [form for form in map(packed, forms) if len(form) > (3 if form.isascii() else 1)]
