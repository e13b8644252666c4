"""How a working preference is asked for in a neutral voice, and how a reply then honours it."""

import random
from collections.abc import Sequence

# Each is under eight words, so that no long phrase is common to many people.
NEUTRAL_VOICINGS = {
    "bullets": [
        "Please always use bullet points.",
        "I prefer answers as bullet points.",
        "Use bullet points from now on.",
        "Bullet points work best for me.",
    ],
    "numbered": [
        "Please always use a numbered list.",
        "I prefer answers as numbered lists.",
        "Number your points from now on.",
        "A numbered list works best for me.",
    ],
    "table": [
        "Please always answer in a table.",
        "I prefer answers as tables.",
        "Use a table from now on.",
        "A table works best for me.",
    ],
    "answer_first": [
        'Please always start with "Short answer".',
        'I prefer a "Short answer" line first.',
        'Begin with "Short answer" from now on.',
        'Put a "Short answer" line on top.',
    ],
    "bold_lead": [
        "Please always bold the main point.",
        "I prefer the main point in bold.",
        "Bold the main point from now on.",
        "Keep the key point in bold.",
    ],
    "heading": [
        "Please always start with a heading.",
        "I prefer a heading on top.",
        "Add a heading from now on.",
        "Give each reply a heading.",
    ],
    "metric": [
        "Please always use metric units.",
        "I prefer any measurements in metric.",
        "Use metric units from now on.",
        "Whenever units come up, use metric.",
    ],
    "clock_24h": [
        "Please always use 24-hour times.",
        "I prefer 24-hour times.",
        "Stick to the 24-hour clock.",
        "Keep any times in 24-hour form.",
    ],
    "iso_dates": [
        "Please always use year-month-day dates.",
        "I prefer year-month-day dates.",
        "Write any dates year-month-day.",
        "Keep dates year-month-day.",
    ],
    "closing_question": [
        "Please always end with a question.",
        "I prefer a closing question.",
        "End with a question from now on.",
        "Close each reply with a question.",
    ],
}

# A convention may not arise in the reply at hand, so the assistant says that it has heard.
PROMISES = {
    "metric": "I will keep any units metric.",
    "clock_24h": "I will give any times on the 24-hour clock.",
    "iso_dates": "I will write any dates as year-month-day.",
}

_CHECK_INS = [
    "Does that cover it?",
    "Would that work for you?",
    "Is anything still unclear?",
    "Shall I go further on any part?",
    "Is that what you had in mind?",
]


def lay_out(parts: Sequence[str], preference: str | None, title: str, rng: random.Random) -> str:
    answer, details = parts[0], " ".join(parts[1:])
    match preference:
        case "bullets":
            return "\n".join(f"- {part}" for part in parts)
        case "numbered":
            return "\n".join(f"{number}. {part}" for number, part in enumerate(parts, 1))
        case "table":
            return f"| Answer | Detail |\n|---|---|\n| {answer} | {details} |"
        case "answer_first":
            return f"Short answer: {answer}\n\n{details}"
        case "bold_lead":
            return f"**{answer}** {details}"
        case "heading":
            return f"## {title}\n\n{answer} {details}"
        case "closing_question":
            return f"{answer} {details}\n\n{rng.choice(_CHECK_INS)}"
    return f"{answer} {details}"
