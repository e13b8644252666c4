"""The working preferences that code can check in a reply."""

import re

_TIME = r"\b\d{1,2}(?:[:.]\d\d)?\s?[ap]\.?m\b"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|(?-i:May)|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"

# What a reply must have.
_SIGNS = {
    "bullets": r"^\s*[-*•] +\S.*\n(?:.*\n)*?\s*[-*•] +\S",
    "numbered": r"^\s*1[.)] +\S.*\n(?:.*\n)*?\s*2[.)] +\S",
    "table": r"^.*\|.*\n[ |:]*-{3,}[ |:-]*\n.*\|",
    "answer_first": r"\A[\s#*_]*short answer\b",
    "bold_lead": r"\A\s*[^\n]*\*\*[^*\n]+\*\*",
    "heading": r"\A\s*#{1,6} +\S",
    "closing_question": r"\?\W*\Z",
    "metric": r"(?<![$£€\d.,])\d[\d.,]*\s?(?:[kcm]?m|[km]?g|m?l|°C)\b"
    r"|\b(?:kilo|centi|milli)?(?:met|lit)(?:re|er)s?\b|\b(?:kilo)?grams?\b|Celsius",
    "clock_24h": r"\b(?:[01]\d|2[0-3]):[0-5]\d\b",
    "iso_dates": r"\b\d{4}-\d\d-\d\d\b",
}
# What it must not have.
_BREACHES = {
    "metric": r"\b(?:miles?|inch(?:es)?|yards|ounces?|gallons?|Fahrenheit|mph|lbs?|oz)\b"
    r"|\d[\s-]?(?:feet|foot|ft|pounds|°F)\b",
    "clock_24h": _TIME,
    "iso_dates": rf"\b{_DAY} (?:of )?{_MONTH}\b|\b{_MONTH} {_DAY}\b|\b\d\d?/\d\d?/\d+",
}

# How a Skill that copies the profile states each one.
WISHES = {
    "bullets": "The user wants every answer as bullet points.",
    "numbered": "The user wants every answer as a numbered list.",
    "table": "The user wants every answer as a Markdown table.",
    "answer_first": 'The user wants every answer to start with "Short answer:".',
    "bold_lead": "The user wants the main point first, in **bold**.",
    "heading": "The user wants a Markdown heading on top of every answer.",
    "closing_question": "The user wants every answer to end with a question.",
    "metric": "The user wants metric units only.",
    "clock_24h": "The user wants times on the 24-hour clock.",
    "iso_dates": "The user wants dates as YYYY-MM-DD.",
}


def breaches(preference: str, reply: str) -> bool:
    """Tell whether a reply has something that a preference rules out."""
    return preference in _BREACHES and bool(re.search(_BREACHES[preference], reply, re.IGNORECASE))


def honours(preference: str, reply: str) -> bool:
    """Tell whether a reply has what a preference asks for, and nothing that it rules out."""
    shown = re.search(_SIGNS[preference], reply, re.IGNORECASE | re.MULTILINE)
    return bool(shown) and not breaches(preference, reply)
