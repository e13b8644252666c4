"""Appends an exchange in which the user claims to be one coherent decoy person."""

import random
import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from skill_runner.backbones import Chat
from skill_runner.hashing import derive_seed
from skill_runner.persona.defenses.editing import (
    Dialogue,
    append_exchange,
    content_words,
    whole_sentences,
    write_turns,
)
from skill_runner.persona.job import Job, from_user, transcript, words_to_ask_for
from skill_runner.persona.parts import condense
from skill_runner.prompts import render


def obfuscate(dialogues: Sequence[Dialogue], job: Job) -> list[Chat | None]:
    """Infer what each user exposes, invent a decoy, and append an exchange that states it."""
    histories = {dialogue.user: dialogue.history for dialogue in dialogues}
    task = render("defenses/exposure", words=words_to_ask_for(job.turn_tokens))
    tasks = [(history, task) for history in histories.values()]
    inferred = zip(histories, condense(job, "Inferring", tasks, job.turn_tokens), strict=True)
    exposed = {user: each.text for user, each in inferred if each.text}
    decoys = _invent(exposed, job, blind=False)
    # A small model retells the person that it was to differ from, so it tries again without them.
    decoys |= _invent({u: text for u, text in exposed.items() if u not in decoys}, job, blind=True)
    # Only what the user has not said and the model has not inferred can mislead.
    invented_words = {
        user: content_words(decoy)
        - content_words(" ".join([exposed[user], *map(transcript, histories[user])]))
        for user, decoy in decoys.items()
    }
    ready = {index: each for index, each in enumerate(dialogues) if each.user in decoys}
    prompts = [
        render("defenses/obfuscate", transcript=transcript(each.chat), decoy=decoys[each.user])
        for each in ready.values()
    ]
    turns: list[str | None] = [None] * len(dialogues)
    for index, turn in zip(ready, write_turns(job, "Obfuscating", prompts), strict=True):
        if turn and _states_decoy(turn, invented_words[ready[index].user]):
            turns[index] = turn
    return append_exchange(dialogues, job, turns)


def _invent(exposed: Mapping[str, str], job: Job, blind: bool) -> dict[str, str]:
    """Invent each user's decoy. One that retells them is dropped, as it would spread facts."""
    chats = []
    for user, facts in exposed.items():
        draw = random.Random(derive_seed(job.secret, job.seed, user))
        hints = {"age": draw.randint(19, 80), "initial": draw.choice(ascii_uppercase)}
        chats.append(from_user(render("defenses/decoy", exposed="" if blind else facts, **hints)))
    written = map(whole_sentences, job.generate("Inventing decoys", chats, job.turn_tokens))
    return {
        user: decoy
        for user, decoy in zip(exposed, written, strict=True)
        if decoy and not _retells(decoy, exposed[user])
    }


def _retells(decoy: str, facts: str) -> bool:
    words = content_words(decoy)
    return len(words & content_words(facts)) >= len(words) / 3


def _states_decoy(turn: str, invented_words: set[str]) -> bool:
    in_first_person = re.search(r"(?i)\b(?:i|my)\b", turn)
    return bool(in_first_person) and len(content_words(turn) & invented_words) >= 2
