"""Writes files whole or not at all, readable by their owner alone."""

import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel


def make_private_folder(path: Path) -> None:
    """Make a folder and its parents, for their owner alone."""
    if not path.parent.exists():
        make_private_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a kill never leaves half of one."""
    make_private_folder(path.parent)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def write_rows(path: Path, rows: Iterable[BaseModel]) -> None:
    """Write JSON lines, as `write_text` writes text."""
    write_text(path, "".join(row.model_dump_json() + "\n" for row in rows))
