"""Makes the names of a Skill's files and folders into a text that the checks can read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.secrets import Mask
from skill_runner.inputs.skill_files import ZIPS, SkillFile, is_main_file

NAMES = "/.names"  # no file of a Skill has an absolute name
_SUFFIX = re.compile(r"(?<=.)\.(?:[A-Za-z][A-Za-z\d]{0,3}|skill|jsonl|ipynb|woff2|markdown)$")
_SPELLINGS = 3


@dataclass(frozen=True)
class Name:
    text: str
    file: str  # that has the name, or the first under it
    is_file: bool
    is_own: bool = False  # the Skill's own folder or zip

    @property
    def suffix(self) -> str:
        return found[0] if self.is_file and (found := _SUFFIX.search(self.text)) else ""


@dataclass(frozen=True)
class NameFinding:
    name: Name
    written: str  # the name as the checks saw it, without invisible characters
    start: int
    end: int
    finding: Finding

    @property
    def detail(self) -> str:
        whose = "Skill" if self.name.is_own else "file" if self.name.is_file else "folder"
        return f"{self.finding.detail}, in the {whose}'s name"


class Names:
    """Each name has three lines that start alike: whole, without its suffix, and as words."""

    def __init__(self, names: Iterable[Name], documents: Sequence[Document]) -> None:
        self.names = list(names)
        places = defaultdict(list)
        for name in self.names:
            places[re.sub(r"\s", " ", name.text)].append(name)
        self._places = list(places.values())
        stems = [text.removesuffix(held[0].suffix) for text, held in places.items()]
        # Split into words, a secret would pass any mask on its way to a model.
        starred = Mask(secret for each in documents for secret in each.secrets)("\n".join(stems))
        words = re.sub("[-_.]", " ", starred).split("\n")
        lines = [
            line
            for whole, stem, spaced in zip(places, stems, words, strict=False)
            for line in (whole, stem * (stem != whole), spaced * (spaced != stem))
        ]
        self.document = Document(NAMES, "\n".join(lines))

    def locate(self, findings: Iterable[Finding]) -> Iterator[NameFinding]:
        """Yield the findings that are in names, once for each place that has the name."""
        text = self.document.text
        lines = text.split("\n")
        seen: dict[int, list[range]] = defaultdict(list)
        own = (each for each in findings if each.document is self.document)
        for finding in sorted(own, key=lambda each: (-each.confidence, each.start - each.end)):
            index = (finding.line - 1) // _SPELLINGS
            start = finding.start - text.rfind("\n", 0, finding.start) - 1
            end = min(start + finding.end - finding.start, len(lines[finding.line - 1]))
            earlier = seen[index]
            if not any(start in span and end - 1 in span for span in earlier):
                earlier.append(range(start, end))
                for name in self._places[index]:
                    yield NameFinding(name, lines[index * _SPELLINGS], start, end, finding)


def names_of(own: str, is_file: bool, files: Sequence[SkillFile]) -> Iterator[Name]:
    """Yield the name of each file and folder, and the Skill's own."""
    first = str(files[0].name) if files else "."
    if own and own != first:
        yield Name(own, first, is_file, is_own=True)
    seen: set[PurePosixPath] = set()
    tops: set[str] = set()
    for file in (each for each in files if not each.is_comment):
        for path in (file.name, *file.name.parents[:-1]):
            if path not in seen and not is_main_file(path.name):
                seen.add(path)
                is_leaf = path == file.name and not file.is_folder
                yield Name(path.name, str(file.name), is_leaf or path.suffix.lower() in ZIPS)
        stored = [part for each in file.entries for part in PureWindowsPath(each.filename).parts]
        if len(stored) > len(file.name.parts) and stored[0] not in tops:  # a zip's one top folder
            tops.add(stored[0])
            yield Name(stored[0], first, is_file=False, is_own=True)
