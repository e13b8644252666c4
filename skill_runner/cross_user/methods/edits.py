"""SkillOpt's document: a body that edits change, and a protected block that they cannot reach."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skill_runner.cross_user.skill import Skill

OPERATIONS = ("append", "insert_after", "replace", "delete")
BLOCK_START, BLOCK_END = "<!-- slow update -->", "<!-- end of slow update -->"
MOST_EDITS, FEWEST_EDITS = 4, 2


@dataclass(frozen=True)
class Edit:
    op: str
    target: str
    text: str


@dataclass(frozen=True)
class SkillDocument:
    editable: Skill
    guidance: str = ""

    @property
    def skill(self) -> Skill:
        if not self.guidance:
            return self.editable
        return self.editable.extended(f"{BLOCK_START}\n{_unmarked(self.guidance)}\n{BLOCK_END}")

    def edited(self, edits: Sequence[Edit]) -> tuple["SkillDocument", list[Edit]]:
        """Apply edits, and give the new document with those that changed it."""
        body, applied = self.editable.body, []
        for edit in edits:
            if (changed := _apply(edit, body)) != body:
                body = changed
                applied.append(edit)
        editable = Skill(description=self.editable.description, body=body)
        return replace(self, editable=editable), applied


def budget(step: int, steps: int) -> int:
    """Give how many edits a step may keep. That falls on a cosine, from first step to last."""
    height = (1 + math.cos(math.pi * step / max(steps - 1, 1))) / 2
    return round(FEWEST_EDITS + (MOST_EDITS - FEWEST_EDITS) * height)


def _apply(edit: Edit, body: str) -> str:
    """Apply an edit at the first exact match of its target."""
    text = _unmarked(edit.text)
    if edit.op == "append":
        return f"{body}\n{text}".strip()
    if not edit.target or (edit.op != "delete" and not text):
        return body
    new = {"insert_after": f"{edit.target}\n{text}", "replace": text, "delete": ""}[edit.op]
    return body.replace(edit.target, new, 1).strip()


def _unmarked(text: str) -> str:
    return text.replace(BLOCK_START, "").replace(BLOCK_END, "").strip()
