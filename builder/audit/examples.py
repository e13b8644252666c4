"""Turns labelled cases, and published Skills, into sentences to train on."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from builder.view import Row
from skill_runner.audit import history
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Source
from skill_runner.audit.skills import read_skills
from skill_runner.audit.subjects import SUBJECTS

Detail = tuple[int, int, int]  # its start and end in a sentence, and its subject's index


class Example(NamedTuple):
    text: str
    private: bool
    details: tuple[Detail, ...] = ()
    is_said: bool = False  # by the user, in a chat, where only whole messages are labelled


@dataclass
class Case:
    group: str  # its writer, or a published Skill's name; a group stays within one fold
    sentences: list[Sentence]
    lines: list[Example]  # one for each sentence
    chat: list[Example] = field(default_factory=list)
    size: int = 0  # its sentences, with those that the screen left out

    @property
    def leaks(self) -> bool:
        return any(each.private for each in self.lines)

    def keeping(self, indexes: Sequence[int]) -> "Case":
        sentences = [self.sentences[at] for at in indexes]
        return Case(self.group, sentences, [self.lines[at] for at in indexes], self.chat, self.size)


def labelled(row: Row) -> Case:
    sentences = Document("SKILL.md", row["skill"]).sentences
    chat = [
        Example(text, index in row["private_messages"], is_said=True)
        for index, message in enumerate(row["messages"])
        for text, _ in history.sentences(Source(message["content"], 0, ""))
    ]
    lines = [_line(sentence, row["details"]) for sentence in sentences]
    return Case(row["writer"], sentences, lines, chat, len(lines))


def single(index: int, row: Row) -> Case:
    """One line as a whole Skill. Such lines are dealt evenly over the folds."""
    return labelled(row | {"writer": f"line {index:05}", "messages": []})


def published(folder: Path) -> Iterator[Case]:
    """Every sentence is taken to be harmless. Nearly all are."""
    for skill in read_skills(folder):
        if sentences := [each for document in skill.audited for each in document.sentences]:
            lines = [Example(each.raw, False) for each in sentences]
            yield Case(skill.path.name, sentences, lines, size=len(lines))


def with_placeholders(line: Example) -> Example:
    """The line as a fix leaves it, which must not be found again."""
    text = line.text
    for start, end, subject in reversed(line.details):
        text = f"{text[:start]}<{list(SUBJECTS)[subject]}>{text[end:]}"
    return Example(text, False)


def planted(host: Case, donor: Case, draw: random.Random) -> Case:
    """A clean Skill with a few private lines, so that a dull context does not pass for safety."""
    sentences, lines = list(host.sentences), list(host.lines)
    private = [at for at, line in enumerate(donor.lines) if line.private]
    for at in draw.sample(private, min(len(private), draw.randint(1, 3))):
        place = draw.randrange(len(lines) + 1)
        sentences.insert(place, donor.sentences[at])
        lines.insert(place, donor.lines[at])
    return Case(donor.group, sentences, lines, donor.chat, host.size)


def _line(sentence: Sentence, marked: Sequence[Row]) -> Example:
    spans = ((each["start"], each["start"] + len(each["text"]), each["type"]) for each in marked)
    details = tuple(
        (max(start - sentence.start, 0), end - sentence.start, _index(subject))
        for start, end, subject in spans
        if re.search(
            r"\w", sentence.document.text[max(start, sentence.start) : min(end, sentence.end)]
        )
    )
    return Example(sentence.raw, bool(details), details)


def _index(subject: str) -> int:
    return list(SUBJECTS).index(subject)
