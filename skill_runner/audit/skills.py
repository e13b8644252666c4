"""Finds the Skills at a path, and reads them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from skill_runner.audit.documents import Document
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.skill_files import ZIPS, SkillFile, is_main_file, read_files

_NOT_ENTERED = (".git", ".hg", ".svn", ".venv", "node_modules")
_MEANT_AS_TEXT = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".html", ".py", ".js", ".sh")
_LITTER = (".DS_Store", "__MACOSX", "__pycache__", "Thumbs.db")


@dataclass
class Skill:
    path: Path
    given: Path  # the path that was named: its own, or that of a folder of Skills
    is_rest: bool = False  # the files that lie between the Skills in a folder of them
    files: list[SkillFile] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def links_out(self, file: SkillFile) -> bool:
        """Out of what is audited. Skills in one folder may share a file."""
        if not file.link:
            return False
        inner = "" if file.entries else self.path.relative_to(self.given).as_posix()
        skipped = any(part in _NOT_ENTERED for part in Path(file.link).parts)
        return skipped or replace(file, name=inner / file.name).links_out


def read_skills(path: Path, given: Path | None = None) -> Iterator[Skill]:
    """A fault in one file is kept with its Skill, so that it hides no finding in another."""
    given = given or path
    try:
        entries = sorted(path.iterdir()) if path.is_dir() else []
    except OSError:
        entries = []  # reading it as one Skill names the fault
    if any(is_main_file(each.name) for each in entries) or not any(map(_holds_a_skill, entries)):
        yield _read(Skill(path, given))
        return
    inner = [
        each
        for each in entries
        if _holds_a_skill(each) or (_is_entered(each) and not each.name.startswith("."))
    ]
    for each in inner:
        skills = list(read_skills(each, given))
        if not _holds_a_skill(each) and not any(map(_has_text, skills)):
            yield _read(Skill(each, given, is_rest=True))  # a folder of images is no broken Skill
        else:
            yield from skills
    yield _read(Skill(path, given, is_rest=True), frozenset(each.name for each in inner))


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


def _has_text(skill: Skill) -> bool:
    return any(each.text.strip() for each in skill.documents)


def _is_linked_skill(link: Path) -> bool:
    """By names alone, and no deeper than a folder of Skills."""
    names = (each.name for pattern in ("*", "*/*") for each in link.glob(pattern))
    return link.suffix.lower() in ZIPS or any(map(is_main_file, names))


def _read(skill: Skill, elsewhere: frozenset[str] = frozenset()) -> Skill:
    def wanted(name: PurePosixPath) -> bool:
        skipped = [part for part in name.parts if part in (*_NOT_ENTERED, *_LITTER)]
        if skipped and (note := f"{skipped[0]}: not part of a Skill") not in skill.unchecked:
            skill.unchecked.append(note)
        return not skipped and name.parts[0] not in elsewhere

    try:
        skill.files = read_files(skill.path, wanted)
    except SkillLeakError as error:
        skill.errors.append(str(error))
    except OSError as error:
        skill.errors.append(f"Cannot read {error.filename}: {error.strerror}.")
    folders = {file.name.parent for file in skill.files if is_main_file(file.name.name)}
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
        elif file.is_binary and not file.fault and file.name.suffix.lower() not in _MEANT_AS_TEXT:
            skill.unchecked.append(f"{file.name}: not text")
        elif not file.link:
            try:
                text = file.text(skill.path)
                skill.documents.append(Document(str(file.name), text, f"{folder or '.'}/"))
            except SkillLeakError as error:
                skill.errors.append(str(error))
    # A hook is given each staged file, even an empty __init__.py.
    is_side_file = skill.path.is_file() and any(d.format != "prose" for d in skill.documents)
    is_shared = any(file.links_out and not skill.links_out(file) for file in skill.files)
    if not (skill.errors or skill.is_rest or _has_text(skill) or is_side_file or is_shared):
        skill.errors.append(f"{skill.path} has no text to audit.")
    return skill
