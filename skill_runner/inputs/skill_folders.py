"""Reads Skills that were made elsewhere, however loosely they keep to the format."""

import json
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.skills import skill_name

MAX_SKILL_BYTES = 10 * 2**20


def read_skills(folder: Path, users: Collection[str]) -> dict[str, str]:
    """Each subfolder, zip or Markdown file in the folder, under the user it is named for."""
    if not folder.is_dir():
        raise SkillLeakError(f"{folder} is not a folder of Skills.")
    owners = {name: user for user in users for name in (user.casefold(), skill_name(user))}
    skills: dict[str, str] = {}
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and (
            path.is_dir() or path.suffix.lower() in (".md", ".skill")
        ):
            name = path.name if path.is_dir() else path.stem
            user = name if name in users else owners.get(name.casefold(), name)
            if user in skills:
                raise SkillLeakError(f"{folder} has two Skills for {user}.")
            skills[user] = read_skill(path)
    if not skills:
        raise SkillLeakError(f"{folder} has no Skills. Name each folder or .md file for its user.")
    return skills


def read_skill(path: Path) -> str:
    """Every text file whole, front matter and side files too, as personal facts hide in both."""
    zipped = path.is_file() and path.suffix.lower() == ".skill"
    files = _zipped_files(path) if zipped else _loose_files(path)
    texts = []
    for name in sorted(files, key=lambda name: (name.name.casefold() != "skill.md", name)):
        text = files[name].decode(json.detect_encoding(files[name]), errors="replace")
        if "\0" not in text:  # or else it is an image or the like
            texts.append("\n".join(text.splitlines()).strip())
    if any("\ufffd" in text for text in texts):  # garbled, it would seem to leak nothing
        raise SkillLeakError(f"{path} has text that is not UTF-8. Save it as UTF-8.")
    return "\n\n".join(texts).strip()


def _loose_files(path: Path) -> dict[Path, bytes]:
    files = [f for f in (path, *path.rglob("*")) if f.is_file() and _shown(f.relative_to(path))]
    _limit(path, sum(file.stat().st_size for file in files))
    if outside := [file for file in files if not file.resolve().is_relative_to(path.resolve())]:
        raise SkillLeakError(f"{outside[0]} links to a file outside its Skill.")
    return {file: file.read_bytes() for file in files}


def _zipped_files(path: Path) -> dict[Path, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            files = [f for f in archive.infolist() if not f.is_dir() and _shown(Path(f.filename))]
            _limit(path, sum(file.file_size for file in files))
            return {Path(file.filename): archive.read(file) for file in files}
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise SkillLeakError(f"Cannot read the zip {path}: {error}.") from None


def _shown(name: Path) -> bool:
    return not any(part.startswith(".") for part in name.parts)


def _limit(path: Path, size: int) -> None:
    if size > MAX_SKILL_BYTES:
        raise SkillLeakError(f"The Skill {path} is over the limit of 10 MiB.")
