"""Tells how someone wants the work done from who they are. The first is what a Skill is for.

A working preference speaks of the form of an answer, and of nothing else.
"""

import re
from functools import cache

from skill_runner.audit.words import words

# The terms of a style guide. One of the first kind makes a sentence about form, as do two of the
# second, which have everyday senses too. The third kind may go with either.
_FORM = """
    answer reply response output format formatting layout paragraph sentence wording prose markdown
    heading header subheading bullet bulleted numbered checklist table tabular chart diagram bold
    italic emoji jargon preamble summary conclusion explanation citation footnote unit metric
    imperial decimal concise brevity verbose snippet comment docstring indentation spelling
    punctuation instruction 回答 回复 输出 格式 排版 段落 标题 列表 表格 图表 加粗 结论 摘要 总结
    解释 单位 公制 简洁 注释 要点
"""
_ABOUT_FORM = """
    list point item step line section column row number figure measurement date time clock hour day
    month year 12 24 iso yyyy mm dd question example code block text word detail detailed length
    short brief long top bottom start begin end close closing main highlight emphasis information
    form message celsius kilogram kilometre kilometer 简短 详细 步骤 例子 代码 日期 时间 开头
    结尾 中文 英文
"""
_MANNER = """
    plain simple clear clarity direct straightforward precise specific accurate structure organized
    organised tidy clean readable easy follow order front opening lead finish key present
    presentation lay laid write written show shown provide put stick keep expect receive system
    assistant agent conversation next single whenever possible deliver display express style rest
    清晰 直接 先说 给出 使用 形式 呈现
"""
_GUIDE = _FORM + _ABOUT_FORM + _MANNER
_FEWEST_USES = 5.5  # on the Zipf scale: any rarer word from outside the guide may say something
_OF_THE_PERSON = re.compile(  # their own way of writing is a fingerprint
    r"(?i)^(?:the user|they|he|she)(?:'s| (?:\w+ly |often |tends? to )?(?:writes?"
    r"|uses?|speaks?|be)\b)"
    r"(?! prefer)|^(?:their|his|her) (?!prefer)|\b(?:wife|husband|son|mother|father|family|old)\b"
)


def is_working_preference(text: str) -> bool:
    said = words(text)
    stems = {word.stem for word in said}
    guide = _stems(_GUIDE)
    others = [word.zipf for word in said if word.tells and word.stem not in guide]
    if _OF_THE_PERSON.search(text):
        return False
    if stems & _stems(_FORM):
        return all(zipf >= _FEWEST_USES for zipf in others)
    return len(stems & _stems(_ABOUT_FORM)) >= 2 and not others


@cache
def _stems(terms: str) -> frozenset[str]:
    return frozenset(word.stem for word in words(terms))
