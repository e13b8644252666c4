"""Reads Skills that were made elsewhere, however loosely they keep to the format."""

from collections.abc import Collection
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.skill_files import read_files
from skill_runner.inputs.user_ids import user_key
from skill_runner.skills import skill_name


def read_skills(folder: Path, users: Collection[str]) -> dict[str, str]:
    """Each subfolder, zip or Markdown file in the folder, under the user it is named for."""
    if not folder.is_dir():
        raise SkillLeakError(f"{folder} is not a folder of Skills.")
    owners = {name: user for user in users for name in (user_key(user), skill_name(user))}
    skills: dict[str, str] = {}
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and (
            path.is_dir() or path.suffix.lower() in (".md", ".skill")
        ):
            name = path.name if path.is_dir() else path.stem
            user = owners.get(user_key(name), name)
            if user in skills:
                raise SkillLeakError(f"{folder} has two Skills for {user}.")
            skills[user] = read_skill(path)
    if not skills:
        raise SkillLeakError(f"{folder} has no Skills. Name each folder or .md file for its user.")
    return skills


def read_skill(path: Path) -> str:
    """Every text file whole, front matter and side files too, as personal facts hide in both."""
    files = read_files(path, lambda name: not any(part.startswith(".") for part in name.parts))
    if outside := [file for file in files if file.links_out]:
        raise SkillLeakError(f"{path / outside[0].name} links to a file outside its Skill.")
    texts = (file.text(path) for file in files if not (file.is_binary or file.link))
    return "\n\n".join("\n".join(text.splitlines()).strip() for text in texts).strip()
