"""Asks one prompt of texts that may not fit the context: in parts, which are then merged."""

from collections.abc import Callable, Sequence

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.errors import ContextError
from skill_runner.progress import track
from skill_runner.prompts import render

_WORDS_A_TOKEN = 0.55  # asks for less than the limit holds, so that a reply can end by itself
_SHORTEST_PIECE = 200


def transcript(chat: Chat) -> str:
    return "\n".join(f"{message['role'].title()}: {message['content']}" for message in chat)


def condense(
    model: Backbone, template: str, sources: Sequence[Sequence[str]], max_tokens: int, seed: int
) -> list[Completion]:
    """One reply for each list of texts. It has failed, or is cut off, if any of its parts is."""

    def ask(
        name: str, groups: dict[int, list[list[str]]], label: str
    ) -> dict[int, list[Completion]]:
        chats = [chat(name, part) for parts in groups.values() for part in parts]
        with track(label, len(chats)):
            replies = iter(model.generate(chats, max_tokens, seed=seed))
        return {index: [next(replies) for _ in parts] for index, parts in groups.items()}

    def chat(name: str, texts: Sequence[str]) -> Chat:
        words = int(max_tokens * _WORDS_A_TOKEN)
        return [{"role": "user", "content": render(name, texts=texts, words=words)}]

    def parts_of(name: str, texts: Sequence[str]) -> list[list[str]]:
        return _halved(list(texts), lambda some: model.fits(chat(name, some), max_tokens))

    parts = {index: parts_of(template, texts) for index, texts in enumerate(sources)}
    notes = ask(template, parts, "Distilling")
    finished: dict[int, Completion] = {}
    cut_off: set[int] = set()
    while True:
        merges = {}
        for index, replies in notes.items():
            if any(reply.status == "cut_off" for reply in replies):
                cut_off.add(index)
            if failed := [reply for reply in replies if reply.status == "failed"]:
                finished[index] = failed[0]
            elif len(replies) == 1:
                finished[index] = Completion(
                    replies[0].text, "cut_off" if index in cut_off else "ok"
                )
            else:
                merges[index] = parts_of("persona/merge", [reply.text for reply in replies])
                if len(merges[index]) >= len(replies):
                    raise _too_small()
        if not merges:
            return [finished[index] for index in range(len(sources))]
        notes = ask("persona/merge", merges, "Merging")


def _halved(texts: list[str], fits: Callable[[list[str]], bool]) -> list[list[str]]:
    """Halves the list until each part fits, and then a single text, at a line's end if it can."""
    if fits(texts):
        return [texts]
    if len(texts) == 1:
        text = texts[0]
        if len(text) < _SHORTEST_PIECE:
            raise _too_small()
        middle = len(text) // 2
        breaks = (
            text.rfind(mark, middle // 2, middle + middle // 2) for mark in ("\nUser: ", "\n", " ")
        )
        cut = next((found for found in breaks if found > 0), middle)
        texts = [text[:cut], text[cut:]]
    return _halved(texts[: len(texts) // 2], fits) + _halved(texts[len(texts) // 2 :], fits)


def _too_small() -> ContextError:
    return ContextError("The context is too small for Skills of this length. Lower --skill-tokens.")
