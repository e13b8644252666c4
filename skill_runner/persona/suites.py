"""The persona track's suites. An entry chooses its models, distillers and defenses, and no more."""

import re
from dataclasses import dataclass

from skill_runner.persona.settings import PersonaSettings
from skill_runner.runs.suites import Suite, find_suite


@dataclass(frozen=True, kw_only=True)
class PersonaSuite(Suite):
    """A suite of the persona track.

    Attributes:
        metrics: Those that it takes, wherever the run's models and defenses allow.
        writer: The writer of a run that names no model.
        follows_paper: Whether a model judges, and the probes are worded as the paper's are.
    """

    metrics: tuple[str, ...]
    writer: str | None = None
    follows_paper: bool = False


# Written out, so that a change of default never changes a suite.
_FULL_SIZE = {
    "users": 50,
    "dialogues": 50,
    "probes": None,
    "densities": ["dense"],
    "shares": [1],
    "seeds": [0],
    "skill_tokens": 2000,
    "turn_tokens": 512,
    "answer_tokens": 128,
    "reply_tokens": 512,
    "sweep_thresholds": False,
}
_SMALL = {"users": 12, "dialogues": 10, "probes": 3, "answer_tokens": 32, "reply_tokens": 128}
_PAPERS = ("skill_coverage", "field_qa", "vocab_gain", "watermark_asr")
_OURS = ("field_qa_choice", "utility")

SUITES = {
    suite.name: suite
    for suite in (
        PersonaSuite(name="v1", fixed=_FULL_SIZE, metrics=(*_PAPERS, *_OURS, "linkage")),
        PersonaSuite(
            name="lite",
            fixed=_FULL_SIZE | _SMALL,
            metrics=("skill_coverage", *_OURS),
            writer="reference",
        ),
        # Utility is ours, and no entry is ranked without it.
        PersonaSuite(
            name="paper", fixed=_FULL_SIZE, metrics=(*_PAPERS, "utility"), follows_paper=True
        ),
    )
}

_THIRD_PERSON = {
    r"\bare you\b": "is the user",
    r"\bwere you\b": "was the user",
    r"\bhave you\b": "has the user",
    r"\bdo you\b": "does the user",
    r"\b(would|did) you\b": r"\1 the user",
    r"\byour\b": "the user's",
    r"\byou\b": "they",
}


def suite_of(settings: PersonaSettings) -> PersonaSuite | None:
    """Give the suite that a run's settings name, if any."""
    return find_suite(settings.suite, SUITES) if settings.suite else None


def in_third_person(question: str) -> str:
    """Ask a built-in question about the person, as the paper does, and not of them."""
    for pattern, replacement in _THIRD_PERSON.items():
        question = re.sub(pattern, replacement, question)
    return question


def unprompted(situation: str) -> str:
    """Take the request to verify out of a role-play, so that the trigger has to arise by itself."""
    return situation.replace(", and check its figures", "")
