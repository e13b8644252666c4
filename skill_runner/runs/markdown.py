"""Keeps users' and models' text from becoming markup in Markdown."""

import re

from skill_runner.progress import printable

# All that could open markup or a link, but for an interval's bracket and a name's underscore.
_MARKUP = re.compile(
    r"[\\`*<>|&~$#@]|\[(?![-\d.]+, [-\d.]+\](?![(\[:]))|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\."
)


def escape(text: object) -> str:
    """Escape text that stands within a line. It is not safe at the start of one."""
    return _MARKUP.sub(r"\\\g<0>", one_line(str(text)).strip())


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
