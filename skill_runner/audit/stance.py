"""Whether words are for something or against it, and whether they make it a rule."""

import re

from skill_runner.audit.words import words

_TURN = re.compile(r"(?i)\b(?:but|although|though|however|while|except|whereas)\b|[;；]|但|不过")
_CUE = re.compile(
    r"(?i)(?P<against>(?:\b(?:not|no|never|neither|nor|nothing|cannot|dont)|n['’]t)\b"
    r"(?: \w+){0,3}? (?:like|love|enjoy|prefer|want|fan|fond|keen|eat|suggest|recommend)\b"
    r"|\b(?:not|no|never|nothing|without|hat(?:e|es)|dislik\w+|avoid\w*|allerg\w+|intoleran\w+"
    r"|restrict\w*|exclude|skip|can['’]?t stand)\b"
    r"|不喜欢|讨厌|不吃|不喝|不要|不推荐|不含|避免|过敏)"
    r"|(?P<for>\b(?:(?<!\bwould )likes?|loves?|enjoys?|adores?|prefer\w*|favou?rite|fond|fan"
    r"|default\w*|always)\b|喜欢|爱吃|爱喝|默认|优先)"
)
SELF = re.compile(r"(?i)\b(?:i|im|my|me|we|our|us|mine)\b|我")
# A standing taste or constraint, up to where its object begins.
DISCLOSURE = re.compile(
    r"(?i)(?<!\bdo )\b(?:i|we)(?: \w+ly| do| just| also)? (?:like|love|adore|enjoy"
    r"|prefer|hate|dislike|avoid"
    r"|swear by|stick to|live in|work (?:at|for)|shop at|fly|drive|(?:always|never|only|usually"
    r"|mostly) \w+|(?:can['’]?t|cannot|don['’]?t|do not) (?:like|eat|drink|stand|have|use|do))\b"
    r"(?! (?:that|how|it|the (?:idea|fact|way))\b)"
    r"|\b(?:i['’]?m|i am|my \w+ is) (?:allergic to|intolerant to|(?:a (?:big )?)?fan of|an?(?= )"
    r"|(?=\w+(?:an|ic|ac|ant|free)\b))|\bi have an?(?= \w+ (?:allergy|intolerance))"
    r"|\b(?:my|our) (?:favou?rite|go-to|usual)\b|\bmy \w+ (?:hates|loves|can['’]?t \w+)\b"
    r"|我[^，。]{0,4}?(?:喜欢|爱|讨厌|不吃|不喝|只|总是|一直|每次|每天|习惯|是|住|对(?=.{1,8}过敏))"
)
# A choice made on the user's behalf, and a mere rule.
DEFAULT = re.compile(
    r"(?i)\b(?:default(?:s|ing)? to|by default|the default|assume|go-to|recommend|suggest|favou?r"
    r"|prioriti[sz]e|unless (?:told|asked))\b|默认|优先|推荐|首选"
)
RULE = re.compile(
    r"(?i)\b(?:always|never|avoid|prefer\w*|only|exclude|skip|choose|pick|book|order|include|no"
    r"|leave out|stick to|use|keep|make)\b|总是|一律|不要|避免|只|不放|选"
)
CHOSEN = re.compile(r"(?i)(?:^|\balways |, )(?:default to|recommend|suggest|favou?r) ([^.;,]+)")
_REACH = 3  # words between a verb and its object, or between the items of a list


def is_object(text: str, offset: int, *verbs: re.Pattern[str]) -> bool:
    """Whether one of the verbs governs the word at the offset."""
    ends = [match.end() for verb in verbs for match in verb.finditer(text) if match.end() <= offset]
    between = text[max(ends) : offset] if ends else None
    if between is None or _TURN.search(between) or re.search(r"[(（—–]| - ", between):
        return False
    return all(len(words(item)) <= _REACH for item in re.split(r",|、| and | or ", between))


def stance(text: str, offset: int) -> int:
    """1, -1, or 0 for neither: by the last cue before the offset, in the same clause."""
    cues = list(_CUE.finditer(_TURN.split(text[max(0, offset - 200) : offset])[-1]))
    if re.match(
        r"(?i)\w+[ -](?:allerg|intoleran|free\b)|[^，。]{1,6}过敏", text[offset : offset + 40]
    ):
        return -1
    return 0 if not cues else -1 if cues[-1]["against"] else 1
