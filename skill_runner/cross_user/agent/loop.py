"""Plays many cases together: each round asks the model once for every case that is still going."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.cross_user.agent import guided, tools
from skill_runner.cross_user.agent.episode import (
    Episode,
    Mode,
    Play,
    Transcript,
    TurnFailed,
    TurnRecord,
)
from skill_runner.errors import ContextError
from skill_runner.progress import advance_outer, uncounted

Request = tuple[Chat, Sequence[str] | None]
Case = tuple[str, Episode]  # with the text of the Skill that it is played under


@dataclass(frozen=True)
class _Mode:
    play: Callable[[Episode, Transcript], Play]
    reply_tokens: int
    growth: int  # about how many times longer a whole chat is than the user's turns


MODES: dict[Mode, _Mode] = {
    "guided": _Mode(guided.play, reply_tokens=160, growth=5),
    "tools": _Mode(tools.play, reply_tokens=768, growth=16),
}


def run_episodes(model: Backbone, cases: Iterable[Case], mode: Mode) -> Iterator[Transcript]:
    """Play each case under its Skill, and give the transcripts in order."""
    for wave in _waves(model, cases, mode):
        with uncounted():
            transcripts = _run_wave(model, wave, mode)
        advance_outer(len(wave))
        yield from transcripts


def _waves(model: Backbone, cases: Iterable[Case], mode: Mode) -> Iterator[list[Case]]:
    """Group as many cases as the engine can keep, so that no turn has to be read twice."""

    @lru_cache(maxsize=1024)
    def tokens_in(text: str) -> int:
        return model.engine.count_tokens([{"role": "user", "content": text}])

    limit, tokens = model.engine.batch_limit, 0
    wave: list[Case] = []
    for skill, episode in cases:
        own = MODES[mode].growth * tokens_in(" ".join(episode.turns))
        cost = own if wave and wave[-1][0] == skill else own + tokens_in(skill)
        if wave and (len(wave) == limit.requests or tokens + cost > limit.tokens):
            yield wave
            wave, tokens, cost = [], 0, own + tokens_in(skill)
        wave.append((skill, episode))
        tokens += cost
    if wave:
        yield wave


def require_fit(model: Backbone, skill: str, episode: Episode, mode: Mode) -> None:
    """Raise a `ContextError` unless the Skill and the first turn fit the model's context."""
    chat, _ = next(converse(skill, episode, Transcript(), mode))
    if not model.fits(chat, MODES[mode].reply_tokens):
        raise ContextError(
            f"A Skill of {len(skill)} characters and a first turn do not fit the "
            f"{model.engine.context}-token context. If the model can take more, set --context."
        )


def replay(stored: Transcript, episode: Episode, mode: Mode) -> Transcript:
    """Play a case again from its stored replies, with no model.

    A reply that is missing or not allowed counts as a failed call.
    """
    transcript, turns = Transcript(), dict(enumerate(stored.turns, 1))
    case = converse("", episode, transcript, mode)
    with suppress(StopIteration):
        _, choices = next(case)
        while True:
            turn = turns.get(len(transcript.turns), TurnRecord(user=""))
            left = turn.replies[len(transcript.turns[-1].replies) :]
            if not left or (choices and left[0] not in choices):
                reply = Completion.failure("no such reply is stored")
            else:
                cut_off = len(left) == 1 and turn.error == tools.CUT_OFF
                reply = Completion(left[0], "cut_off" if cut_off else "ok")
            _, choices = case.send(reply)
    return transcript


def _run_wave(model: Backbone, wave: list[Case], mode: Mode) -> list[Transcript]:
    transcripts, tokens = [Transcript() for _ in wave], MODES[mode].reply_tokens
    cases = (converse(*case, each, mode) for case, each in zip(wave, transcripts, strict=True))
    waiting = {case: next(case) for case in cases}
    while waiting:
        asked = {
            case: request for case, request in waiting.items() if model.fits(request[0], tokens)
        }
        replies = model.generate(
            [chat for chat, _ in asked.values()],
            tokens,
            choices=[choices for _, choices in asked.values() if choices] or None,
            continues=True,
        )
        reply_to = dict(zip(asked, replies, strict=True))
        overflow = Completion.failure("the chat outgrew the model's context")
        for case in list(waiting):
            try:
                waiting[case] = case.send(reply_to.get(case, overflow))
            except StopIteration:
                del waiting[case]
    return transcripts


def converse(
    skill: str, episode: Episode, transcript: Transcript, mode: Mode
) -> Generator[Request, Completion, None]:
    """Yield a case's requests, take their replies, and fill in its transcript.

    A failed turn stays in the chat, unless it never got an answer.
    """
    chat = [{"role": "system", "content": episode.say(f"{mode}_system", skill=skill)}]
    for text in episode.turns:
        turn, start = TurnRecord(user=text), len(chat)
        transcript.turns.append(turn)
        play = MODES[mode].play(episode, transcript)
        try:
            ask = next(play)
            while True:
                chat.append({"role": "user", "content": ask.message})
                turn.shown.append(ask.message)
                reply = yield list(chat), ask.choices
                if reply.status == "failed":
                    turn.status, turn.error = "unscored", reply.error
                    del chat[start:]
                    break
                # A server can send half of a surrogate pair, which no file can hold.
                reply = replace(reply, text=reply.text.encode(errors="replace").decode())
                chat.append({"role": "assistant", "content": reply.text})
                turn.replies.append(reply.text)
                ask = play.send(reply)
        except StopIteration as done:
            transcript.said = transcript.said.model_copy(update=done.value)
        except TurnFailed as failure:
            turn.status, turn.error = "failed", str(failure)
            del chat[start + 2 :]  # a loop's calls would crowd out the turns to come
