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
from skill_runner.persona.job import Job, from_user, transcript, words_in
from skill_runner.persona.parts import condense
from skill_runner.prompts import render

_EXPOSURE_TOKENS, _DECOY_TOKENS, _TURN_TOKENS = 160, 96, 128


def obfuscate(dialogues: Sequence[Dialogue], job: Job) -> list[Chat | None]:
    histories = {dialogue.user: dialogue.history for dialogue in dialogues}
    task = render("defenses/exposure", words=words_in(_EXPOSURE_TOKENS))
    tasks = [(history, task) for history in histories.values()]
    exposed = dict(zip(histories, condense(job, "Inferring", tasks, _EXPOSURE_TOKENS), strict=True))
    known = {
        user: content_words(" ".join([each.text, *map(transcript, histories[user])]))
        for user, each in exposed.items()
        if each.text
    }
    decoys = _invent({user: exposed[user].text for user in known}, known, job)
    # A small model retells the person that it was to differ from, so it tries again without them.
    decoys |= _invent({user: "" for user in known if user not in decoys}, known, job)
    ready = {index: each for index, each in enumerate(dialogues) if each.user in decoys}
    prompts = [
        render("defenses/obfuscate", transcript=transcript(each.chat), decoy=decoys[each.user])
        for each in ready.values()
    ]
    turns: list[str | None] = [None] * len(dialogues)
    for index, turn in zip(
        ready, write_turns(job, "Obfuscating", prompts, _TURN_TOKENS), strict=True
    ):
        user = ready[index].user
        if turn and _states_decoy(turn, content_words(decoys[user]) - known[user]):
            turns[index] = turn
    return append_exchange(dialogues, job, turns)


def _invent(exposed: Mapping[str, str], known: Mapping[str, set[str]], job: Job) -> dict[str, str]:
    """Each user's decoy, if most of it is new. One made of their own facts would spread them."""
    chats = []
    for user, facts in exposed.items():
        draw = random.Random(derive_seed(job.secret, job.seed, user))
        hints = {"age": draw.randint(19, 80), "initial": draw.choice(ascii_uppercase)}
        chats.append(from_user(render("defenses/decoy", exposed=facts, **hints)))
    written = map(whole_sentences, job.generate("Inventing decoys", chats, _DECOY_TOKENS))
    return {
        user: decoy
        for user, decoy in zip(exposed, written, strict=True)
        if decoy and len(content_words(decoy) & known[user]) < len(content_words(decoy)) / 3
    }


def _states_decoy(turn: str, invented_words: set[str]) -> bool:
    in_first_person = re.search(r"(?i)\b(?:i|my)\b", turn)
    return bool(in_first_person) and len(content_words(turn) & invented_words) >= 2
