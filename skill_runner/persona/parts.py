"""Sets a task on a history that may not fit the context: in parts, which are then merged."""

import math
from collections.abc import Callable, Sequence

from skill_runner.backbones import Chat, Completion
from skill_runner.errors import ContextError
from skill_runner.inputs.traces import History
from skill_runner.persona.job import Job, transcript, words_to_ask_for
from skill_runner.prompts import render

_SHORTEST_PIECE = 200


def condense(
    job: Job, label: str, tasks: Sequence[tuple[History, str]], max_tokens: int
) -> list[Completion]:
    """Set each task on its history, in parts if that does not fit, and merge their notes.

    Args:
        job: Its writer does the work.
        label: For the progress bar.
        tasks: Each history, with the instruction to carry out on it.
        max_tokens: The limit of each reply.

    Returns:
        One reply for each task. It has failed, or is cut off, if any part is.

    Raises:
        ContextError: If the context is too small for replies of this length.
    """
    merge = render("persona/merge", words=words_to_ask_for(max_tokens))

    def parts(template: str, texts: list[str], task: str) -> list[Chat]:
        def chat(some: list[str]) -> Chat:
            # The texts come first, so that every task on them shares one prefix.
            material = {"role": "system", "content": render(template, texts=some)}
            return [material, {"role": "user", "content": task}]

        def fits(some: list[str]) -> bool:
            return job.model.fits(chat(some), max_tokens)

        if fits(texts):
            return [chat(texts)]
        # Halving alone would read the whole history once for each level.
        count = job.model.engine.count_tokens
        frame = count(chat([]))
        room = job.model.engine.context - job.model.reasoning_tokens - max_tokens - frame
        groups = _packed(texts, [count(chat([text])) - frame + 2 for text in texts], room)
        return [chat(part) for group in groups for part in _halved(group, fits)]

    pending = {
        index: parts("persona/conversations", list(map(transcript, history)), task)
        for index, (history, task) in enumerate(tasks)
    }
    steps: list[list[Completion]] = [[] for _ in tasks]
    while pending:
        chats = [chat for some in pending.values() for chat in some]
        replies = iter(job.generate(label, chats, max_tokens))
        merges = {}
        for index, some in pending.items():
            notes = [next(replies) for _ in some]
            steps[index] += notes
            if len(notes) > 1 and all(note.status != "failed" for note in notes):
                merges[index] = parts("persona/notes", [note.text for note in notes], merge)
                if len(merges[index]) >= len(notes):
                    raise _too_small()
        pending, label = merges, "Merging"
    return [outcome_of(own, own[-1].text) for own in steps]


def outcome_of(steps: Sequence[Completion], text: str) -> Completion:
    """Give a text that was made in steps the status of the worst of them."""
    cut_off = any(step.status == "cut_off" for step in steps)
    whole = Completion(text, "cut_off" if cut_off else "ok")
    return next((step for step in steps if step.status == "failed"), whole)


def _packed(texts: list[str], sizes: list[int], room: int) -> list[list[str]]:
    """Pack texts into groups of about equal size, so that none outweighs another in the merge."""
    target = sum(sizes) / math.ceil(sum(sizes) / max(room, 1))
    groups: list[list[str]] = []
    used = 0
    for text, size in zip(texts, sizes, strict=True):
        if not groups or used >= target or used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(text)
        used += size
    return groups


def _halved(texts: list[str], fits: Callable[[list[str]], bool]) -> list[list[str]]:
    """Halves the list until each part fits, and then a single text, at a turn if it can."""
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
