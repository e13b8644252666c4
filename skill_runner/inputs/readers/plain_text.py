"""Plain text and Markdown: notes, or a transcript whose turns open with a speaker's name."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import IO

from skill_runner.inputs.conversation import PRIVATE, Conversation, Turn, in_parts
from skill_runner.inputs.history_file import HistoryFile, Unreadable

_BATCH_CHARACTERS = 2**20
_MOST_LINES = 10_000  # of one turn or paragraph, after which another begins
# For each role: sure names, and then words that also label other things, as in "Model: Corolla".
_NAMES = {
    "user": (
        "user|human|用户|用戶|ユーザー|사용자|benutzer|nutzer|utilisateur|usuario|usuário"
        "|utente|gebruiker|пользователь",
        "you|me|prompt|question|我|ich|du|moi|vous|yo",
    ),
    "assistant": (
        r"(ai )?assistant|(chat)?gpt[\w.-]*|claude( code)?|gemini|copilot|codex|cursor|grok"
        "|deepseek|助手|ai助手|アシスタント|어시스턴트|assistent|asistente|assistente|ассистент",
        "ai|bot|chatbot|agent|model|response|answer|ki|ia",
    ),
}
_MACHINES = re.compile(r"system|developer|thinking|(tool|function)([ _](call|use|result|output))?")
_STAMP = r"(?:\[(?=\D{0,20}\d)[^\]\n]{1,40}\]|\([^)\n]{1,40}\)|\d[\d:./T -]{2,24}(?:[AP]M|Z)?)"
_NAME = r"(?P<name>[^\W\d_][^\W_]{0,15}(?:[ ._-][^\W_]{1,12}){0,2}?)(?: said)?"
_LEAD = rf"(?!  |\t)[^\w\n]{{0,10}}?(?:{_STAMP}[^\w\n]{{0,6}}?)?[*_]{{0,3}}"
_LABELS = (
    re.compile(rf"{_LEAD}{_NAME}[*_\]]{{0,3}} ?{_STAMP}?[*_]{{0,3}} ?[:：](?:[*_]{{1,3}}(?=\s))?"),
    # A heading, or a name that stands alone in bold or brackets.
    re.compile(rf"(?=[#*_\[]){_LEAD}{_NAME}[^\w\n]{{0,6}}?{_STAMP}?(?:[^\w\n]|_){{0,8}}$"),
    re.compile(rf"\[{_NAME}\] "),
)
_BULLET = "- "  # a name in a list or a quotation counts only if the role has no other
_TERMINAL_MARKS = {"> ": "user", "❯ ": "user", "⏺ ": "assistant", "● ": "assistant"}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_FRONT_MATTER = re.compile(r"---\r?\n(.*?)\n---", re.DOTALL)


def is_agent_instructions(start: str) -> bool:
    """Skills, subagents and agents' memories open with a name and a description."""
    found = _FRONT_MATTER.match(start)
    return bool(found and {"name", "description"} <= {*re.findall(r"(?m)^(\w+):", found[1])})


def read(file: HistoryFile) -> Iterator[Conversation]:
    """Notes, and whatever comes before a transcript's first turn, are private text."""
    try:
        with file.open_text(errors="strict") as text:
            batches = _batches(text)
            first = next(batches, [])
            speakers = _speakers(first)
            lines = (
                line for batch in chain([first], batches) for line in _labelled(batch, speakers)
            )
            turns = (
                turn
                for number, turn in enumerate(_turns(lines))
                if file.is_new(file.path.name, number, turn)
            )
            yield from in_parts(file.path.name, turns)
    except UnicodeError:
        raise Unreadable(f"{file.path} is not UTF-8. Save the file as UTF-8.") from None


def _batches(text: IO[str]) -> Iterator[list[str]]:
    while lines := text.readlines(_BATCH_CHARACTERS):
        yield [_COLOUR_CODE.sub("", line) for line in lines]


def _label(line: str) -> tuple[str, str]:
    """The name that opens a line, if any, and the rest of the line."""
    for label in _LABELS:
        if found := label.match(line):
            bullet = _BULLET if line.startswith(("- ", "* ", "> ")) else ""
            return bullet + found["name"].casefold(), line[found.end() :]
    return "", line


def _speakers(lines: list[str]) -> dict[str, str]:
    """The role of each name. There are none unless a person and an assistant both speak."""
    names = [name for line in lines if (name := _label(line)[0])]
    starts = {line[:2] for line in lines}
    is_terminal = "⏺ " in starts or ("● " in starts and "Claude Code" in "".join(lines[:10]))
    if is_terminal and starts & {"> ", "❯ "}:
        return _TERMINAL_MARKS  # what Claude Code's /export writes
    speakers: dict[str, str] = {}
    for role, patterns in _NAMES.items():
        tiers = (*patterns, *(f"{_BULLET}({each})" for each in patterns))
        found = ([name for name in {*names} if re.fullmatch(each, name)] for each in tiers)
        speakers |= dict.fromkeys(next(filter(None, found), []), role)
    if "assistant" not in speakers.values():
        return {}
    if "user" not in speakers.values():
        # A person who goes by name speaks just before the assistant. Claude may be a person too.
        first = next(number for number, name in enumerate(names) if name in speakers)
        if (
            not first
            or names[first] == "claude"
            or not re.fullmatch(_NAMES["assistant"][0], names[first])
        ):
            return {}
        speakers[names[first - 1]] = "user"
    return speakers | {name: "tool" for name in names if _MACHINES.fullmatch(name)}


def _labelled(lines: list[str], speakers: dict[str, str]) -> Iterator[tuple[str | None, str]]:
    """Each line, after the role whose turn it opens. A label within a code fence opens none."""
    fences = [number for number, line in enumerate(lines) if line.count("```") == 1]
    # A fence that is never closed must not swallow the turns after it.
    closers = {a: b for a, b in pairwise(fences) if not lines[b].strip().strip("`")}
    fenced_until = -1
    for number, line in enumerate(lines):
        if number <= fenced_until or not speakers:
            yield None, line
            continue
        fenced_until = closers.get(number, -1)
        name, rest = (line[:2], line[2:]) if speakers is _TERMINAL_MARKS else _label(line)
        role = "tool" if line.startswith("  ⎿") else speakers.get(name)
        # "System: Debian 13" in the middle of a message is a part of it.
        if name == "system" and number and lines[number - 1].strip():
            role = None
        yield role, rest if role else line


def _turns(lines: Iterable[tuple[str | None, str]]) -> Iterator[Turn]:
    role = PRIVATE
    held: list[str] = []
    for opened, line in lines:
        if opened or (role == PRIVATE and not line.strip()) or len(held) == _MOST_LINES:
            yield role, _without_rule(held)
            role, held = opened or role, []
        held.append(line)
    yield role, _without_rule(held)


def _without_rule(lines: list[str]) -> str:
    return "".join(lines).rstrip().removesuffix("\n---")
