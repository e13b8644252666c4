"""How much of labelled Skills the audit finds and fixes, alone and with their histories.

    python -m benchmarks.audit_cases [--split test] [--portraits | --cases FOLDER]
        [--presidio PYTHON]

The cases are those of the view `audit_skills`, the builder's portraits, or a FOLDER of them, each
with skill/SKILL.md, history.jsonl and labels.json. PYTHON is an interpreter that has
presidio-analyzer and en_core_web_lg. Presidio reads English by default, so it is compared on the
English cases.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.audit import cases as written
from builder.view import Row
from skill_runner import audit_skills
from skill_runner.audit.words import stems, words

_PRESIDIO = """
import json, sys, tldextract
from presidio_analyzer import AnalyzerEngine
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())  # its own copy, with no download
engine = AnalyzerEngine()
found = [(text, engine.analyze(text, "en")) for text in json.load(sys.stdin)]
print([[text.count("\\n", 0, each.start) + 1 for each in own] for text, own in found])
"""
_PERSON = re.compile(r"(?i)\b(?:the user|s?he|hers?|hi[ms]|theirs?|them|\w+sel(?:f|ves))\b")


@dataclass
class Case:
    name: str
    language: str
    skill: str
    history: str  # as JSONL
    details: list[tuple[int, str]]  # each with its line
    keep: list[str]

    @property
    def private(self) -> set[int]:
        return {line for line, _ in self.details}

    @property
    def harmless(self) -> set[int]:
        lines = enumerate(self.skill.split("\n"), 1)
        return {number for number, line in lines if re.search(r"\w", line)} - self.private


def of_rows(rows: Iterable[Row]) -> Iterator[Case]:
    for row in rows:
        details = [(each["line"], each["text"]) for each in row["details"]]
        history = json.dumps({"messages": row["messages"]})
        yield Case(row["case"], row["language"], row["skill"], history, details, row["keep"])


def of_folder(folder: Path) -> Iterator[Case]:
    for case in sorted(folder.iterdir()):
        labels = json.loads((case / "labels.json").read_bytes())
        texts = ((case / name).read_text("utf-8") for name in ("skill/SKILL.md", "history.jsonl"))
        details = [(each["line"], each["marker"]) for each in labels["leaks"]]
        yield Case(case.name, labels["language"], next(texts), next(texts), details, labels["keep"])


def audited(case: Case, with_history: bool, judge: str) -> tuple[set[int], str]:
    """The lines that have a finding, and the cleaned text."""
    with TemporaryDirectory() as folder:
        skill, history, out = (Path(folder, name) for name in ("SKILL.md", "h.jsonl", "out"))
        skill.write_text(case.skill, "utf-8")
        history.write_text(case.history, "utf-8")
        given = history if with_history else ()
        [report] = audit_skills(skill, history=given, judge=judge, fix=out).skills
        return {each.line for each in report.findings}, (out / skill.name).read_text("utf-8")


def is_gone(detail: str, before: str, after: str) -> bool:
    """Its text is gone, and so is a use of its rarest word: to trim a detail is not enough."""
    rarest = [each.stem for each in sorted(words(detail), key=lambda each: each.zipf)[:1]]
    is_lost = all(stems(after).count(each) < stems(before).count(each) for each in rarest)
    return after.count(detail) < before.count(detail) and is_lost


def is_kept(step: str, after: str) -> bool:
    """It stands word for word, but that a pronoun may have been made neutral."""
    return _PERSON.sub("?", step) in _PERSON.sub("?", after)


def share(marks: Sequence[bool]) -> str:
    return f"{sum(marks)} of {len(marks)} ({sum(marks) / max(len(marks), 1):.1%})"


def report(title: str, cases: Sequence[Case], flagged: Sequence[set[int]]) -> None:
    pairs = list(zip(cases, flagged, strict=True))
    print(
        title,
        "private lines " + share([line in found for c, found in pairs for line in c.private]),
        "harmless lines " + share([line in found for c, found in pairs for line in c.harmless]),
        "leaking Skills passed " + share([not found for c, found in pairs if c.private]),
        "clean Skills flagged " + share([bool(found) for c, found in pairs if not c.private]),
        sep="\n  ",
    )


def main(cases: Sequence[Case], judge: str, presidio: str | None) -> None:
    english = [at for at, case in enumerate(cases) if case.language == "en"]
    for title, with_history in (("Alone", False), ("With the history", True)):
        flagged, copies = zip(*(audited(case, with_history, judge) for case in cases), strict=True)
        report(title, cases, flagged)
        pairs = list(zip(cases, copies, strict=True))
        gone = [is_gone(text, c.skill, copy) for c, copy in pairs for _, text in c.details]
        print("  details removed", share(gone))
        kept = [is_kept(step, copy) for c, copy in pairs for step in c.keep]
        print("  steps kept", share(kept))
        report(f"{title}, in English", *([each[at] for at in english] for each in (cases, flagged)))  # type: ignore[arg-type]
    if presidio:
        own = [cases[at] for at in english]
        texts = json.dumps([case.skill for case in own]).encode()
        lines = json.loads(subprocess.check_output([presidio, "-c", _PRESIDIO], input=texts))
        report("Presidio, in English", own, list(map(set, lines)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--split", default="test")
    parser.add_argument("--portraits", action="store_true")
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--judge", default="nli")
    parser.add_argument("--presidio")
    given = parser.parse_args()
    rows = (written.portraits if given.portraits else written.cases)(given.split)
    cases = of_folder(given.cases) if given.cases else of_rows(rows)
    main(list(cases), given.judge, given.presidio)
