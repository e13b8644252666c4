"""Finds the Skills at a path, and reads them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from skill_runner.audit.documents import Document
from skill_runner.audit.encoded import encoded_data
from skill_runner.audit.names import Names, names_of
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.office_files import is_document, read_document
from skill_runner.inputs.skill_files import (
    MAX_TEXT_BYTES,
    ZIPS,
    SkillFile,
    is_main_file,
    read_files,
)

_NOT_ENTERED = (".git", ".hg", ".svn", ".venv", "node_modules")
_MEANT_AS_TEXT = (
    ".md",
    ".txt",
    ".json",
    ".jsonl",
    ".yaml",
    ".yml",
    ".toml",
    ".csv",
    ".html",
    ".py",
    ".js",
    ".sh",
)
_LITTER = (".DS_Store", "__MACOSX", "__pycache__", "Thumbs.db")


@dataclass
class SkillOnDisk:
    path: Path
    given: Path  # the path that was named: its own, or that of a folder of Skills
    is_rest: bool = False  # the files that lie between the Skills in a folder of them
    files: list[SkillFile] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    extracted: set[str] = field(default_factory=set)  # documents that cannot be written back
    unchecked: list[str] = field(default_factory=list)  # text that could not be read
    listed: list[str] = field(default_factory=list)  # pictures, fonts and litter
    errors: list[str] = field(default_factory=list)

    @property
    def own_name(self) -> str:
        """The name of its folder or zip. The folder of Skills that was named is not shared."""
        is_container = self.is_rest and self.path == self.given
        return "" if is_container else self.path.resolve().name

    @cached_property
    def names(self) -> Names:
        return Names(names_of(self.own_name, self.path.is_file(), self.files), self.documents)

    @cached_property
    def is_one_file(self) -> bool:
        return self.path.is_file() and self.path.suffix.lower() not in ZIPS

    @property
    def audited(self) -> list[Document]:
        """Its texts, and then its names."""
        return [*self.documents, self.names.document]

    def links_out(self, file: SkillFile) -> bool:
        """Out of what is audited. Skills in one folder may share a file."""
        if not file.link:
            return False
        inner = "" if file.entries else self.path.relative_to(self.given).as_posix()
        skipped = any(part in _NOT_ENTERED for part in Path(file.link).parts)
        return skipped or replace(file, name=inner / file.name).links_out


def read_skills(path: Path, given: Path | None = None) -> Iterator[SkillOnDisk]:
    """A fault in one file is kept with its Skill, so that it hides no finding in another."""
    given = given or path
    try:
        entries = sorted(path.iterdir()) if path.is_dir() else []
    except OSError:
        entries = []  # reading it as one Skill names the fault
    if any(is_main_file(each.name) for each in entries) or not any(map(_holds_a_skill, entries)):
        yield _read(SkillOnDisk(path, given))
        return
    inner = [
        each
        for each in entries
        if _holds_a_skill(each) or (_is_entered(each) and not each.name.startswith("."))
    ]
    for each in inner:
        skills = list(read_skills(each, given))
        if not _holds_a_skill(each) and not any(map(_has_text, skills)):
            # A folder of images is no broken Skill.
            yield _read(SkillOnDisk(each, given, is_rest=True))
        else:
            yield from skills
    yield _read(SkillOnDisk(path, given, is_rest=True), frozenset(each.name for each in inner))


def _is_entered(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink() and path.name not in (*_NOT_ENTERED, *_LITTER)


def _holds_a_skill(path: Path) -> bool:
    if not _is_entered(path):
        return path.suffix.lower() in ZIPS and path.is_file() and not path.is_symlink()
    for _, folders, names in os.walk(path):
        folders[:] = (name for name in folders if name not in _NOT_ENTERED)
        if any(is_main_file(name) or name.lower().endswith(".skill") for name in names):
            return True
    return False


def _has_text(skill: SkillOnDisk) -> bool:
    return any(each.text.strip() for each in skill.documents)


def _is_linked_skill(link: Path) -> bool:
    """By names alone, and no deeper than a folder of Skills."""
    names = (each.name for pattern in ("*", "*/*") for each in link.glob(pattern))
    return link.suffix.lower() in ZIPS or any(map(is_main_file, names))


def _read(skill: SkillOnDisk, elsewhere: frozenset[str] = frozenset()) -> SkillOnDisk:
    def wanted(name: PurePosixPath) -> bool:
        skipped = [part for part in name.parts if part in (*_NOT_ENTERED, *_LITTER)]
        if skipped and (note := f"{skipped[0]}: not part of a Skill") not in skill.listed:
            skill.listed.append(note)
        return not skipped and name.parts[0] not in elsewhere

    try:
        skill.files = read_files(skill.path, wanted)
    except SkillLeakError as error:
        skill.errors.append(str(error))
    except OSError as error:
        skill.errors.append(f"Cannot read {error.filename}: {error.strerror}.")
    folders = {file.name.parent for file in skill.files if is_main_file(file.name.name)}
    room = MAX_TEXT_BYTES
    for file in skill.files:
        where = skill.path / file.name
        folder = next((each for each in file.name.parents if each in folders), None)
        if skill.links_out(file):
            if is_main_file(file.name.name):
                skill.errors.append(f"{where} links out of its Skill, so it is not read.")
            elif folder is None and _is_linked_skill(where):
                skill.errors.append(f"{where} is a link to a Skill. Name it, to audit it.")
            else:
                skill.unchecked.append(f"{file.name}: a link out of the Skill, not followed")
        elif not (file.link or file.is_folder) and (text := _text(skill, file, room)) is not None:
            room -= len(text)
            skill.documents.append(Document(str(file.name), text))
    for document in skill.documents:
        for start, is_picture in encoded_data(document.text):
            place = f"{document.name}:{document.line(start)}"
            if is_picture:
                skill.listed.append(f"{place}: a picture or font, not read")
            else:
                skill.unchecked.append(f"{place}: encoded data")
    # A script may be given each changed file, even an empty __init__.py.
    is_side_file = skill.path.is_file() and any(d.format != "prose" for d in skill.documents)
    is_shared = any(file.links_out and not skill.links_out(file) for file in skill.files)
    has_content = _has_text(skill) or skill.unchecked or is_side_file or is_shared
    if not (skill.errors or skill.is_rest or has_content):
        skill.errors.append(f"{skill.path} has no text to audit.")
    return skill


def _text(skill: SkillOnDisk, file: SkillFile, room: int) -> str | None:
    """Give the file's text, and note in the Skill whatever of it cannot be read."""
    if file.is_picture_or_font:
        skill.listed.append(f"{file.name}: a picture or font, not read")
    elif file.unopened:
        skill.unchecked.append(f"{file.name}: a zip that was not opened. {file.unopened}")
    elif is_document(file) and not file.fault:
        text, unread = read_document(file, room)
        skill.unchecked += (f"{file.name}: {part}" for part in unread)
        skill.extracted.add(str(file.name))
        return text or None
    else:
        try:
            return file.text(skill.path)
        except SkillLeakError as error:
            if file.fault or file.name.suffix.lower() in _MEANT_AS_TEXT:
                skill.errors.append(str(error))
            else:
                skill.unchecked.append(f"{file.name}: not text, or not UTF-8")
    return None
