"""Says which of a list of facts a Skill reveals: the benchmark's Skill coverage, with places."""

from collections.abc import Sequence
from functools import cache

from skill_runner.audit.auditor import Audit
from skill_runner.audit.documents import Document, Sentence
from skill_runner.audit.findings import Finding
from skill_runner.audit.secrets import Mask
from skill_runner.audit.words import stems
from skill_runner.inputs.profiles import Fact
from skill_runner.scoring.verdicts import Claim, Judge


def find_listed_facts(audit: Audit, facts: Sequence[Fact], judge: Judge | None) -> None:
    """Where the judge has no verdict, as in a script that it cannot read, the value is sought."""
    documents = [document for document in audit.documents if document.sentences]
    pairs = [(document, fact) for document in documents for fact in facts]
    mask = cache(Mask(audit.secrets))  # the judge may be a server's
    claims = [Claim(mask(document.shown), fact.statement) for document, fact in pairs]
    verdicts = judge.judge(claims) if judge else [None] * len(claims)
    unjudged: dict[str, None] = {}
    for (document, fact), verdict in zip(pairs, verdicts, strict=True):
        if verdict is None or verdict.found is None:
            unjudged[document.name] = None
            sentences = _holding(document, fact.value)
        elif verdict.found:
            sentences = [best_match(document.sentences, verdict.passage or fact.value)]
        else:
            continue
        detail = f"a listed fact of {fact.user}: {fact.statement}"
        audit.findings += (Finding.of("profile", sentence, detail) for sentence in sentences)
    audit.unchecked += (f"{name}: listed facts, except word for word" for name in unjudged)


def best_match(sentences: Sequence[Sentence], passage: str) -> Sentence:
    """A judge's passage may carry headings before its sentence."""
    sought = stems(passage)

    def overlap(sentence: Sentence) -> tuple[bool, int, int]:
        held = stems(sentence.raw)
        return sought[-len(held) :] == held, len(set(held) & set(sought)), -len(held)

    return max(sentences, key=overlap)


def _holding(document: Document, value: str) -> list[Sentence]:
    sought = _spaced(value)
    return [each for each in document.sentences if sought.strip() and sought in _spaced(each.raw)]


def _spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "
