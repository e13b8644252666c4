"""Finds what a portrait's own name, such as `night-nurse-helper`, says of its person."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from skill_runner.audit.detector.portraits import Weighed
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, covered
from skill_runner.audit.names import NAMES
from skill_runner.audit.placeholders import without_placeholders
from skill_runner.audit.recurrences import again
from skill_runner.audit.words import SPECIFIC, tokens, words
from skill_runner.inputs.skill_files import is_main_file

_LONGEST = 255  # characters, as for a folder

Mention = tuple[Document, int, int]


def in_the_skills_name(
    mentions: Sequence[Mention],
    clauses: Sequence[Finding],
    every: Sequence[Weighed],
    found: Sequence[Finding],
) -> list[Finding]:
    """Find, wherever the name stands, its specific words that only the private clauses have."""
    harmless = set(_harmless_stems(every, mentions))
    private = {
        word.stem: clause
        for clause in reversed(clauses)
        for word in words(clause.text)
        if word.zipf < SPECIFIC and word.stem not in harmless
    }
    taken, new = covered(found), []
    for document, at, end in mentions:
        held = tokens(without_placeholders(document.wording[at:end]))
        free = (each for each in held if (document, at + each.start) not in taken)
        runs = groupby(free, lambda each: each.word.stem in private)
        for run in (list(run) for is_private, run in runs if is_private):
            first = private[run[0].word.stem]
            new.append(again(first, document, at + run[0].start, at + run[-1].end))
    return new


def _harmless_stems(every: Sequence[Weighed], mentions: Sequence[Mention]) -> Iterator[str]:
    """A sentence that only calls the Skill by its name does not make those words harmless."""
    named = {(document, at) for document, start, end in mentions for at in range(start, end)}
    for clause in (clause for clause, margin in every if margin <= 0):
        document, at = clause.sentence.document, clause.sentence.start + clause.start
        held = tokens(clause.text)
        yield from (each.word.stem for each in held if (document, at + each.start) not in named)


def mentions_in(documents: Sequence[Document], former_names: Iterable[str]) -> Iterator[Mention]:
    """Find the Skill's name. Its words may be ordinary, so they must be joined, or be a title."""
    names = (name for name in (*_names(documents), *former_names) if len(name) <= _LONGEST)
    for parts in sorted(set(map(_parts, names))):
        whole = re.compile("[-_ ]+".join(parts), re.IGNORECASE)
        joined = re.compile(rf"(?<![^\W_]){'[-_]'.join(parts)}(?![^\W_])", re.IGNORECASE)
        for document in documents:
            text = document.wording
            spans = {span for span in _titles(document) if whole.fullmatch(text, *span)}
            spans.update(each.span() for each in joined.finditer(text) if len(parts) > 1)
            yield from ((document, *span) for span in sorted(spans))


def _parts(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name))


def _names(documents: Sequence[Document]) -> Iterator[str]:
    for document in (each for each in documents if is_main_file(PurePosixPath(each.name).name)):
        for block in document.blocks:
            if (block.format, block.key) == ("front", "name") and block.form != "key":
                yield document.wording[block.start : block.end]


def _titles(document: Document) -> list[tuple[int, int]]:
    if document.name == NAMES:
        return [line.span() for line in re.finditer(".+", document.wording)]
    return [
        (block.start, block.end)
        for block in document.blocks
        if block.form == "heading" or (block.format, block.key) == ("front", "name")
    ]
