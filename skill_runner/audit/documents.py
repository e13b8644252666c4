"""A Skill's text file, as sentences that know their place in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from skill_runner.audit.outline import Block, blocks, format_of
from skill_runner.audit.outline.code import INLINE_TAG
from skill_runner.audit.secrets import Secret, find_secrets, starred
from skill_runner.audit.words import in_known_language

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_JSON_ESCAPE = re.compile(r"\\\\|\\u((?!00[0-7]|d[89a-f])[0-9a-f]{4})", re.IGNORECASE)
_SPACING = re.compile(r"(?i)&nbsp;|</?(?:p|br|li|td|div|h[1-6])(?:\s[^<>]*)?/?>")
_ESCAPED_SPACING = re.compile(r"(\\\\)|\\[nrt]")
SENTENCE_END = re.compile(
    r"(?=[.!?。！？\\])"  # so that other characters are passed over quickly
    r"(?:(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)"
    r"""[.!?]["'”’)*_]{0,3}(?=\s|\\[nr]|</\w)|[。！？][”」"）]?|(?=\\n))"""
)
_LONGEST_QUOTATION, _LONGEST_SENTENCE = 300, 1000
_GAP = re.compile(r"(?:\s|\\n)*")
_EXAMPLE_HEADING = re.compile(
    r"(?i)\b(?:examples?|samples?|templates?|e\.g|for instance|such as|scenarios?|use cases?|demo"
    r"|case stud\w+|test (?:cases?|data)|fictional|hypothetical|target audience|persona ?#?\d"
    r"|(?:buyer|customer|primary|secondary|user) personas?|user stor\w+|walkthrough"
    r"|(?:looks?|sounds?|reads?) like(?: this)?$|^worked \w+|(?:special|edge) cases)\b"
    r"|示例|例子|举例|例如|比如|样例|范例|案例|模板|场景|目标用户"
)
_OWN_HEADING = re.compile(
    r"(?i)\W*(?:about (?:me|myself|the user)|who i am|关于我|个人信息"
    r"|(?:my|personal) (?:background|profile|details|info\w*|life|health|family|preferences))\W*"
)
_EXAMPLE_LABEL = re.compile(
    r"(?i)\W*(?:(?:user |sample )?(?:input|output|prompt|query|request|response|says|asks)|user"
    r"|assistant|human|q|a|good|bad|better|before|after|wrong|right|weak|strong|用户|输入|输出)\W*"
)
_EXAMPLE_FILE = re.compile(
    r"(?i)(?:^|[/_.-])(?:(?:example|sample|template|test|fixture|eval|demo|mock|seed)s?\b"
    r"|personas\.)"
)


@dataclass(frozen=True, eq=False)
class Sentence:
    document: "Document"
    block: Block
    start: int
    end: int

    @property
    def raw(self) -> str:
        """Character for character, with secrets starred and markup blanked."""
        return self.document.wording[self.start : self.end]

    @cached_property
    def text(self) -> str:
        """On one line, without its label or emphasis."""
        start = max(self.start, self.block.start + self.block.label_length)
        bare = re.sub(r"\*+|(?<!\w)_+|_+(?!\w)|<!--|-->", "", self.raw[start - self.start :])
        bare = re.sub(r"[!-~]{80,}", "…", bare)  # an address, or data
        return " ".join(bare.translate(str.maketrans("’“”", '\'""')).split())

    @property
    def place(self) -> str:
        return f"{self.document.name}:{self.document.line(self.start)}"

    @property
    def topic(self) -> str:
        """The nearest thing that says what it is about."""
        return self.block.label or self.block.lead_in or "".join(self.block.headings[-1:])

    @cached_property
    def is_example(self) -> bool:
        block = self.block
        own_title = self.text if block.form == "heading" else ""
        nearest_first = (own_title, block.label, block.lead_in, *reversed(block.headings))
        titles = takewhile(lambda title: not _OWN_HEADING.fullmatch(title), nearest_first)
        return bool(
            block.form == "code"
            or block.quoted
            or self.document.is_example
            or _EXAMPLE_LABEL.fullmatch(block.label)
            or (block.lead_in.lower() != "user" and _EXAMPLE_LABEL.fullmatch(block.lead_in))
            or any(map(_EXAMPLE_HEADING.search, titles))
        )


def _is_open(text: str, start: int, end: int) -> bool:
    """Within a quotation or brackets. One that runs on for long was never closed."""
    so_far = text[start:end] if end - start < _LONGEST_QUOTATION else ""
    opened, closed = (sum(map(so_far.count, marks)) for marks in ("“「（", "”」）"))
    return opened > closed or so_far.count('"') % 2 == 1


class Document:
    def __init__(self, name: str, text: str, folder: str = "") -> None:
        """`folder` is the start of the name that leads to the nearest SKILL.md."""
        self.name, self.folder = name, folder
        self.is_example = bool(_EXAMPLE_FILE.search(name.removeprefix(folder)))
        self.format = format_of(name, text)
        self.text = _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", text))
        if self.format == "json":  # many programs write Chinese as escapes
            self.text = _JSON_ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else m[0], self.text)

    @cached_property
    def secrets(self) -> list[Secret]:
        return find_secrets(self.text)

    @cached_property
    def shown(self) -> str:
        """The text at the same length, with its secrets starred. All output is cut from this."""
        return starred(self.text, self.secrets)

    @cached_property
    def wording(self) -> str:
        """What is shown, at the same length, with tags as emphasis and escapes as spaces."""
        text = INLINE_TAG.sub(lambda tag: "*" * len(tag[0]), self.shown)
        text = _SPACING.sub(lambda tag: " " * len(tag[0]), text)
        return _ESCAPED_SPACING.sub(lambda m: m[1] or "  ", text) if self.has_escapes else text

    @property
    def has_escapes(self) -> bool:
        return self.format in ("json", "toml", "keyed")

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(self, block, start, end)
            for block in blocks(self.format, self.text)
            for whole in self._split(block)
            for start, end in self._pieces(*whole)
            if re.search(r"\w", self.text[start:end])
        ]

    @cached_property
    def in_known_language(self) -> bool:
        prose = " ".join(each.text for each in self.sentences if each.block.form != "code")
        if self.format not in ("prose", "markup", "csv"):
            # Identifiers are in no dictionary, so go by the script alone.
            prose = prose.upper()
        return in_known_language(re.sub(r"`[^`]*`|(?<!\S)[!-~]*[/_][!-~]*", " ", prose))

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def sentence_at(self, offset: int) -> Sentence | None:
        return next(iter(self.sentences_within(offset, offset + 1)), None)

    def sentences_within(self, start: int, end: int) -> list[Sentence]:
        """Those that overlap the span."""
        first = bisect_right(self.sentences, start, key=lambda each: each.end)
        return self.sentences[first : bisect_left(self.sentences, end, key=lambda each: each.start)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Patterns take too long on an endless sentence, so it is divided at a space."""
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            split = self.text.rfind(" ", start, limit) + 1 or limit
            yield start, split
            start = split
        yield start, end

    def _split(self, block: Block) -> Iterator[tuple[int, int]]:
        start = block.start
        ends = () if block.form == "code" else SENTENCE_END.finditer(self.text, start, block.end)
        for match in ends:
            if match.end() > start and not _is_open(self.text, start, match.end()):
                yield start, match.end()
                gap = _GAP.match(self.text, match.end(), block.end)
                start = gap.end() if gap else match.end()
        yield start, block.end
