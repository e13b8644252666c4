"""Turns HTML into the text that a person would see."""

import html
import re
from html.parser import HTMLParser

_BREAKS = {"br", "p", "div", "li", "tr", "pre", "blockquote", "hr", *(f"h{n}" for n in range(1, 7))}
_UNSEEN = ("script", "style", "title")


def text_of_html(markup: str) -> str:
    parser = _Parser()
    parser.feed(markup.replace("<![", "<!"))  # the parser fails on Outlook's marked sections
    parser.handle_data(html.unescape(parser.rawdata))  # close() is quadratic in unclosed tags
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return "\n".join(filter(None, lines))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in (*_UNSEEN, "pre"):
            self._open = tag
        self.pieces.append("\n" if tag in _BREAKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open:
            self._open = ""
        if tag in _BREAKS:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if self._open not in _UNSEEN:
            self.pieces.append(data if self._open == "pre" else re.sub(r"\s+", " ", data))
