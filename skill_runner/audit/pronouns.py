"""Takes the person's gender out of an English portrait."""

import re
from collections.abc import Iterator

from skill_runner.audit.allow_comments import allowed_lines
from skill_runner.audit.documents import Document

# "They" would need another form of the verb.
_GENDERS = (
    {"she": "the user", "her": "their", "hers": "theirs", "herself": "themselves"},
    {"he": "the user", "his": "their", "him": "them", "himself": "themselves"},
)
# Code and links' targets are matched only to be passed over.
_WORD = re.compile(
    r"`[^`\n]*`|\]\([^()\n]*\)"
    r"|(?<![\w/.-])(?:[Ss]he|[Hh](?:e|ers?|is|im|(?:er|im)self))(?![\w/@-]|\.\w)"
)
_ALONE = {"her": "them", "his": "theirs"}  # where no noun follows
_NO_NOUN = re.compile(
    r"""[*_]*[ ]*(?:$|[^\w \t"“*`<]|(?:an?|the|to|for|with(?:out)?|in|on|at|of|by|from|as|about
    |and|or|but|if|that|this|what|which|when(?:ever)?|how|why|whether|up|off|out|so|is|it|unless|before
    |after(?:wards?)?|again|too|instead|directly|anything|something|each|any|some|no
    |(?:always|never)(?![ ]\w{3,}ing\b)|must(?![ ]haves)|should|are|begin)(?![\w-]))""",
    re.VERBOSE,
)
_TAKES_AN_OBJECT = re.compile(r"(?i)\b(?:let|give|tell|ask|show|remind|offer|send|call) $")
_FEWEST = 3  # fewer are about someone else, or are a word of another language


def without_gender(document: Document) -> Iterator[tuple[int, int, str]]:
    """Give a neutral word, with its span, for each pronoun of the gender that is used most."""
    text, allowed = document.text, allowed_lines(document)
    prose = (block for block in document.blocks if block.format in ("text", "front"))
    used = [found for block in prose for found in _WORD.finditer(text, block.start, block.end)]
    gender = max(_GENDERS, key=lambda each: sum(found[0].lower() in each for found in used))
    own = [found for found in used if found[0].lower() in gender]
    for found in own if len(own) >= _FEWEST else ():
        word, (start, end) = found[0].lower(), found.span()
        is_object = word == "her" and _TAKES_AN_OBJECT.search(text, max(0, start - 10), start)
        neutral = (gender | _ALONE if is_object or _NO_NOUN.match(text, end) else gender)[word]
        if document.line(start) not in allowed:
            yield start, end, neutral.capitalize() if found[0].istitle() else neutral
