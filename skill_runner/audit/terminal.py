"""Prints an audit. A Skill's text stays text."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console
from rich.text import Text

from skill_runner.audit.report import Report, SkillReport
from skill_runner.progress import printable

_STYLES = {
    "error": "bold red",
    "findings": "bold red",
    "partly checked": "yellow",
    "clean": "green",
}
_DIFF_STYLES = {"-": "red", "+": "green", "@": "dim"}
_MOST_NOTES = 10


def print_report(report: Report) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for line in _lines(report):
        console.print(line)


def print_summary(report: Report) -> None:
    style = {0: "green", 3: "yellow"}.get(report.exit_code, "red")
    Console(highlight=False, soft_wrap=True).print(_text(report.summary, f"bold {style}"))


def _lines(report: Report) -> Iterator[Text]:
    for skill in report.skills:
        yield from _skill(skill)
    for copy in report.fixed or ():
        is_changed = copy.diff or copy.left_out
        if copy.files or not copy.left_out:
            yield _text(f"Wrote {copy.path}" + ("." if is_changed else ", with no change."), "bold")
        yield from (_text(f"Left out of the copy: {note}", "bold yellow") for note in copy.left_out)
        for line in copy.diff.split("\n") if copy.diff else ():
            yield _text(line.expandtabs(4), _DIFF_STYLES.get(line[:1], ""))
        yield from _skill(copy)
    if len(report.skills) > 1:
        counts = Counter(skill.status for skill in report.skills)
        yield _text(
            ", ".join(f"{status}: {n}" for status, n in counts.items()).capitalize(), "bold"
        )
    yield _text(f"Checked for {'; '.join(report.checked)}.", "dim")
    yield _text(f"Not checked for {'; '.join(report.not_checked)}.", "dim")


def _skill(skill: SkillReport) -> Iterator[Text]:
    files = f" ({len(skill.files)} text file{'s' * (len(skill.files) != 1)})"
    yield _text(f"{skill.path}: ", "bold") + _text(skill.verdict, _STYLES[skill.status]) + files
    for (place, context), group in groupby(skill.findings, lambda f: (f.place, f.context)):
        findings, sentence = list(group), _text(context)
        sentence.highlight_words(
            {printable(f.text) for f in findings if f.text != context}, "bold red"
        )
        yield _text(f"  {place}  ", "cyan") + sentence
        for finding in findings:
            part = "" if finding.text == context else f": {finding.text}"
            yield _text(f"      {finding.kind}", "red") + _text(f"  {finding.reason}{part}")
        for source, chat in {(f.source, f.conversation): None for f in findings if f.source}:
            where = f" in {chat!r}" if chat else ""
            yield _text(f"        said{where}: {' '.join(source.split())}", "dim")
    for title, notes, style in (
        ("Not checked", skill.not_checked, "yellow"),
        ("Left alone", skill.left_alone, "dim"),
    ):
        yield from (_text(f"  {title}: {note}", style) for note in notes[:_MOST_NOTES])
        if more := notes[_MOST_NOTES:]:
            yield _text(f"  {title}: {len(more)} more, listed by --json", style)
    yield Text()


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text).replace("\n", "\\n"), style))
