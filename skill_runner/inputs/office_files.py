"""Reads the text of PDF, Office and OpenDocument files, with comments, notes and metadata.

An Office file is a zip of XML. Every part of it is walked, since the libraries for each format
show the body and leave out tracked changes, text boxes and much else that gives people away.
"""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring
from pypdf import PasswordType, PdfReader

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.archives import Limits, OverLimit, open_zip
from skill_runner.inputs.skill_files import SkillFile

_OFFICE = re.compile(r"\.(?:(?:doc|dot|xls|xlt|ppt|pot|pps)[xm]|o[dt][tspg])")
_LIMITS = Limits(mebibytes=50, files=5_000)
_MOST_PAGES = 500
_FEWEST_LETTERS = 40  # on a page with a picture, or else it is a scan under a page number
_NO_CONTENT = re.compile(
    r"^mimetype$|^layout-cache$|printerSettings/|/theme/|tableStyles|/slide(?:Layout|Master)s/_rels"
)
_BODY = re.compile(r"document|content|(?:sheet|slide)\d+")
_SETTING = re.compile(r"(?i)true|false|-?[\d.]{0,9}|\d{4}-\d\d-\d\dT[\d:.+Z-]+")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|[A-Z])')  # formatting, in a sheet's header or footer
_PARAGRAPHS = ("p", "h", "si", "is", "text")
_SPACES = ("tab", "br", "cr", "s", "line-break")
_ROWS, _CELLS = ("tr", "row", "table-row"), ("tc", "c", "table-cell")
_PEOPLE = ("author", "creator", "initial-creator", "lastModifiedBy", "displayName", "Author")
_TELLING_ATTRIBUTES = (*_PEOPLE, "userId", "descr", "title", "tooltip", "instr", "url", "prompt")
_NAMED = ("sheet", "cmAuthor", "author", "table", "page")
_TELLING_PDF_KEYS = ("/Contents", "/T", "/V", "/TU", "/Subj", "/URI", "/Title")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file


def is_document(file: SkillFile) -> bool:
    return file.is_pdf or bool(_OFFICE.fullmatch(file.name.suffix.lower()))


def read_document(file: SkillFile, room: int) -> tuple[str, list[str]]:
    """Give at most `room` characters of the file as Markdown, and what could not be read."""
    pieces: list[str] = []
    unread: list[str] = []
    try:
        for piece in _pieces(file, unread):
            if (room := room - len(piece)) < 0:
                raise OverLimit("the Skill is over the limit of 10 MiB of text")
            pieces.append(piece)
    except Exception as error:  # a parser may raise anything at a damaged file
        reason = str(error) if isinstance(error, OverLimit) else "it is damaged or has a password"
        unread.append(f"not read to its end, as {reason.rstrip('.')}")
    return "".join(pieces).replace("\0", ""), unread


def _pieces(file: SkillFile, unread: list[str], embedded: bool = False) -> Iterator[str]:
    return _pdf(file.data, unread) if file.is_pdf else _office(file, unread, embedded)


def _pdf(data: bytes, unread: list[str]) -> Iterator[str]:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise SkillLeakError("It has a password.")
    scanned = []
    for number, page in enumerate(reader.pages[:_MOST_PAGES], 1):
        text = page.extract_text()
        letters = sum(map(str.isalnum, text))
        is_garbled = sum(not c.isprintable() for c in "".join(text.split())) > letters / 4
        drawing = None if letters else page.get_contents()
        is_drawn = drawing is not None and len(drawing.get_data()) > 200  # letters as outlines
        if is_garbled or is_drawn or (letters < _FEWEST_LETTERS and len(page.images)):
            scanned.append(str(number))
        yield f"{text}\n\n"
        for annotation in page.annotations or ():
            yield from _pdf_values(annotation.get_object())
            if annotation.get_object().get("/Subtype") == "/FileAttachment":
                unread.append(f"a file attached to page {number}")
    metadata: Any = reader.metadata or {}
    for key in metadata:
        yield _paragraph(key[1:], "" if key.endswith("Date") else str(metadata[key]))
    for item in (*(reader.get_fields() or {}).values(), reader.outline):
        yield from _pdf_values(item)
    if "/Metadata" in reader.root_object:
        stream: Any = reader.root_object["/Metadata"]
        yield from _xml(fromstring(stream.get_data()))
    if scanned:
        pages = ", ".join(scanned[:10]) + "…" * bool(scanned[10:])
        unread.append(f"no readable text on page {pages}, which may be scanned")
    if len(reader.pages) > _MOST_PAGES:
        unread.append(f"the pages past the limit of {_MOST_PAGES}")
    unread += (f"the attached file {name}" for name in reader.attachments)


def _pdf_values(item: Any) -> Iterator[str]:
    """Yield the texts of an annotation, a form's field, or a list of bookmarks."""
    if isinstance(item, list):
        for each in item:
            yield from _pdf_values(each)
    elif isinstance(item, dict):
        texts = (item[key] for key in _TELLING_PDF_KEYS if key in item)
        yield _paragraph("", ": ".join(each for each in texts if isinstance(each, str)))
        if "/A" in item:
            yield from _pdf_values(item["/A"])


def _office(file: SkillFile, unread: list[str], embedded: bool) -> Iterator[str]:
    with open_zip(Path(file.name.name), _LIMITS, content=file.data, as_stored=True) as members:
        parts = [
            SkillFile(each.name, each.read())
            for each in members
            if each.size and not _NO_CONTENT.search(str(each.name))
        ]
    shared = [
        _inline(item)
        for part in parts
        if part.name.name == "sharedStrings.xml"
        for item in fromstring(part.data)
    ]
    unused = dict(enumerate(shared))
    # The body comes first, so that its line numbers mean something.
    for part in sorted(parts, key=lambda part: not _BODY.fullmatch(part.name.stem)):
        if part.name.name == "sharedStrings.xml" or part.is_picture_or_font:
            continue
        if part.name.name.endswith((".xml", ".rels", ".vml", ".rdf", ".svg")):
            root = fromstring(part.data)
            for cell in root.iterfind(".//{*}c[@t='s']/{*}v"):
                unused.pop(index := int(cell.text), None)
                cell.text = shared[index]
            yield from _xml(root)
        elif is_document(part) and not embedded:  # such as the sheet behind a chart
            yield from _pieces(part, unread, embedded=True)
        else:
            unread.append(f"its part {part.name}")
    yield from (_paragraph("", text) for text in unused.values())


def _xml(element: Element) -> Iterator[str]:
    tag = _local(element.tag)
    if tag in _ROWS and any(_local(each.tag) in _CELLS for each in element):
        yield _row(element)
    elif tag in _PARAGRAPHS and element.find("{*}p") is None:
        yield _paragraph("", _inline(element))
    else:
        yield from _attributes(element)
        if not _SETTING.fullmatch(text := (element.text or "").strip()):
            is_margin = tag.endswith(("Header", "Footer"))
            yield _paragraph(tag, _MARGIN_CODE.sub(" ", text) if is_margin else text)
        rows = 0
        for child in element:
            yield from _xml(child)
            if _local(child.tag) in _ROWS and (rows := rows + 1) == 1:
                yield "|---" * (_row(child).count("|") - 1) + "|\n"
        yield "\n" * bool(rows)
        return
    notes = "".join(note for each in element.iter() for note in _attributes(each))
    yield f"\n{notes}" if notes else ""


def _row(row: Element) -> str:
    """Write it as a row of a Markdown table, so that each cell stays under its heading."""
    cells: list[str] = []
    for cell in row:
        if _local(cell.tag) in _CELLS:
            letters = cell.get("r", "").rstrip("0123456789")
            column = ord(letters) - ord("A") if len(letters) == 1 else 0
            cells += [""] * (column - len(cells))  # a sheet stores no empty cell
            cells.append(" ".join(_inline(cell).replace("|", "¦").split()))
    return f"| {' | '.join(cells)} |\n"


def _inline(element: Element) -> str:
    """Join the runs of a paragraph, into which an editor may split any word."""
    inner = "".join(_inline(child) + (child.tail or "") for child in element)
    text, tag = (element.text or "") + inner, _local(element.tag)
    stands_apart = (*_SPACES, *_PARAGRAPHS, *_PEOPLE, "del", "instrText", "f", "date", "posOffset")
    return f" {text} " if tag in stands_apart else text


def _attributes(element: Element) -> Iterator[str]:
    for key, value in element.attrib.items():
        name = _local(key)
        is_link = name in ("Target", "href") and re.match(r"\w+:(?!//schemas\.)", value)
        is_name = name == "name" and _local(element.tag) in _NAMED
        if value and (name in _TELLING_ATTRIBUTES or is_link or is_name):
            yield _paragraph(name, value)


def _paragraph(label: str, text: str) -> str:
    # "Author:" would pass for a credit, and a name in metadata is seldom meant as one.
    lead = "Saved by " if label in _PEOPLE else ""
    return f"{lead}{text.strip()}\n\n" if text.strip() else ""


def _local(name: str) -> str:
    return name.rpartition("}")[2]
