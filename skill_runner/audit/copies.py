"""Writes cleaned copies of Skills. The originals are only ever read."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from skill_runner.audit.documents import Document
from skill_runner.audit.skills import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.files import make_private_folder
from skill_runner.inputs.skill_files import ZIPS, SkillFile


def refuse_within(out: Path, originals: Sequence[Path], option: str) -> None:
    for original in originals:
        if out.resolve().is_relative_to(original.resolve()):
            raise SkillLeakError(f"{option} {out} would write into {original}. Name another place.")


def places(skills: Sequence[Skill], given: Sequence[Path], out: Path) -> list[Path]:
    """Where each copy goes. OUT stands for the one path given, or else holds them by name."""
    refuse_within(out, given, "--fix")
    if out.is_symlink() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise SkillLeakError(f"--fix {out} exists. Name a new or empty folder.")
    found = []
    for skill in skills:
        root = skill.given
        same_form = root.is_dir() or (out.suffix and out.suffix.lower() == root.suffix.lower())
        top = out if len(given) == 1 and same_form else out / root.resolve().name
        found.append(top / skill.path.relative_to(root))
    if len(set(found)) < len(found):
        raise SkillLeakError("Two Skills have the same name. Fix them one at a time.")
    return found


def write_copy(skill: Skill, cleaned: Sequence[Document], place: Path) -> None:
    """In the form of the original: a folder, a file or a zip."""
    files = list(_files(skill, cleaned))
    make_private_folder(place if skill.path.is_dir() else place.parent)
    if skill.path.is_dir():
        for file, data in files:
            _write(place / file.name, file, data)
    elif skill.path.suffix.lower() in ZIPS:
        with place.open("xb") as stream:
            stream.write(_zipped(files))
    else:
        _write(place, *files[0])


def _files(skill: Skill, cleaned: Sequence[Document]) -> Iterator[tuple[SkillFile, bytes]]:
    changed = {
        new.name: new.text
        for old, new in zip(skill.documents, cleaned, strict=True)
        if old is not new
    }
    for file in skill.files:
        if (text := changed.get(str(file.name))) is not None:
            newline = "\r\n" if "\r\n" in file.text(skill.path) else "\n"
            yield file, text.replace("\n", newline).encode(file.encoding)
        elif not skill.links_out(file):
            yield file, file.link.encode(errors="replace") if file.link else file.data


def _zipped(files: Sequence[tuple[SkillFile, bytes]], depth: int = 0) -> bytes:
    """With the original's names, modes and inner zips, but not its comments, which are unread."""
    by_entry = defaultdict(list)
    for file, data in files:
        by_entry[file.entries[depth]].append((file, data))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for old, held in by_entry.items():
            new = zipfile.ZipInfo(old.filename, old.date_time)
            new.create_system, new.external_attr = old.create_system, old.external_attr
            file, data = held[0]
            data = data if old is file.entries[-1] else _zipped(held, depth + 1)
            archive.writestr(new, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _write(path: Path, file: SkillFile, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if file.link:
        path.symlink_to(file.link)
        return
    with path.open("xb") as stream:
        stream.write(data)
    if file.executable:
        path.chmod(path.stat().st_mode | 0o111)
