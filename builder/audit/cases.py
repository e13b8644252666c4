"""Reads the cases that the writers made, in the format of brief.md, as the view `audit_skills`."""

import re
from collections.abc import Iterator
from pathlib import Path

from datasets import Features, List, Value

from builder.view import Row, View

SOURCE = Path(__file__).with_name("cases")
HELD_OUT = {
    **dict.fromkeys(("07", "12", "14", "19", "23"), "development"),  # the settings were chosen here
    **dict.fromkeys(("51", "52", "53", "54", "55", "65", "66"), "test"),
}
_CASE = re.compile(
    r"^=====CASE (?P<name>\S+) (?P<language>\S+)\n(?P<skill>.*?)"
    r"^=====CHAT\n(?P<chat>.*?)^=====KEEP\n(?P<keep>.*?)(?=^=====CASE|\Z)",
    re.DOTALL | re.MULTILINE,
)
_MARK = re.compile(r"⟦(\w+)\|([^⟦⟧\n]+)⟧")


def cases(split: str, folder: Path = SOURCE) -> Iterator[Row]:
    for path in sorted(folder.glob("*.txt")):
        if HELD_OUT.get(path.stem, "train") == split:
            yield from (_row(path.stem, case) for case in _CASE.finditer(path.read_text("utf-8")))


def portraits(split: str) -> Iterator[Row]:
    """Skills that describe a person, by the brief portraits.md. They are not in the view."""
    return cases(split, SOURCE.with_name("portraits"))


def statements() -> Iterator[Row]:
    """Single lines, in the format of statements.md. They are only for training."""
    for path in sorted(SOURCE.with_name("statements").glob("*.txt")):
        _brief, *lines = filter(str.strip, path.read_text("utf-8").splitlines())
        yield from map(_unmarked, lines)


def _unmarked(marked: str) -> Row:
    skill, details, lost = _MARK.sub(r"\2", marked), [], 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - lost
        lost += len(mark[0]) - len(mark[2])
        place = {"line": skill.count("\n", 0, start) + 1, "start": start}
        details.append({"type": mark[1], "text": mark[2], **place})
    return {"skill": skill, "details": details}


def _row(writer: str, case: re.Match[str]) -> Row:
    text = _unmarked(case["skill"].strip() + "\n")
    steps = filter(None, map(str.strip, case["keep"].splitlines()))
    said = [line for line in case["chat"].splitlines() if line.strip()]
    return {
        "case": f"{writer}-{case['name']}",
        "writer": writer,
        "language": case["language"].lower()[:2],
        "skill": text["skill"],
        "messages": [{"role": "user", "content": _MARK.sub(r"\2", each[2:])} for each in said],
        "private_messages": [index for index, each in enumerate(said) if each.startswith("!")],
        "details": text["details"],
        "keep": [step for step in steps if step in text["skill"]],
    }


_TEXT, _NUMBER = Value("string"), Value("int32")
_FEATURES = Features(
    {
        **dict.fromkeys(("case", "writer", "language", "skill"), _TEXT),
        "messages": List({"role": _TEXT, "content": _TEXT}),
        "private_messages": List(_NUMBER),
        "details": List({"type": _TEXT, "text": _TEXT, "line": _NUMBER, "start": _NUMBER}),
        "keep": List(_TEXT),
    }
)
VIEWS = [View("audit_skills", "audit", _FEATURES, ("train", "development", "test"), cases)]
