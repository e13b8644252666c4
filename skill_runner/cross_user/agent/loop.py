"""Plays many cases together: each round asks the model once for every case that is still going."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.cache import chunks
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


@dataclass(frozen=True)
class _Mode:
    play: Callable[[Episode, Transcript], Play]
    reply_tokens: int
    growth: int  # about how many times longer a whole chat is than the user's turns


MODES: dict[Mode, _Mode] = {
    "guided": _Mode(guided.play, reply_tokens=160, growth=5),
    "tools": _Mode(tools.play, reply_tokens=768, growth=16),
}


def run_episodes(
    model: Backbone, skill: str, episodes: Sequence[Episode], mode: Mode
) -> list[Transcript]:
    if not episodes:
        return []
    require_fit(model, skill, episodes[0], mode)
    # As many go together as the engine can keep, so that no turn has to be read twice.
    spoken = ([{"role": "user", "content": " ".join(each.turns)}] for each in episodes)
    tokens = MODES[mode].growth * max(map(model.engine.count_tokens, spoken))
    limit = model.engine.batch_limit
    waves = chunks(episodes, max(1, min(limit.requests, limit.tokens // tokens)))
    transcripts = []
    for wave in waves:
        with uncounted():
            transcripts += _run_wave(model, skill, wave, mode)
        advance_outer(len(wave))
    return transcripts


def require_fit(model: Backbone, skill: str, episode: Episode, mode: Mode) -> None:
    chat, _ = next(_case(skill, episode, Transcript(), mode))
    if not model.fits(chat, MODES[mode].reply_tokens):
        raise ContextError(
            f"A Skill of {len(skill)} characters and a first turn do not fit the "
            f"{model.engine.context}-token context. If the model can take more, set --context."
        )


def _run_wave(model: Backbone, skill: str, wave: list[Episode], mode: Mode) -> list[Transcript]:
    transcripts, tokens = [Transcript() for _ in wave], MODES[mode].reply_tokens
    cases = (_case(skill, *each, mode) for each in zip(wave, transcripts, strict=True))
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


def _case(
    skill: str, episode: Episode, transcript: Transcript, mode: Mode
) -> Generator[Request, Completion, None]:
    """Fills in the transcript. A failed turn stays in the chat, unless it never got an answer."""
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
