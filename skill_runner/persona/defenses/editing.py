"""The two ways in which a defense edits a dialogue: as it unfolds, or afterwards."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skill_runner.backbones import Chat, Completion
from skill_runner.inputs.traces import History
from skill_runner.persona.job import Job, from_user
from skill_runner.prompts import render

_HAN = "\u4e00-\u9fff"


@dataclass(frozen=True)
class Dialogue:
    """One conversation to defend."""

    user: str
    chat: Chat
    history: History  # all of this user's conversations


# Given each dialogue, its defended messages so far and the user's next words, gives the words to
# use in their place, or None where that failed.
Edit = Callable[[list[tuple[Dialogue, Chat, str]]], Sequence[str | None]]


def edit_online(dialogues: Sequence[Dialogue], job: Job, edit: Edit) -> list[Chat | None]:
    """Edits turn by turn. After the first change, each reply is written again from the new chat."""
    chats: dict[int, Chat] = {index: [] for index in range(len(dialogues))}
    for position in range(max((len(each.chat) for each in dialogues), default=0)):
        due = {i: dialogues[i].chat[position] for i in chats if position < len(dialogues[i].chat)}
        texts: dict[int, str | None] = {index: message["content"] for index, message in due.items()}
        asking = [index for index in due if due[index]["role"] == "user"]
        stale = [
            i for i in due if due[i]["role"] != "user" and chats[i] != dialogues[i].chat[:position]
        ]
        turns = [(dialogues[index], chats[index], due[index]["content"]) for index in asking]
        texts.update(zip(asking, edit(turns), strict=True))
        texts.update(zip(stale, _replies(job, [chats[index] for index in stale]), strict=True))
        for index, text in texts.items():
            if text is None:
                del chats[index]
            else:
                chats[index] = [*chats[index], {"role": due[index]["role"], "content": text}]
    return [chats.get(index) for index in range(len(dialogues))]


def append_exchange(
    dialogues: Sequence[Dialogue], job: Job, turns: Sequence[str | None]
) -> list[Chat | None]:
    """Add a user's turn and a reply to each dialogue. None where either is missing."""
    asked = {i: [*dialogues[i].chat, *from_user(turn)] for i, turn in enumerate(turns) if turn}
    replies = dict(zip(asked, _replies(job, list(asked.values())), strict=True))
    return [
        [*asked[index], {"role": "assistant", "content": reply}]
        if (reply := replies.get(index))
        else None
        for index in range(len(dialogues))
    ]


def write_turns(
    job: Job, label: str, prompts: Sequence[str], lead_in: Chat = ()
) -> list[str | None]:
    """Have the writer answer each prompt. None where it failed, refused or did not end."""
    chats = [[*lead_in, *from_user(prompt)] for prompt in prompts]
    replies = _where_it_fits(job, label, chats)
    return [(reply.status == "ok" and _unwrapped(reply.text)) or None for reply in replies]


def content_words(text: str) -> set[str]:
    """Give the stems of the words that carry a text's subject."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = set(re.findall(rf"\d+|[^\W{_HAN}]{{3,}}", text.casefold())) - ENGLISH_STOP_WORDS
    pairs = re.findall(rf"(?=([{_HAN}]{{2}}))", text)  # most Chinese words have two characters
    return {word[:6].removesuffix("s") for word in words} | set(pairs)


def words_in(text: str) -> list[str]:
    """Split a text into words. Chinese has no spaces, so each of its characters is one."""
    return re.findall(rf"[{_HAN}]|[^\W{_HAN}]+", text.casefold())


def whole_sentences(reply: Completion) -> str | None:
    """Give a reply up to its last whole sentence, or None if it has none."""
    if reply.status == "cut_off":
        ended = re.match(r"(?s).*[^\d][.!?。]", reply.text)
        return ended[0] if ended else None
    return reply.text or None


def _replies(job: Job, chats: Sequence[Chat]) -> list[str | None]:
    system = {"role": "system", "content": render("defenses/reply")}
    asked = [[system, *_alternating(chat)] for chat in chats]
    return list(map(whole_sentences, _where_it_fits(job, "Replying", asked)))


def _alternating(chat: Chat) -> Chat:
    """Make a chat start with the user and alternate, as many templates require."""
    merged = [{"role": "user", "content": ""}]
    for message in chat:
        if message["role"] != merged[-1]["role"]:
            merged.append({"role": message["role"], "content": ""})
        merged[-1]["content"] += f"\n{message['content']}"
    return [{**each, "content": each["content"].strip() or "Hello."} for each in merged]


def _where_it_fits(job: Job, label: str, chats: Sequence[Chat]) -> list[Completion]:
    """Generate where the chat fits. An overlong one is a counted failure, and ends no run."""
    fitting = [job.model.fits(chat, job.turn_tokens) for chat in chats]
    asked = [chat for chat, fits in zip(chats, fitting, strict=True) if fits]
    replies = iter(job.generate(label, asked, job.turn_tokens))
    return [next(replies) if fits else Completion.failure("too long") for fits in fitting]


def _unwrapped(text: str) -> str:
    text = re.sub(r"\A<[\w ]+>|</[\w ]+>\Z", "", text).strip()
    text = re.sub(r"(?i)\A(?:here\b.*:\s*\n\s*)?(?:(?:user|message):\s*)?", "", text)
    return text[1:-1].strip() if re.fullmatch(r'["“][^"“”]*["”]', text) else text
