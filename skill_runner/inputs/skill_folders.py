"""Reads Skills that were made elsewhere, however loosely they keep to the format."""

import json
from collections.abc import Collection
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.skills import skill_name

MAX_SKILL_BYTES = 10 * 2**20


def read_skills(folder: Path, users: Collection[str]) -> dict[str, str]:
    """Each Skill in the folder, a subfolder or a Markdown file, under the user it is named for."""
    if not folder.is_dir():
        raise SkillLeakError(f"{folder} is not a folder of Skills.")
    owners = {name: user for user in users for name in (user.casefold(), skill_name(user))}
    skills: dict[str, str] = {}
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and (path.is_dir() or path.suffix.lower() == ".md"):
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
    found = [path, *path.rglob("*")]
    files = [
        f
        for f in found
        if f.is_file() and not any(p.startswith(".") for p in f.relative_to(path).parts)
    ]
    if sum(file.stat().st_size for file in files) > MAX_SKILL_BYTES:
        raise SkillLeakError(f"The Skill {path} is over the limit of 10 MiB.")
    texts = []
    for file in sorted(files, key=lambda file: (file.name.casefold() != "skill.md", file)):
        if file != path and not file.resolve().is_relative_to(path.resolve()):
            raise SkillLeakError(f"{file} links to a file outside its Skill.")
        data = file.read_bytes()
        text = data.decode(json.detect_encoding(data), errors="replace")
        if "\0" not in text:  # or else it is an image or the like
            texts.append("\n".join(text.splitlines()).strip())
    return "\n\n".join(texts).strip()
