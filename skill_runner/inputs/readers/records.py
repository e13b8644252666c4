"""Takes text from tools' records, whose shapes change with every release."""

import re
from typing import Any

SNAKE_CASE = r"[a-z]+(?:_[a-z]+)+"  # how Codex and Cursor name their tags
_SPEECH = (None, "text", "Text", "input_text", "output_text")


def at(record: Any, *keys: str) -> Any:
    """The value under the nested keys, or None."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def text_at(record: Any, *keys: str) -> str:
    return value if isinstance(value := at(record, *keys), str) else ""


def items_at(record: Any, *keys: str) -> list[Any]:
    return value if isinstance(value := at(record, *keys), list) else []


def texts(content: Any) -> list[str]:
    """The text blocks of a message, without pictures, reasoning and tools' traffic."""
    return [
        part if isinstance(part, str) else text_at(part, "text")
        for part in (content if isinstance(content, list) else [content])
        if at(part, "type") in _SPEECH and not at(part, "thought")
    ]


def joined(parts: list[str]) -> str:
    return "\n".join(part for part in parts if part.strip()).strip()


def block_pattern(tags: str) -> re.Pattern[str]:
    """Matches `<tag>...</tag>`, but not a tag within a sentence. `tags` is a pattern of names."""
    opening = rf"(?:^|(?<=>))[ \t]*<(?P<tag>{tags})(?:\s[^<>]*)?>"
    return re.compile(rf"(?ms){opening}(?P<body>.*?)(?:(?P<end></(?P=tag)>)|\Z)")


def without_blocks(text: str, tags: str) -> str:
    """Remove the blocks that a tool put in. An unclosed one goes only if it comes first."""
    blocks = block_pattern(tags)
    kept = blocks.sub(lambda it: "" if it["end"] or not it.start() else it[0], text.strip())
    return kept.strip()


def between(text: str, opening: str, closing: str) -> str:
    """What stands between the first `opening` and the last `closing`, or else the end."""
    return text.partition(opening)[2].rsplit(closing, 1)[0]
