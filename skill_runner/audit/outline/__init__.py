"""Splits a file into blocks of text. A file of no known format is read as prose."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from skill_runner.audit.outline import code, markdown, structured
from skill_runner.audit.outline.block import Block

__all__ = ["Block", "blocks", "format_of"]

_SUFFIXES = {
    "prose": "md markdown mdx mdc txt rst",
    "log": "log",
    "names": "names",
    "json": "json jsonl ndjson ipynb",
    "keyed": "yaml yml ini cfg conf properties",
    "toml": "toml",
    "csv": "csv tsv",
    "markup": "html htm xhtml xml svg",
    "code": """
        py pyi pyw js mjs cjs jsx ts mts cts tsx vue svelte astro sh bash zsh fish ps1 psm1 bat cmd
        c h cc cpp hpp cs java kt kts scala groovy gradle go rs rb php pl pm lua r jl m swift dart
        ex exs erl hs ml clj scm el vim zig sol sql graphql gql proto prisma tf tfvars hcl bicep nix
        css scss sass less tcss xsd xsl dot sty cls bst bib mk cmake awk env lock map jsonc json5
        pem dockerfile makefile justfile gemfile rakefile gitignore gitattributes gitkeep npmrc
        bashrc zshrc editorconfig
    """,
}
_FORMATS = {suffix: name for name, held in _SUFFIXES.items() for suffix in held.split()}
_READERS: dict[str, Callable[[str], Iterator[Block]]] = {
    "prose": markdown.markdown,
    "log": markdown.log,
    "names": structured.names,
    "json": structured.json,
    "keyed": structured.keyed,
    "toml": structured.toml,
    "csv": structured.csv,
    "markup": code.markup,
    "code": code.source_code,
}


def format_of(name: str, text: str) -> str:
    """By the last suffix that is known, so that "run.py.bak" is code."""
    stem, *suffixes = PurePosixPath(name).name.lower().split(".")
    known = (_FORMATS[each] for each in reversed(suffixes or [stem]) if each in _FORMATS)
    found = next(known, "code" if text.startswith("#!") else "prose")
    return "prose" if found == "json" and text.lstrip()[:1].isalpha() else found


def blocks(form: str, text: str) -> Iterator[Block]:
    return _READERS[form](text)
