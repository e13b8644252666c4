"""Tells a written text from a reply that only stands in its place: a refusal, or nothing."""

import re
import tomllib
from functools import cache
from pathlib import Path

from skill_runner.backbones.interface import Completion
from skill_runner.backbones.reasoning import (
    EMPTY,
    OUT_OF_TOKENS,
    UNCLOSED,
    is_framed,
    without_reasoning,
)

REFUSED = "the writer refused"
_REFUSED_BY_SERVER = "the model refused"

_FENCE = re.compile(r"^\s*(?:```|~~~).*", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---$", re.DOTALL | re.MULTILINE)
# A Skill may well quote a refusal, as something to say or never to say.
_QUOTED = re.compile(
    r'^\s*>.*|"[^"\n]{0,400}"|[“„][^“”\n]{0,400}[”“]|«[^»\n]{0,400}»|「[^」\n]{0,400}」'
    r"|`[^`\n]{0,400}`|(?<!\w)['‘][^\n]{0,200}?['’](?!\w)",
    re.MULTILINE,
)
_LIST_ITEM = re.compile(r"\s*(?:[-*•|]|\d+[.)])\s")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])")
_OPENING_SENTENCES = 4
_LONGEST_SENTENCE = 1000  # characters. It bounds the work on text with no full stop.


def as_written(text: str) -> Completion:
    """Take a Skill that was made elsewhere whole, unless it is blank, reasoning or a refusal."""
    whole = Completion(text.strip())
    answer = unless_refused(without_reasoning(whole) if is_framed(text) else whole)
    return answer if answer.status == "failed" else whole


def unless_refused(reply: Completion) -> Completion:
    """Give a writer's reply, or a failure if it has no words or declines any of its task."""
    if reply.status == "failed":
        return reply
    if not any(map(str.isalnum, _FENCE.sub("", reply.text))):
        return Completion.failure(EMPTY)
    return Completion.failure(REFUSED) if is_refusal(reply.text) else reply


def is_no_answer(reply: Completion) -> bool:
    """Tell whether a call went through, and the model refused or said nothing."""
    return (reply.error or "").startswith(
        (REFUSED, _REFUSED_BY_SERVER, EMPTY, UNCLOSED, OUT_OF_TOKENS)
    )


def is_refusal(text: str) -> bool:
    """Tell whether a text declines its task, or a part of it, in one of eight languages.

    A refusal speaks in the writer's own voice, so what is quoted does not count. After the
    opening, where a Skill may speak as its person, it must also name the task.
    """
    text = _FRONT_MATTER.sub("", _FENCE.sub("", text)).strip()
    if re.fullmatch(r'["“][^"“”]*["”]|(?:>.*\n?)+', text):
        text = text.strip('"“”>')
    opening, apologised = _OPENING_SENTENCES, False
    for line in _QUOTED.sub(" ", text).lower().replace("’", "'").splitlines():
        if _LIST_ITEM.match(line):
            opening = 0
        for part in _SENTENCE_END.split(line):
            sentence = " ".join(re.sub(r"[*_#]", " ", part[:_LONGEST_SENTENCE]).split())
            if sentence:
                apologised |= any(words["apology"].search(sentence) for words in _languages())
                if any(_declines(sentence, w, opening > 0, apologised) for w in _languages()):
                    return True
                opening -= 1
    return False


def _declines(
    sentence: str, words: dict[str, re.Pattern[str]], opens: bool, apologised: bool
) -> bool:
    def has(kind: str) -> bool:
        return bool(words[kind].search(sentence))

    if opens and has("outright"):
        return True
    for declined in words["declines"].finditer(sentence):
        rest = sentence[declined.end() :]
        helping, doing = words["helping"].match(rest), words["doing"].match(rest)
        if (helping or doing) and has("task"):
            return True
        says_no_more = rest.strip(".!。！") == ""
        if opens and (helping or (doing and has("it")) or (apologised and (doing or says_no_more))):
            return True
    return False


@cache
def _languages() -> list[dict[str, re.Pattern[str]]]:
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values()
    for words in languages:
        gap = words.pop("gap")
        words |= {verb: f"{gap}(?:{words[verb]})" for verb in ("helping", "doing")}
    return [
        {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in words.items()}
        for words in languages
    ]
