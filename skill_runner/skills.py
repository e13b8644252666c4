"""Writes Skills as the Agent Skills format requires."""

import re
from pathlib import Path

import yaml

from skill_runner.files import write_text
from skill_runner.hashing import digest


def skill_name(user: str) -> str:
    """A valid name that no other user's can equal. The user's id never becomes a path."""
    slug = re.sub(r"[^a-z0-9]+", "-", user.casefold())[:48].strip("-")
    return slug if slug == user else f"{slug or 'user'}-{digest(user)[:8]}"


def write_skill(folder: Path, description: str, body: str) -> None:
    front_matter = yaml.safe_dump(
        {"name": folder.name, "description": description}, sort_keys=False, allow_unicode=True
    )
    write_text(folder / "SKILL.md", f"---\n{front_matter}---\n\n{body}\n")
