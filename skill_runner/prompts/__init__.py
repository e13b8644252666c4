"""Prompts are files here, so that a run can record their hashes."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from skill_runner.hashing import digest

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True
)


def render(name: str, /, **values: object) -> str:
    """Fill in the prompt `folder/name`."""
    return _TEMPLATES.get_template(f"{name}.jinja").render(**values).strip()


def hashes(*folders: str) -> dict[str, str]:
    """Hash each prompt in these folders, for a run to record."""
    paths = sorted(path for folder in folders for path in _FOLDER.glob(f"{folder}/*.jinja"))
    return {f"{path.parent.name}/{path.stem}": digest(path.read_text("utf-8")) for path in paths}
