"""Gives clean names to files and folders, and makes the references to them follow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from urllib.parse import quote

from skill_runner.audit.names import NameFinding
from skill_runner.audit.placeholders import spelt, subject_of

# A name with no suffix may be an ordinary word, so it is a reference only in places like these.
_LEADS_TO_A_NAME = re.compile(r"""(?:[/\\`]|\[\[|\]\(|\b(?:import|from|cd|name:) +["'.]*)$""")
_LONGEST_SKILL_NAME = 60  # of the 64 that are allowed, to leave room for a number


class Renames:
    """One for the whole run, since Skills in a folder may refer to each other's files."""

    def __init__(self, found: Iterable[NameFinding], taken: Iterable[str]) -> None:
        by_name = defaultdict(list)
        for each in found:
            by_name[each.name.text].append(each)
        self.new: dict[str, str] = {}
        self._anywhere: dict[str, str] = {}
        self._in_paths: dict[str, str] = {}
        used = {name.casefold() for name in taken}  # some disks ignore case
        counts: Counter[str] = Counter()
        for old, findings in sorted(by_name.items()):
            suffix, stem = findings[0].name.suffix, _clean_stem(findings)
            joint, new = "-" if stem.islower() else "_", stem
            while (new + suffix).casefold() in used:
                counts[stem + suffix] += 1
                new = f"{stem}{joint}{counts[stem + suffix] + 1}"
            used.add((new + suffix).casefold())
            self.new[old] = new + suffix
            is_no_word = suffix or ("-" in old and any(each.name.is_own for each in findings))
            references = self._anywhere if is_no_word else self._in_paths
            references.update(zip(_spellings(old), _spellings(new + suffix), strict=True))
            self._in_paths.setdefault(old.removesuffix(suffix), new)

    def path(self, path: str) -> str:
        if not self.new:
            return path
        parts = re.split(r"([/\\])", path)
        return "".join(self.new.get(part, part) for part in parts)

    def text(self, text: str) -> str:
        """Rewrite the references in a file's text."""

        def followed(match: re.Match[str]) -> str:
            start, end = match.span()
            in_path = text.startswith(("/", "\\"), end) or _LEADS_TO_A_NAME.search(
                text[max(0, start - 16) : start]
            )
            return (
                self._anywhere.get(match[0]) or (in_path and self._in_paths[match[0]])
            ) or match[0]

        return self._references.sub(followed, text) if self.new else text

    @cached_property
    def _references(self) -> re.Pattern[str]:
        longest_first = sorted({*self._anywhere, *self._in_paths}, key=len, reverse=True)
        names = "|".join(map(re.escape, longest_first))
        return re.compile(rf"(?<![\w-])(?<!\w\.)(?:{names})(?![\w-]|\.\w)", re.ASCII)


def _clean_stem(findings: Sequence[NameFinding]) -> str:
    stem = findings[0].written.removesuffix(findings[0].name.suffix)
    clean, done = "", 0
    for each in sorted(findings, key=lambda each: (each.start, -each.end)):
        if each.start >= done:
            clean += stem[done : each.start] + spelt(subject_of(each.finding), None)
        done = max(done, each.end)
    clean += stem[done:]
    if not any(each.name.is_own for each in findings):
        return clean
    # A Skill's name has only small letters, digits and hyphens, and its folder has the same.
    return clean.lower().replace("_", "-")[:_LONGEST_SKILL_NAME].rstrip("-")


def _spellings(name: str) -> tuple[str, ...]:
    """Give the name as a link, a shell and prose write it."""
    return quote(name, errors="replace"), name.replace(" ", "%20"), name.replace(" ", "\\ "), name
