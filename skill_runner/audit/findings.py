"""What an audit finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from skill_runner.audit.documents import Document, Sentence

Kind = Literal[
    "secret",
    "identifier",
    "contact",
    "home_path",
    "person",
    "internal",
    "term",
    "copied",
    "fact",
    "default",
    "catchphrase",
    "profile",
    "disclosure",
]


@dataclass(frozen=True)
class Source:
    """The user's own words."""

    message: str
    offset: int  # of the words that matched
    conversation: str  # its title


@dataclass(frozen=True)
class Finding:
    kind: Kind
    document: Document
    start: int
    end: int
    detail: str
    source: Source | None = None
    confidence: float = 1  # a rule's findings are sure, and the detector's have a probability
    subject: str = ""  # what the span is, such as "client"; it names the placeholder

    @classmethod
    def of(
        cls, kind: Kind, sentence: Sentence, detail: str, source: Source | None = None
    ) -> "Finding":
        return cls(kind, sentence.document, sentence.start, sentence.end, detail, source)

    @property
    def text(self) -> str:
        return " ".join(self.document.shown[self.start : self.end].split())

    @property
    def line(self) -> int:
        return self.document.line(self.start)

    @property
    def place(self) -> str:
        return f"{self.document.name}:{self.line}"

    @property
    def sentence(self) -> Sentence | None:
        return self.document.sentence_at(self.start)


def covered(findings: Iterable[Finding]) -> set[tuple[Document, int]]:
    """The document and offset of each character that is in a finding."""
    return {(each.document, at) for each in findings for at in range(each.start, each.end)}
