"""Skills that were made elsewhere, standing in for a method."""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from skill_runner.cross_user.data import Group
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.skill_folders import read_skill

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


def read_external_skills(folder: Path, groups: Sequence[Group]) -> dict[str, Skill]:
    """Read each group's Skill from a folder, by the group's id.

    The folder is one Skill for them all, or holds a folder, .md or .skill file named for each,
    by its id or its blind one.

    Raises:
        SkillLeakError: If it holds no Skill, two for one group, or one named for no group.
    """
    ids = [group.group_id for group in groups]
    entries = [each for each in sorted(folder.iterdir()) if each.name[0] not in "._"]
    if any(each.name.lower() == "skill.md" for each in entries):
        return dict.fromkeys(ids, _skill(folder))
    skills, unblinded = {}, {group.blind_id: group.group_id for group in groups}
    for path in entries:
        name = path.name.lower().removesuffix(".md").removesuffix(".skill")
        name = unblinded.get(name, name)
        if name in skills:
            raise SkillLeakError(f"{folder} has two Skills for {name}.")
        if name in ids:
            skills[name] = _skill(path)
        elif path.is_dir() or (path.suffix.lower() in (".md", ".skill") and name != "readme"):
            raise SkillLeakError(
                f"{path} is not a Skill named for a group of {groups[0].design}, such as {ids[0]}."
            )
    if not skills:
        raise SkillLeakError(f"{folder} has no SKILL.md, and no Skill named for a group.")
    return skills


def _skill(path: Path) -> Skill:
    """Read all of a Skill but its name, so that a copy of the Original Skill equals it."""
    text = read_skill(path)
    front = _FRONT_MATTER.match(text)
    description, rest = _front_matter(front[1]) if front else ("", "")
    body = text[front.end() if front else 0 :].strip()
    return Skill(description=description, body=f"{body}\n\n{rest.strip()}".strip())


def _front_matter(text: str) -> tuple[str, str]:
    """Give the description, and the text of every other key but the name."""
    try:
        keys = yaml.load(text, yaml.BaseLoader)  # every value stays a string
    except (yaml.YAMLError, RecursionError):
        keys = None
    if not isinstance(keys, dict) or not isinstance(keys.get("description", ""), str):
        # An unquoted colon in the description is common.
        found = re.search(r"^description:(.*)", text, re.MULTILINE)
        return found[1].strip() if found else "", re.sub(r"(?m)^(name|description):.*", "", text)
    rest = {key: value for key, value in keys.items() if key not in ("name", "description")}
    written = yaml.safe_dump(rest, allow_unicode=True, width=10**6) if rest else ""
    return keys.get("description", "").strip(), written
