"""Splits a file into blocks of text. A file of no known format is read as prose."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath

from pygments.lexers import get_all_lexers

from skill_runner.audit.outline import code, markdown, structured
from skill_runner.audit.outline.block import Block

__all__ = ["Block", "blocks", "format_of"]

_SUFFIXES = {
    "prose": "md markdown mdx mdc txt text plaintext rst log email",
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
    "names": structured.names,
    "json": structured.json,
    "keyed": structured.keyed,
    "toml": structured.toml,
    "csv": structured.csv,
    "markup": code.markup,
    "code": code.source_code,
}
_WORDY_LINE = re.compile(r"^(?=.*\w).+", re.MULTILINE)
_ONLY_SYNTAX = re.compile(r"[\s>*+\d.)-]*+(?:[`~]{3}.*)?|\s*+(?:</?[\w:.-]++\s*+/?>\s*+)++")
_NOT_DATA = re.compile(r"//|\.\.\.|^[ \t]*+[^\W\d]++[ :][^=]", re.MULTILINE)


def format_of(name: str, text: str) -> str:
    """By the last suffix that is known, so that "run.py.bak" is code."""
    stem, *suffixes = PurePosixPath(name).name.lower().split(".")
    known = (_FORMATS[each] for each in reversed(suffixes or [stem]) if each in _FORMATS)
    found = next(known, "code" if text.startswith("#!") else "prose")
    return "prose" if found == "json" and text.lstrip()[:1].isalpha() else found


def blocks(form: str, text: str) -> list[Block]:
    """In order. A line that its format's reader passes over is taken as code, so none is lost."""
    read = markdown.markdown(text, _fenced) if form == "prose" else _READERS[form](text)
    found, done = [], 0
    for block in (*(each for each in read if each.start < each.end), None):
        end = max(text.rfind("\n", done, block.start), done) if block else len(text)
        for line in _WORDY_LINE.finditer(text, done, end):
            if not _ONLY_SYNTAX.fullmatch(line[0]):
                found.append(Block(*line.span(), "code", "code"))
        if block:
            found.append(block)
            done = block.end
    return found


def _fenced(language: str, text: str) -> Iterator[Block]:
    """What a fence holds is read as a file of its language is. A fence within it is only lines."""
    name = language.lower()
    form = _FORMATS.get(name, "code" if name in _programming_languages() else "prose")
    if form == "prose":
        return markdown.markdown(text, lambda _, inner: code.source_code(inner))
    is_sketch = form in ("json", "toml") and _NOT_DATA.search(text)
    return code.source_code(text) if is_sketch else _READERS[form](text)


@cache
def _programming_languages() -> frozenset[str]:
    return frozenset(name for _, names, *_ in get_all_lexers(plugins=False) for name in names)
