"""Renders HTML pages. Users' and models' text is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent.parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, /, **values: object) -> str:
    """Fill in a template, which is named by its path within the package."""
    return _PAGES.get_template(template).render(**values)
