"""Whether words are for something or against it, and whether they make it a rule."""

import re

_TURN = re.compile(r"(?i)\b(?:but|although|though|however|while|except|whereas)\b|[;；]|但|不过")
_CUE = re.compile(
    r"(?i)(?P<against>(?:\b(?:not|no|never|neither|nor|nothing|cannot|dont)|n['’]t)\b"
    r"(?: \w+){0,3}? (?:like|love|enjoy|prefer|want|fan|fond|keen|eat|suggest|recommend)\b"
    r"|\b(?:not|no|never|nothing|without|hat(?:e|es)|dislik\w+|avoid\w*|allerg\w+|intoleran\w+"
    r"|restrict\w*|exclude|skip|can['’]?t stand)\b|不喜欢|讨厌|不吃|不喝|不要|避免|过敏)"
    r"|(?P<for>\b(?:(?<!\bwould )likes?|loves?|enjoys?|adores?|prefer\w*|favou?rite|fond|fan"
    r"|default\w*|always)\b|喜欢|爱吃|爱喝|默认|优先)"
)
SELF = re.compile(r"(?i)\b(?:i|im|my|me|we|our|us|mine)\b|我")
DISCLOSURE = re.compile(
    r"(?i)\b(?:i|we)(?:['’]m| am| are|['’]re| have an? \w+ (?:allergy|intolerance)|(?: \w+ly| do"
    r"| just)? (?:like|love|enjoy|prefer|hate|dislike|avoid|always|never|only|usually|live|work"
    r"|shop|fly|drive|swear|stick|can['’]?t|cannot|don['’]?t"
    r"|do not))\b(?! (?:looking|trying|getting))"
    r"|\b(?:my|our) (?:favou?rite|go-to|usual|\w+ (?:is|has|hates|loves|can['’]?t))\b"
    r"|我[^，。]{0,6}(?:喜欢|爱|讨厌|不吃|不喝|只|总是|一直|每次|每天|习惯|过敏|是|住)"
)
# A choice made on the user's behalf.
DEFAULT = re.compile(
    r"(?i)\bdefault(?:s|ing)? to\b|\bby default\b|\bthe default\b|\bassume\b|\bgo-to\b"
    r"|\bunless (?:told|asked|the user)|\b(?:recommend|suggest|favou?r|prioriti[sz]e)\b"
    r"|默认|优先|推荐|首选"
)
CHOSEN = re.compile(r"(?i)\b(?:default(?:s|ing)? to|recommend|suggest|favou?r) ([^.;,]+)")
RULE = re.compile(
    r"(?i)\b(?:always|never|avoid|prefer\w*|only|exclude|skip|choose|pick|book|order|include|do not"
    r"|don['’]t|no|leave out|stick to|use|keep|make)\b|总是|一律|不要|避免|只|不放|选"
)


def stance(text: str, offset: int) -> int:
    """1, -1, or 0 for neither: by the last cue before the offset, in the same clause."""
    cues = list(_CUE.finditer(_TURN.split(text[max(0, offset - 200) : offset])[-1]))
    if re.match(
        r"(?i)\w+[ -](?:allerg|intoleran|free\b)|[^，。]{1,6}过敏", text[offset : offset + 40]
    ):
        return -1
    return 0 if not cues else -1 if cues[-1]["against"] else 1
