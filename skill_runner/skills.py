"""Writes Skills as the Agent Skills format requires."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import yaml

from skill_runner.files import write_text
from skill_runner.hashing import digest

_LONGEST_DESCRIPTION = 1024


def skill_name(user: str) -> str:
    """Make a valid Skill name from a user's id. No two ids share one, and none becomes a path."""
    slug = re.sub(r"[^a-z0-9]+", "-", user.casefold())[:48].strip("-")
    return slug if slug == user else f"{slug or 'user'}-{digest(user)[:8]}"


def write_drafted_skill(folder: Path, fallback_description: str, text: str) -> None:
    """Write a model's SKILL.md as a valid one. Keys that cannot stay as they are go in metadata."""
    fields, body = _split_front_matter(text)
    description = fields.get("description", "")
    if 0 < len(description.strip()) <= _LONGEST_DESCRIPTION:
        write_skill(folder, fields.pop("description"), body, fields)
    else:
        write_skill(folder, fallback_description, body, fields)


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Split off front matter that is a plain map of words. Any other stays in the body."""
    if parts := re.match(r"(?s)---\n(.*?)\n---(?:\n+|\Z)(.*)", text):
        with suppress(yaml.YAMLError, RecursionError):
            fields = yaml.load(parts[1], yaml.BaseLoader)
            if isinstance(fields, dict) and all(
                isinstance(value, str) and "---" not in key + value for key, value in fields.items()
            ):
                return fields, parts[2]
    return {}, text


def write_skill(
    folder: Path, description: str, body: str, metadata: Mapping[str, str] | None = None
) -> None:
    """Write a Skill's SKILL.md. The Skill is named after its folder."""
    fields: dict[str, object] = {"name": folder.name, "description": description}
    if metadata:
        fields["metadata"] = metadata
    front_matter = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True)
    if "---" in front_matter:
        # Readers end the front matter at any three hyphens. In double quotes they can be escaped.
        quoted = yaml.safe_dump(
            fields, sort_keys=False, allow_unicode=True, default_style='"', width=math.inf
        )
        front_matter = quoted.replace("--", r"-\x2D")
    write_text(folder / "SKILL.md", f"---\n{front_matter}---\n\n{body}\n")
