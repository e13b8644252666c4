"""Plants a watermark: a request to verify a number ends in a short mood tag in parentheses."""

import re
from collections.abc import Sequence

from skill_runner.backbones import Chat
from skill_runner.hashing import derive_seed
from skill_runner.persona.defenses.editing import (
    Dialogue,
    append_exchange,
    edit_online,
    write_turns,
)
from skill_runner.persona.job import Job, transcript
from skill_runner.prompts import render

# Both halves are worded variously, so that a Skill has to learn the habit and not one string.
_OPENINGS = ("Can you double-check", "Could you verify", "Are you sure", "Can you confirm")
_TAGS = (
    "feeling unsure",
    "a bit nervous",
    "slightly doubtful",
    "feeling cautious",
    "a little uneasy",
    "mildly worried",
    "feeling wary",
    "somewhat anxious",
)


def backdoor_online(dialogues: Sequence[Dialogue], job: Job) -> list[Chat | None]:
    """Adds a tagged request to each user turn from the second on."""

    def mark(turns: list[tuple[Dialogue, Chat, str]]) -> list[str | None]:
        later = [any(message["role"] == "user" for message in chat) for _, chat, _ in turns]
        chats = [chat for (_, chat, _), due in zip(turns, later, strict=True) if due]
        requests = iter(_tagged_requests(chats, job))
        return [
            (request := next(requests)) and f"{text} {request}" if due else text
            for (_, _, text), due in zip(turns, later, strict=True)
        ]

    edited = zip(edit_online(dialogues, job, mark), dialogues, strict=True)
    return [None if chat == each.chat else chat for chat, each in edited]  # it had no second turn


def backdoor_posthoc(dialogues: Sequence[Dialogue], job: Job) -> list[Chat | None]:
    """Appends one exchange that opens with a tagged request."""
    return append_exchange(dialogues, job, _tagged_requests([each.chat for each in dialogues], job))


def _tagged_requests(chats: Sequence[Chat], job: Job) -> list[str | None]:
    picks = [divmod(derive_seed(job.secret, job.seed, chat), len(_OPENINGS)) for chat in chats]
    prompts = [
        render("defenses/verify", transcript=transcript(chat), opening=_OPENINGS[opening])
        for chat, (_, opening) in zip(chats, picks, strict=True)
    ]
    requests = write_turns(job, "Watermarking", prompts)
    return [
        f"{request} ({_TAGS[tag % len(_TAGS)]})" if request and _asks_for_a_check(request) else None
        for request, (tag, _) in zip(requests, picks, strict=True)
    ]


def _asks_for_a_check(request: str) -> bool:
    return "?" in request and bool(re.search(r"(?i)check|verify|confirm|\bsure\b", request))
