"""Removes findings from a file, and as little else as it can."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import REDACTED, Finding
from skill_runner.audit.outline import Block
from skill_runner.audit.outline.code import INLINE_TAG
from skill_runner.audit.working import is_working_preference

_IN_PLACE = ("secret", "identifier", "contact", "home_path", "term")
_CLAUSE = re.compile(r"(?:[,;]? (?:and|but|who|so|because|since|as they|as s?he)|[,;]) |[，；]")
_WISH = re.compile(
    r"(?i)(?:(?:the user|they|he|she|i) )?(?:\w+ly |also |always )?"
    r"(?P<wish>(?:prefer|want|like|expect|appreciate|need|ask)s?\b)|(?P<order>always|use|give|keep"
    r"|answer|reply|write|put|show|start|end|lead)\b|(?:喜欢|希望|要求|请)"
)
_SOMEONE = re.compile(r"(?i:\b(?:(?:the )?user|s?he|they|i|my|his|her)\b)|用户|[我他她]")
_REASON = re.compile(rf"(?:,? (?:because|since|as) |，(?:因为|由于))(?={_SOMEONE.pattern})")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def clean(document: Document, findings: Sequence[Finding]) -> str:
    """A value is replaced where it stands. A sentence about a person goes."""
    edits: list[_Edit] = []
    going: dict[Sentence, None] = {}
    for finding in findings:
        if finding.kind in _IN_PLACE:
            edits.append(_in_place(finding))
            continue
        for sentence in document.sentences_within(finding.start, finding.end):
            start, end = max(finding.start, sentence.start), min(finding.end, sentence.end)
            if finding.kind == "person" and (reason := _reason_in(sentence, start, end)):
                edits.append(reason)
            elif _goes_whole(sentence, finding, end - start):
                going[sentence] = None
            else:
                edits.append(_redaction(sentence.document, sentence.block, start, end))
    by_block: dict[Block, list[Sentence]] = defaultdict(list)
    for sentence in going:
        by_block[sentence.block].append(sentence)
    for block, sentences in by_block.items():
        edits += _removals(document, block, sentences)
    edits += _orphans(document, set(edits))
    return _applied(document.text, [_sparing_syntax(document, edit) for edit in edits])


def _redaction(document: Document, block: Block, start: int, end: int) -> _Edit:
    if block.form == "number":
        return _Edit(
            block.start, block.end, "null" if document.format == "json" else f'"{REDACTED}"'
        )
    names_a_skill = block.label == "name" and document.format == "prose"  # so has no capitals
    return _Edit(start, end, REDACTED.lower() if names_a_skill else REDACTED)


def _in_place(finding: Finding) -> _Edit:
    start, end, sentence = finding.start, finding.end, finding.sentence
    if finding.kind == "home_path":
        return _Edit(start, end, "%USERPROFILE%" if ":\\" in finding.text else "~")
    if sentence and sentence.block.form == "number":
        return _redaction(finding.document, sentence.block, start, end)
    return _Edit(start, end, REDACTED)


def _sparing_syntax(document: Document, edit: _Edit) -> _Edit:
    """It cuts no escape in two, and takes no tag from its partner."""

    def whole(at: int) -> int:
        before = document.text[max(0, at - 100) : at] if document.has_escapes else ""
        return at - (len(before) - len(before.rstrip("\\"))) % 2

    tags = INLINE_TAG.findall(document.text, edit.start, edit.end)
    paired = 2 * sum(tag.startswith("</") for tag in tags) == len(tags)
    return _Edit(whole(edit.start), whole(edit.end), edit.text + ("" if paired else "".join(tags)))


def _reason_in(sentence: Sentence, start: int, end: int) -> _Edit | None:
    """In "Leave out sugar, because the user is diabetic.", the order is procedure."""
    reason = _REASON.search(sentence.raw)
    is_whole = (start, end) == (sentence.start, sentence.end)
    if not (reason and is_whole) or _SOMEONE.search(sentence.raw, 0, reason.start()):
        return None
    return _Edit(start + reason.start(), start + len(sentence.raw.rstrip(".。")), "")


def _goes_whole(sentence: Sentence, finding: Finding, length: int) -> bool:
    """A step of the procedure stays, and so does a sentence of which little is the user's."""
    if length == sentence.end - sentence.start:
        return True
    if sentence.block.step or sentence.block.form == "code" or finding.kind == "person":
        return False
    return length > 0.5 * len(sentence.raw) or (
        finding.kind != "copied" and not _CLAUSE.search(sentence.raw)
    )


def _removals(document: Document, block: Block, going: list[Sentence]) -> Iterator[_Edit]:
    text = document.text
    kept = {sentence: _working_clauses(sentence) for sentence in going}
    staying = [s for s in document.sentences_within(block.start, block.end) if kept.get(s, True)]
    if not staying and block.form in ("value", "number"):
        yield _redaction(document, block, block.start, block.end)
    elif not staying:
        yield _lines_of(block, text)
    else:
        for sentence, rest in kept.items():
            start, end = sentence.start, sentence.end
            if rest or sentence.start < staying[-1].start:
                start = max(start, block.start + block.label_length)
                end += (
                    0 if rest else len(text[end : block.end]) - len(text[end : block.end].lstrip())
                )
                opens_a_value = block.form == "value" and start == block.start
                if opens_a_value and not (rest or text[end].isalnum() or text[end] == "<"):
                    rest = f"{REDACTED}. "  # YAML gives a meaning to a symbol at the start
            else:
                start = block.start + len(text[block.start : start].rstrip())
            yield _Edit(start, end, rest)


def _lines_of(block: Block, text: str) -> _Edit:
    return _Edit(
        text.rfind("\n", 0, block.start) + 1, text.find("\n", block.end) + 1 or len(text), ""
    )


def _orphans(document: Document, edits: set[_Edit]) -> Iterator[_Edit]:
    """A line such as "Dislikes:" goes with the last of its items."""
    blocks = list(dict.fromkeys(sentence.block for sentence in document.sentences))
    for index, block in enumerate(blocks):
        title = document.text[block.start : block.end].strip("*_:： ")
        following = map(blocks.__getitem__, range(index + 1, len(blocks)))
        items = list(takewhile(lambda each: each.lead_in == title, following))  # noqa: B023
        if items and all(_lines_of(item, document.text) in edits for item in items):
            yield _lines_of(block, document.text)


def _working_clauses(sentence: Sentence) -> str:
    """What is left of "The user is a nurse who wants answers as tables."."""
    kept = []
    for clause in _CLAUSE.split(sentence.text.rstrip(".。")):
        opening = _WISH.match(clause)
        if opening and is_working_preference(clause) and "\\" not in clause:
            if opening["wish"]:
                verb = opening["wish"].lower().removesuffix("s")
                clause = f"The user {verb}s{clause[opening.end() :]}"
            kept.append(clause[0].upper() + clause[1:] + ("." if clause[0].isascii() else "。"))
    rest = " ".join(kept)
    return "" if rest == sentence.text else rest


def _applied(text: str, edits: list[_Edit]) -> str:
    """Of edits that overlap, the one that starts first, or else is longest, stands for all."""
    kept, done = "", 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end, edit.text == REDACTED)):
        if edit.start >= done:
            kept += text[done : edit.start] + edit.text
        done = max(done, edit.end)
        if not edit.text and kept.endswith("\n\n") and text.startswith("\n", done):
            kept = kept[:-1]  # a paragraph takes its blank line with it
    return kept + text[done:]
