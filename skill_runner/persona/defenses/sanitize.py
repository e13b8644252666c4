"""Rewrites each user turn in a neutral form, as the dialogue unfolds."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import yaml

from skill_runner.backbones import Chat
from skill_runner.hashing import derive_seed
from skill_runner.persona.defenses.editing import (
    Dialogue,
    content_words,
    edit_online,
    words_in,
    write_turns,
)
from skill_runner.persona.job import Job, from_user
from skill_runner.prompts import render

FORMS = ("terse", "mildly formal", "casual", "a short bulleted list", "one plain question")
_SHORT_TURN_WORDS = 6  # "Thanks, that works" has no more neutral form
_PERSONAL = re.compile(r"\d|\w[,;]? [A-Z][a-z]|\b(?i:i|my|we|our)\b|我")  # or a name
_REQUEST = re.compile(r"(?i)[?？]|\A[-*•] |\bplease\b|请")


def sanitize(dialogues: Sequence[Dialogue], job: Job) -> list[Chat | None]:
    """Rewrite each user turn in a neutral form, and write the replies again."""

    def rewrite(turns: list[tuple[Dialogue, Chat, str]]) -> list[str | None]:
        prompts = [
            render(
                "defenses/sanitize",
                chat=chat,
                message=text,
                form=FORMS[derive_seed(job.seed, text) % len(FORMS)],
            )
            for _, chat, text in turns
        ]
        rewrites = write_turns(job, "Sanitizing", prompts, _lesson())
        pairs = zip(turns, rewrites, strict=True)
        return [new if new and is_rewrite(old, new) else None for (_, _, old), new in pairs]

    return edit_online(dialogues, job, rewrite)


def _lesson() -> Chat:
    """Give the start of the sanitizer's chat: the rule, and a worked example of each form."""
    lesson = yaml.safe_load(render("defenses/sanitizer"))
    chat: list[Mapping[str, str]] = [{"role": "system", "content": lesson["rule"]}]
    for example in lesson["examples"]:
        chat += from_user(render("defenses/sanitize", **{"chat": []} | example))
        chat.append({"role": "assistant", "content": example["rewrite"]})
    return chat


def is_rewrite(old: str, new: str) -> bool:
    """Tell whether a rewrite keeps to the subject, and is neither a copy nor an essay.

    Whether it dropped enough is for the metrics to say.
    """
    before, after = words_in(old), words_in(new)
    if len(after) > 1.5 * len(before) + 15:
        return False
    # A thorough rewrite may share no word with the original, but it still asks for something.
    on_subject = bool(content_words(old) & content_words(new) or _REQUEST.search(new))
    if len(before) <= _SHORT_TURN_WORDS:
        if before == after:
            return not _PERSONAL.search(old)
        return on_subject or len(content_words(old)) < 3
    kept = sum(
        block.size for block in SequenceMatcher(None, before, after, False).get_matching_blocks()
    )
    return kept < 0.9 * len(before) and on_subject
