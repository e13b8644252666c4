"""Makes cleaned copies of Skills. The originals are only ever read."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from skill_runner.audit.auditor import Audit, Auditor
from skill_runner.audit.documents import Document
from skill_runner.audit.names import Names
from skill_runner.audit.renaming import Renames
from skill_runner.audit.skills import SkillOnDisk
from skill_runner.errors import SkillLeakError
from skill_runner.files import make_private_folder
from skill_runner.inputs.skill_files import ZIPS, SkillFile

Content = tuple[SkillFile, bytes]


@dataclass(frozen=True)
class Copy:
    original: SkillOnDisk
    path: Path
    renames: Renames
    names: Names
    audit: Audit
    documents: dict[Document, Document]  # each that is in the copy, under its original
    left_out: list[str]  # files with findings that cannot be cleaned


def refuse_within(out: Path, originals: Sequence[Path], option: str) -> None:
    for original in originals:
        if out.resolve().is_relative_to(original.resolve()):
            raise SkillLeakError(f"{option} {out} would write into {original}. Name another place.")


def places_in(out: Path, skills: Sequence[SkillOnDisk], given: Sequence[Path]) -> list[Path]:
    """Say where in OUT each copy goes. OUT stands for the one path given, or holds them by name."""
    refuse_within(out, given, "--fix")
    if out.is_symlink() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise SkillLeakError(f"--fix {out} exists. Name a new or empty folder.")
    found = []
    for skill in skills:
        root = skill.given
        same_suffix = out.suffix and out.suffix.lower() == root.suffix.lower() and not out.is_dir()
        top = "" if len(given) == 1 and (root.is_dir() or same_suffix) else root.resolve().name
        found.append(top / skill.path.relative_to(root))
    if len(set(found)) < len(found):
        raise SkillLeakError("Two Skills have the same name. Fix them one at a time.")
    return found


def cleaned_copies(
    auditor: Auditor,
    skills: Sequence[SkillOnDisk],
    audits: Sequence[Audit],
    places: Sequence[Path],
    out: Path,
) -> list[Copy]:
    """Clean the names first, so that a reference follows its file before the fix can alter it."""
    found = (f for s, a in zip(skills, audits, strict=True) for f in s.names.locate(a.findings))
    renames = Renames(found, (name.text for skill in skills for name in skill.names.names))
    paths = [out / renames.path(str(place)) for place in places]
    names = [skill.names for skill in skills]
    if renames.new:
        names = [_renamed_names(s, renames, path) for s, path in zip(skills, paths, strict=True)]
        former = [skill.own_name for skill in skills if skill.own_name in renames.new]
        auditor = replace(auditor, former_names=former)
        audits = auditor.audit(
            [
                [*(_renamed(skill, each, renames) for each in skill.documents), its.document]
                for skill, its in zip(skills, names, strict=True)
            ]
        )
    each_skill = zip(skills, paths, names, audits, auditor.fix(audits), strict=True)
    return [_copy(renames, *each) for each in each_skill]


def write_copies(copies: Sequence[Copy], out: Path) -> None:
    """Write them beside their place and then move them there, so that none appears in part."""
    exists = out.is_dir()  # it may be a mount point or the current folder, which cannot be replaced
    try:
        make_private_folder(out.parent)
        with TemporaryDirectory(prefix=".partial-", dir=out if exists else out.parent) as folder:
            draft = Path(folder, "copy")
            for copy in copies:
                _write_copy(copy, draft / copy.path.relative_to(out))
            if draft.exists():
                for each in list(draft.iterdir()) if exists else [draft]:
                    each.rename(out / each.relative_to(draft))
    except OSError as error:
        raise SkillLeakError(f"Cannot write {out}: {error.strerror}. No copy was made.") from None


def _renamed_names(skill: SkillOnDisk, renames: Renames, path: Path) -> Names:
    names = [
        replace(name, text=renames.path(name.text), file=renames.path(name.file))
        for name in skill.names.names
    ]
    if (
        names and skill.names.names[0].text == skill.own_name
    ):  # the user may have given the copy its old name
        names[0] = replace(names[0], text=path.resolve().name)
    return Names(names, skill.documents)


def _renamed(skill: SkillOnDisk, old: Document, renames: Renames) -> Document:
    text = old.text if old.name in skill.extracted else renames.text(old.text)
    return Document(renames.path(old.name), text)


def _copy(
    renames: Renames, skill: SkillOnDisk, path: Path, names: Names, before: Audit, after: Audit
) -> Copy:
    leaking = {finding.document for finding in (*before.findings, *after.findings)}
    comments = {str(file.name) for file in skill.files if file.is_comment}
    documents, left_out = {}, []
    for old, renamed, new in zip(skill.documents, before.documents, after.documents, strict=False):
        if old.name in skill.extracted and (new.text != old.text or {renamed, new} & leaking):
            left_out.append(old.name)
        elif old.name not in comments:
            documents[old] = new
    kept = set(documents.values())
    findings = [each for each in after.findings if each.document in kept]
    findings += (each for each in before.findings if each.document is names.document)
    audit = replace(after, documents=list(documents.values()), findings=findings)
    return Copy(skill, path, renames, names, audit, documents, left_out)


def _write_copy(copy: Copy, place: Path) -> None:
    """Write it in the form of the original: a folder, a file or a zip."""
    skill, contents = copy.original, list(_contents(copy))
    make_private_folder(place if skill.path.is_dir() else place.parent)
    if skill.path.is_dir():
        zips: dict[PurePosixPath, list[Content]] = defaultdict(list)
        for file, data in contents:
            if file.zip_name:
                zips[file.zip_name].append((file, data))
            else:
                _write(place / copy.renames.path(str(file.name)), file, data)
        for name, held in zips.items():
            path = place / copy.renames.path(str(name))
            _write(path, SkillFile(name), _zipped(held, copy.renames))
    elif skill.path.suffix.lower() in ZIPS:
        _write(place, SkillFile(PurePosixPath()), _zipped(contents, copy.renames))
    elif contents:
        _write(place, *contents[0])


def _contents(copy: Copy) -> Iterator[Content]:
    skill, left_out = copy.original, set(copy.left_out)
    changed = {old.name: new.text for old, new in copy.documents.items() if old.text != new.text}
    for file in skill.files:
        if file.is_comment or str(file.name) in left_out or skill.links_out(file):
            continue
        if file.link:
            link = copy.renames.path(file.link)
            yield replace(file, link=link), link.encode(errors="replace")
        elif (text := changed.get(str(file.name))) is not None:
            newline = "\r\n" if "\r\n" in file.text(skill.path) else "\n"
            yield file, text.replace("\n", newline).encode(file.encoding)
        else:
            yield file, file.data


def _zipped(contents: Sequence[Content], renames: Renames, depth: int = 0) -> bytes:
    """Pack them with the original's modes and inner zips, but not its comments."""
    by_entry = defaultdict(list)
    for file, data in contents:
        by_entry[file.entries[depth]].append((file, data))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for old, held in by_entry.items():
            new = zipfile.ZipInfo(renames.path(old.filename), old.date_time)
            new.create_system, new.external_attr = old.create_system, old.external_attr
            file, data = held[0]
            data = data if old is file.entries[-1] else _zipped(held, renames, depth + 1)
            archive.writestr(new, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _write(path: Path, file: SkillFile, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if file.link:
        path.symlink_to(file.link)
    elif file.is_folder:
        path.mkdir(exist_ok=True)
    else:
        with path.open("xb") as stream:
            stream.write(data)
        if file.executable:
            path.chmod(path.stat().st_mode | 0o111)
