"""Finds the Skills that changed files belong to, for the pre-commit hook."""

from collections.abc import Sequence
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.archives import open_zip
from skill_runner.inputs.skill_files import LIMITS, is_main_file


def skills_of(files: Sequence[Path]) -> list[Path]:
    """Give the paths to audit, none within another. A file of no Skill is passed over."""
    found = {skill for file in files if (skill := _skill_of(file))}
    return sorted(skill for skill in found if found.isdisjoint(skill.parents))


def _skill_of(file: Path) -> Path | None:
    here = Path.cwd()
    file = file.relative_to(here) if file.is_relative_to(here) else file
    for folder in reversed(file.parents):  # the outermost, since it is shared with all it holds
        if any(folder.glob("[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]")):
            return folder
    if _is_packed_skill(file):
        return file
    # What lies between Skills, or in one with no SKILL.md, is audited with its neighbours.
    return next((folder for folder in file.parents if folder.name.lower() == "skills"), None)


def _is_packed_skill(file: Path) -> bool:
    if file.suffix.lower() != ".zip":
        return file.suffix.lower() == ".skill"
    try:
        with open_zip(file, LIMITS, lambda name: is_main_file(name.name)) as main_files:
            return bool(main_files)
    except SkillLeakError:
        return False
