"""Replaces each finding by a placeholder, and leaves the rest of the file well formed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Finding
from skill_runner.audit.outline import Block
from skill_runner.audit.outline.code import INLINE_TAG
from skill_runner.audit.placeholders import Placeholders, spelt, subject_of
from skill_runner.audit.pronouns import without_gender
from skill_runner.audit.words import stems, words

_EXACT = ("secret", "identifier", "contact", "home_path", "term")  # the value, and no more
_PAIRED = re.compile(rf"""{INLINE_TAG.pattern}|\*\*|[`"“”「」()（）\[\]{{}}]""")
_IN_CODE = re.compile(rf"{_PAIRED.pattern}|'")
_ENTITY = re.compile(r"&#?\w+;")
_OPENERS = dict(zip("”」)）]}", "“「(（[{", strict=True))
_GRAMMAR = 6.0  # on the Zipf scale
_THE_USER = "user Nutzer Nutzerin Benutzer utilisateur utilisatrice usuario utente gebruiker 用户"


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def clean(
    document: Document, findings: Sequence[Finding], names: Placeholders, neutral: bool = False
) -> str:
    """A sentence goes only when nothing but findings and grammar is in it.

    With `neutral`, the pronouns of the file's person lose their gender too.
    """
    edits = [edit for finding in findings for edit in _replacements(finding, names)]
    edits += starmap(_Edit, without_gender(document) if neutral else ())
    by_sentence: dict[Sentence, list[Finding]] = defaultdict(list)
    for finding in findings:
        for sentence in document.sentences_within(finding.start, finding.end):
            by_sentence[sentence].append(finding)
    going = {sentence for sentence, held in by_sentence.items() if _is_nothing_else(sentence, held)}
    for block in {sentence.block for sentence in going}:
        edits += _removals(document, block, going)
    return _applied(document.text, edits)


def _replacements(finding: Finding, names: Placeholders) -> Iterator[_Edit]:
    document, start, end = finding.document, finding.start, finding.end
    if finding.kind == "home_path":
        yield _Edit(start, end, "%USERPROFILE%" if ":\\" in finding.text else "~")
        return
    name = names.name(document.text[start:end], subject_of(finding))
    blocks = document.blocks_within(start, end)
    blocks = [each for each in blocks if each.form != "key"] or blocks  # unless it is the finding
    if finding.kind in _EXACT and not (blocks and blocks[0].form == "number"):
        yield _Edit(start, end, spelt(name, blocks[0] if blocks else None))
        return
    for block in blocks:  # the syntax between them stays
        if block.form == "number":
            yield _Edit(block.start, block.end, spelt(name, block))
        else:
            yield _within(document, block, max(start, block.start), min(end, block.end), name)
    if not blocks:  # a key
        yield _Edit(start, end, spelt(name, None))


def _within(document: Document, block: Block, start: int, end: int, name: str) -> _Edit:
    """It cuts no escape in two, and takes no bracket, quotation mark or tag from its partner."""

    def whole(at: int) -> int:
        before = document.text[max(0, at - 100) : at] if document.has_escapes else ""
        return at - (len(before) - len(before.rstrip("\\"))) % 2

    start, end = whole(start), whole(end)
    for entity in _ENTITY.finditer(document.text, max(0, start - 10), end + 10):
        if entity.start() < end and entity.end() > start:
            start, end = min(start, entity.start()), max(end, entity.end())
    for mark in "*_" if block.format == "text" else ():  # emphasis goes with its words
        if len(re.findall(rf"(?<![{mark}])[{mark}](?![{mark}])", document.text[start:end])) % 2:
            if document.text.startswith(mark, end):
                end += 1
            elif document.text.endswith(mark, 0, start) and document.text[end - 1] != mark:
                start -= 1
    marks = (_IN_CODE if block.form == "code" else _PAIRED).findall(document.text, start, end)
    kept = "" if block.format in ("json", "toml") else "".join(_unpaired(marks))
    return _Edit(start, end, spelt(name, block) + kept)


def _unpaired(marks: Iterable[str]) -> list[str]:
    left: list[str] = []
    for mark in marks:
        closes_tag = mark.startswith("</") and left and re.match(r"<\w", left[-1])
        is_opener = mark in _OPENERS.values() or mark.startswith("<")
        if closes_tag or (not is_opener and left[-1:] == [_OPENERS.get(mark, mark)]):
            left.pop()
        else:
            left.append(mark)
    return left


def _is_nothing_else(sentence: Sentence, findings: Sequence[Finding]) -> bool:
    if sentence.block.form != "prose" or all(each.kind in _EXACT for each in findings):
        return False
    rest = _applied(
        sentence.raw,
        [_Edit(max(f.start - sentence.start, 0), f.end - sentence.start, " ") for f in findings],
    )
    is_paired = not _unpaired(_PAIRED.findall(sentence.document.text, sentence.start, sentence.end))
    user = stems(_THE_USER)
    return is_paired and all(each.zipf >= _GRAMMAR or each.stem in user for each in words(rest))


def _removals(document: Document, block: Block, going: set[Sentence]) -> Iterator[_Edit]:
    text, own = document.text, document.sentences_within(block.start, block.end)
    staying = [each for each in own if each not in going]
    if not staying:
        start = text.rfind("\n", 0, block.start) + 1
        end = text.find("\n", block.end) + 1 or len(text)
        following = text[end : end + 200]
        if len(following) - len(following.lstrip(" \t")) < max(block.start - start, 1):
            yield _Edit(start, end, "")  # unless it has lines under it, which would be orphaned
        return
    for at, sentence in enumerate(own):
        if sentence in going and sentence.start < staying[-1].start:
            yield _Edit(sentence.start, own[at + 1].start, "")
        elif sentence in going:
            yield _Edit(own[at - 1].end, sentence.end, "")


def _applied(text: str, edits: list[_Edit]) -> str:
    """Of edits that overlap, the one that starts first, or else is longest, stands for all."""
    kept, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end, edit.text)):
        if edit.start >= done:
            kept += [text[done : edit.start], edit.text]
        done = max(done, edit.end)
        after_blank = not edit.start or text.endswith("\n\n", 0, edit.start)
        if not edit.text and after_blank and text.startswith("\n\n", done - 1):
            done += 1  # a paragraph takes its blank line with it
    return "".join(kept) + text[done:]
