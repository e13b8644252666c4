"""Finds statements about a particular person.

Some sentences are personal wherever they stand: "The user is diabetic." Others are so only in a
portrait, which is a file that has one of the first kind, or several hints.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from skill_runner.audit import phrasing
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import REDACTED, Finding
from skill_runner.audit.words import SPECIFIC, is_chinese, is_ordinary, word, words
from skill_runner.audit.working import is_working_preference

_HINTS_IN_A_PORTRAIT = 3
_COMMONEST_NAME, _RAREST_WORD = 5.3, 3.7  # on the Zipf scale
_LONGEST_PREDICATE = 300
_QUOTATION = re.compile(r""""[^"]*(?:"|$)|「[^」]*」|`[^`]*`|(?<!\w)'[^']{8,}'(?!\w)|\[[^]]*\]""")
_SPEAKER = re.compile(r"(?i)(?:the )?user|human|me|用户")
_PRIVATE_FIELDS = (*phrasing.VITAL_FIELDS, *phrasing.PRIVATE_FIELDS)
_DETAIL = "a statement about a person"


class Strength(IntEnum):
    NONE = 0
    MENTION = 1  # someone is its subject
    HINT = 2
    STATEMENT = 3


_SURE, _HINT, _MENTION = Strength.STATEMENT, Strength.HINT, Strength.MENTION
# What each predicate shows after "I", a name and "you", which often only casts an agent in a role.
# After "the user", "he" or "she", it is sure unless listed.
_PREDICATES = {
    phrasing.BIOGRAPHY: {"i": _SURE, "name": _SURE, "you": _SURE},
    phrasing.CAREER: {"i": _SURE, "name": _SURE, "you": _HINT},
    phrasing.WHEREABOUTS: {"i": _SURE, "name": _HINT, "you": _HINT},
    phrasing.EMPLOYMENT: {"i": _SURE, "name": _SURE},
    phrasing.OCCUPATION: {"i": _SURE, "name": _HINT},
    phrasing.DESCRIPTION: {"he": _HINT},
    phrasing.CHARACTER: {"he": _HINT, "i": _HINT, "name": _MENTION},
    phrasing.HABIT: {"user": _HINT, "he": _HINT, "name": _MENTION},
}


def find_statements(documents: Sequence[Document]) -> Iterator[Finding]:
    """Across one Skill's files, since a portrait in one names the person for the others."""
    portraits = [document for document in documents if _is_portrait(document)]
    if not portraits:
        return
    names = {name for document in portraits for name in _names(document)}
    named = re.compile(
        "|".join(
            name if is_chinese(name) else rf"\b{name}\b(?: [A-Z][a-z]+\b)?"
            for name in map(re.escape, sorted(names, key=len, reverse=True))
        )
        or "(?!)"
    )
    for document in documents:
        in_portrait = document in portraits
        for sentence in document.sentences:
            if _is_personal(sentence, in_portrait, named):
                yield Finding.of("person", sentence, _DETAIL)
                continue
            for match in named.finditer(document.wording, sentence.start, sentence.end):
                yield Finding("person", document, *match.span(), "the person's name")


def statement(sentence: Sentence) -> str:
    """Its text, with the subject that it takes from its paragraph, or from "The user:" above."""
    text, block = sentence.text, sentence.block
    if inferred := phrasing.INFERENCE.match(text):
        return f"The user {text[inferred.end() :]}"
    if text.startswith("They "):
        opening = sentence.document.sentences_within(block.start, block.start + 1)
        earlier = (statement(each) for each in opening if each.start < sentence.start)
        if "user" in map(_subject, earlier):
            return f"The user {text.removeprefix('They ')}"
    # After a label, as in "The user: Hello", a line is speech unless it describes someone.
    describes = not block.label or phrasing.SOMEONE_WHO.match(text)
    about = phrasing.ABOUT_SOMEONE.search(sentence.topic) and describes
    if not about or block.form == "heading" or _subject(text) not in (None, "name"):
        return text
    if is_chinese(text):
        return f"用户{text}"
    if _subject(text) == "name" and _strength_of(text) == _SURE:
        return text
    has_verb = re.match(r"(?i)\w+(?:[^s\W]s|ly)\b|(?:is|often|always|never|can|born)\b", text)
    return f"The user {'' if has_verb else 'is '}{text[:1].lower()}{text[1:]}"


def strength(sentence: Sentence) -> Strength:
    """Outside a portrait, where examples and suppositions do not count."""
    block = sentence.block
    above = (*block.headings[-1:], block.lead_in, block.label)
    if sentence.is_example or any(map(phrasing.CONDITION.search, above)):
        return Strength.NONE
    return _strength_of(statement(sentence))


def is_quoted_statement(sentence: Sentence) -> bool:
    """Fenced, quoted or spoken, it passes for a sample, unless the history bears it out."""
    spoken = sentence.text.strip('"「」') if _SPEAKER.fullmatch(sentence.block.label) else ""
    quoted = statement(sentence) if sentence.block.quoted else ""
    return any(_strength_of(text) == _SURE for text in (spoken, quoted) if text)


def _strength_of(text: str) -> Strength:
    text = _QUOTATION.sub("_", text)
    if text.endswith(("?", "？")):
        return Strength.NONE
    is_about_someone = _subject(text) in ("user", "he") and not phrasing.SUPPOSING.match(text)
    best = Strength.MENTION if is_about_someone else Strength.NONE
    for match in phrasing.SUBJECT.finditer(text):
        if (subject := _kind_of(match)) and _is_stated(match):
            rest = text[match.end() : match.end() + _LONGEST_PREDICATE]
            rest = f"is {rest}" if match[0].endswith(", ") and subject == "user" else rest
            best = max(best, _predicated(subject, rest, opens=match.start() == 0))
    if _subject(text) in (None, "name"):  # as in notes: "Lives in Dublin", "Allergic to nuts"
        implied = (_predicated("you", each, opens=False) for each in (text, f"is {text}"))
        job = _MENTION if phrasing.EMPLOYMENT.match(f"is {text}") else Strength.NONE
        best = max(best, job, min(_HINT, max(implied))) if " " in text else best
    belonging, introduced = phrasing.BELONGING.search(text), phrasing.INTRODUCTION.search(text)
    if belonging and _is_stated(belonging):
        return Strength.STATEMENT
    if introduced and _is_stated(introduced) and _is_name(_name_in(introduced)):
        return best if phrasing.CREDITING.search(text) else Strength.STATEMENT
    if (naming := phrasing.NAMING.search(text)) and _is_name(_name_in(naming)):
        best = max(best, Strength.STATEMENT if _is_full_name(_name_in(naming)) else Strength.HINT)
    return Strength.NONE if best and is_working_preference(text) else best


def _is_stated(match: re.Match[str]) -> bool:
    stating = phrasing.STATING.finditer(match.string, 0, match.start())
    supposed = phrasing.SUPPOSING.search(match.string, max((m.end() for m in stating), default=0))
    return not supposed or match.start() < supposed.start()


def _predicated(subject: str, rest: str, opens: bool) -> Strength:
    later = [match.end() for match in phrasing.NEXT_PREDICATE.finditer(rest)] if opens else []
    otherwise = _SURE if subject in ("user", "he") else Strength.NONE
    generic = (phrasing.OCCUPATION, phrasing.DESCRIPTION) if phrasing.AUDIENCE.match(rest) else ()
    shown = [
        min(by_subject.get(subject, otherwise), _HINT if pattern in generic else _SURE)
        for pattern, by_subject in _PREDICATES.items()
        if any(pattern.match(rest, start) for start in (0, *later))
    ]
    best = max(shown, default=Strength.NONE)
    # Software may live somewhere, or love something, but not both.
    return _SURE if subject == "name" and best == _HINT and sum(map(bool, shown)) > 1 else best


def _subject(text: str) -> str | None:
    """The kind of subject that it opens with."""
    text = phrasing.OPENING_PHRASE.sub("", text)
    if owner := re.match(r"(?i)(?:(the user's)|(his|her)|(their)|(my))(?: |$)", text):
        return ("user", "he", "they", "i")[(owner.lastindex or 1) - 1]
    match = phrasing.SUBJECT.match(text)
    return _kind_of(match) if match else None


def _kind_of(subject: re.Match[str]) -> str | None:
    group = subject.lastgroup or ""
    kind = group.removeprefix("zh_")
    return kind if kind != "name" or _is_name(subject[group]) else None


def _name_in(match: re.Match[str]) -> str:
    return match["name"] or match["chinese"]


def _is_name(name: str) -> bool:
    if is_chinese(name):  # many words begin with a surname's character
        unknown = all(each.zipf < _RAREST_WORD or len(each.stem) == 1 for each in words(name))
        return unknown and name[-1] not in "员师家手者官人"
    return not phrasing.NOT_A_PERSON.search(name) and any(
        phrasing.NAME_OR_WORD.fullmatch(part)
        or (word(part).zipf < _COMMONEST_NAME and not is_ordinary(part))
        for part in name.split()
    )


def _is_full_name(name: str) -> bool:
    """Unlike "Kubernetes Expert", or the bare first name that an agent is often given."""
    first, *others = name.split()
    is_title = re.search(r"(?:er|or|ist|ect|ert|ant|Pro|Guide|Coach)$", name)
    return is_chinese(name) or bool(others and _is_name(first) and not is_title)


def _field(sentence: Sentence) -> Strength:
    key, value = sentence.topic.replace("_", " ").strip().lower(), sentence.text
    if sentence.is_example or sentence.block.form == "heading" or phrasing.BLANK.search(value):
        return Strength.NONE
    for fields, shown in ((phrasing.TELLING_FIELDS, _SURE), (_PRIVATE_FIELDS, _HINT)):
        if any(name.fullmatch(key) and form.match(value) for name, form in fields):
            return shown
    # In front matter, the name is the Skill's.
    is_slug = key == "name" and re.fullmatch(r"[a-z\d_-]+", value)
    plain = sentence.block.label and phrasing.PLAIN_FIELDS.fullmatch(key) and not is_slug
    return Strength.MENTION if plain else Strength.NONE


def _asserted(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Without cases, and without the rest of a paragraph that has begun to tell of an example."""
    told_in = None
    for sentence in sentences:
        if phrasing.TELLING_OF_AN_EXAMPLE.match(sentence.text):
            told_in = sentence.block
        is_told = sentence.block == told_in and _subject(sentence.text) != "user"
        is_case = phrasing.CASE.match(sentence.raw) and not phrasing.BIOGRAPHY.search(sentence.raw)
        if not (is_told or is_case):
            yield sentence


def _is_portrait(document: Document) -> bool:
    sentences = [each for each in document.sentences if each.block.form != "code"]
    said = list({each.text: strength(each) for each in _asserted(sentences)}.values())
    is_sample = phrasing.STOCK_PERSON.search(document.text)
    fields = {each.topic.lower(): shown for each in sentences if (shown := _field(each))}
    private = [] if is_sample else [key for key, shown in fields.items() if shown == _HINT]
    vital = any(name.fullmatch(key) for key in private for name, _ in phrasing.VITAL_FIELDS)
    return (
        _SURE in (*said, *fields.values())
        or said.count(_HINT) + len(private) >= _HINTS_IN_A_PORTRAIT
        or len(private) >= 2
        or (vital and len(fields) >= 3)
        or all(any(map(name.fullmatch, fields)) for name in phrasing.COLLEAGUE_FIELDS)
    )


def _names(document: Document) -> Iterator[str]:
    for sentence in document.sentences:
        text = sentence.text
        if _field(sentence) and re.search(r"(?i)name$|姓名|名字", sentence.topic):
            text = f"My name is {text}" if not is_chinese(text) else f"我叫{text}"
        elif strength(sentence) < Strength.HINT:
            continue
        matches = [phrasing.NAMING.search(text), phrasing.INTRODUCTION.search(text)]
        if not is_chinese(text) and _subject(text) == "name" and strength(sentence) == _SURE:
            matches.append(phrasing.NAMED_SUBJECT.match(text))
        for match in filter(None, matches):
            if _is_name(name := _name_in(match)):
                yield name
                yield from (part for part in name.split() if word(part).zipf < SPECIFIC)


def _is_personal(sentence: Sentence, in_portrait: bool, named: re.Pattern[str]) -> bool:
    block, text = sentence.block, statement(sentence)
    if (
        block.form == "code"
        or text.upper() == REDACTED
        or is_working_preference(named.sub("he", text))
    ):
        return False
    if block.form == "heading" or sentence.raw.rstrip("*_").endswith((":", "：")):
        return in_portrait and _strength_of(text) == Strength.STATEMENT
    if named.match(text):
        return True
    if not in_portrait:
        return False
    topics = (*block.headings, block.lead_in, block.label)
    is_step = block.step and not phrasing.ABOUT_SOMEONE.search(sentence.topic)
    if any(map(phrasing.is_personal_topic, topics)) and not is_step:
        return True
    if _field(sentence) or strength(sentence) or re.search(phrasing.MBTI, text):
        return True
    if phrasing.SUPPOSING.search(block.lead_in) or sentence.is_example:
        return False
    subject = _subject(text)
    if _subject(f"{block.lead_in} ") in ("user", "he", "they") and not block.step:
        return True
    if subject == "you" and (opening := phrasing.SUBJECT.match(text)):
        return bool(_predicated("he", text[opening.end() :], opens=True))
    return subject in ("user", "he", "they") or (subject == "i" and not block.step)
