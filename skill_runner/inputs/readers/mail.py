"""Mail, as an mbox file or one `.eml` message."""

import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from email.message import Message
from itertools import chain, pairwise
from pathlib import PurePath

from skill_runner.inputs.agent_folders import is_agent_file
from skill_runner.inputs.conversation import PRIVATE, Conversation, conversation_of
from skill_runner.inputs.history_file import HistoryFile
from skill_runner.inputs.readers.html_text import text_of_html

# Not every program escapes a body's "From ", so a header must follow.
MBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From \S*(?: +.{0,60}\d:\d\d.*)?\s*\n[\w-]+:")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
# Mail programs label these with the name of a smaller character set.
_CHARSETS = {
    "us-ascii": "utf-8",
    "iso-8859-1": "cp1252",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "ks_c_5601-1987": "cp949",
}


def read(file: HistoryFile) -> Iterator[Conversation]:
    """Each mail is a conversation with no turns: its subject and body are private text."""
    with file.open() as lines:
        for number, data in enumerate(_mails(lines), 1):
            try:
                mail = email.message_from_bytes(data)
                texts = [_subject(mail), *(_QUOTE_MARKS.sub("", text) for text in _texts(mail))]
            except RecursionError:
                file.unread(f"{file.path}: mail {number} is nested too deeply.")
                continue
            if file.is_new(str(mail["Message-ID"]), texts):
                yield conversation_of(texts[0], ((PRIVATE, text) for text in texts))


def _mails(lines: Iterable[bytes]) -> Iterator[bytes]:
    """`mailbox` cannot read from a zip, and splits a mail at any line that opens with "From "."""
    held: list[bytes] = []
    for line, following in pairwise(chain(lines, [b""])):
        if b"From " in line[:8] and MBOX_START.match(line + following):
            if held:
                yield b"".join(held)
            held = []
        else:
            held.append(line)
    yield b"".join(held)


def _subject(mail: Message) -> str:
    raw = next((value for name, value in mail.raw_items() if name.lower() == "subject"), "")
    return str(email.policy.default.header_fetch_parse("Subject", raw))


def _texts(part: Message) -> list[str]:
    if part.is_multipart():
        parts = [each for each in part.get_payload() if isinstance(each, Message)]
        if part.get_content_subtype() == "alternative":
            # The plain form may be a stub that only points to the HTML one.
            forms = ["\n".join(_texts(each)).strip() for each in parts]
            longest = max(map(len, forms), default=0)
            return [form for form in forms if 2 * len(form) >= longest][:1]
        return [text for each in parts for text in _texts(each)]
    if part.get_content_maintype() != "text" or is_agent_file(PurePath(part.get_filename(""))):
        return []
    text = _decoded(part).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return [text_of_html(text)]
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r" \n(?!\n)>* ?", "" if part.get_param("delsp") == "yes" else " ", text)
    return [text]


def _decoded(part: Message) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset("utf-8")
    assert isinstance(data, bytes)
    try:
        return data.decode(_CHARSETS.get(charset, charset), errors="replace")
    except (LookupError, ValueError):  # such as "unknown-8bit"
        return data.decode(errors="replace")
