"""Gemini's activity from Google Takeout: `MyActivity.json` or `MyActivity.html`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from skill_runner.inputs.conversation import Conversation, conversation_of
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.html_text import text_of_html
from skill_runner.inputs.readers.records import at, items_at, joined, text_at
from skill_runner.inputs.tables import OtherData

_PRODUCT = re.compile("Gemini|Bard")
_PROMPTED = re.compile(r"Prompted\s")
_OTHER_ACTIVITY = re.compile(r"(Used|Created|Gave feedback|Selected|Cleared|Searched for)\b")
_LOCAL_LABEL = re.compile(r"[^\n:：\d]{1,30}(?::\s|：)")  # as in "Eingegebener Prompt: "
_ENTRY = '<div class="outer-cell'
_TIME = re.compile(r".{0,30}\d{4}.{0,30}\d[:.]\d\d[:.]\d\d.{0,20}")
_CHUNK_CHARACTERS = 2**20


def recognises(record: Any) -> bool:
    return all(text_at(record, key) for key in ("header", "title", "time"))


def read(records: Iterable[Any], file: HistoryFile) -> Iterator[Conversation]:
    """Takeout keeps no threads, so each prompt and its answer are a conversation."""
    labels: set[str] = set()
    for record in records:
        title = text_at(record, "title")
        if not _PRODUCT.search(str([at(record, "header"), at(record, "products")])):
            continue
        answers = items_at(record, "safeHtmlItem")
        answer = joined([text_of_html(text_at(each, "html")) for each in answers])
        prompt = _prompt(title, bool(answer), labels)
        if file.is_new(at(record, "time"), title):
            name = f"Gemini, {text_at(record, 'time')}"
            yield conversation_of(name, [("user", prompt), ("assistant", answer)])


def _prompt(title: str, is_answered: bool, labels: set[str]) -> str:
    """In another language, a prompt is known by its answer, or by an answered one's label."""
    if found := _PROMPTED.match(title):
        return title[found.end() :]
    label = found[0] if (found := _LOCAL_LABEL.match(title)) else ""
    if _OTHER_ACTIVITY.match(title):
        return ""
    if label and (is_answered or "prompt" in label.casefold()):
        labels.add(label)
    return title.removeprefix(label) if is_answered or label in labels else ""


def read_html(file: HistoryFile) -> Iterator[Conversation]:
    with file.open_text() as text:
        entries = _entries(text)
        next(entries)  # the page's styles
        if not (first := next(entries, None)):
            raise OtherData(f"{file.path} is a web page, and not Takeout's. Save it as text.")
        yield from read(map(_record, chain([first], entries)), file)


def _entries(text: IO[str]) -> Iterator[str]:
    rest = ""
    while chunk := text.read(max(_CHUNK_CHARACTERS, len(rest))):
        *whole, rest = (rest + chunk).split(_ENTRY)
        yield from whole
    yield rest


def _record(entry: str) -> dict[str, Any]:
    """The entry as JSON has it. Its first cell holds the title, the time and then the answer."""
    header, body, *_ = *entry.split('<div class="content-cell'), ""
    lines = re.split(r"<br ?/?>", body.partition(">")[2])
    texts = [text_of_html(line.replace("\n", "<br>")) for line in lines]
    time = next((n for n, text in enumerate(texts) if n and _TIME.fullmatch(text)), len(texts))
    return {
        "header": text_of_html(header.partition(">")[2]),
        "title": "\n".join(texts[:time]),
        "time": "".join(texts[time : time + 1]),
        "safeHtmlItem": [{"html": "<br>".join(lines[time + 1 :])}],
    }
