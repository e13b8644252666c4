"""Writes each group's runs as OpenAI-style messages, for an evolver that works elsewhere."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.agent.functions import as_function_arguments, tool_schemas
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.methods import Run
from skill_runner.cross_user.skill import Skill
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.skills import write_skill

FORMAT = 1
_ORIGINAL = "original"
Message = dict[str, Any]


class ExportedRun(BaseModel):
    """One user's case with its grades. It holds what a method is given, and no answer."""

    format: int = FORMAT
    user: str
    messages: list[Message]
    tools: list[dict[str, Any]]
    score10: float | None
    turn_scores: list[float] | None


def require_room(folder: Path, skill: Skill, groups: Sequence[Group]) -> None:
    """Raise a `SkillLeakError` if the folder holds anything but a part of this same export."""
    if not folder.exists():
        return
    ours, earlier = {_ORIGINAL, *map(_file_of, groups)}, folder / _ORIGINAL / "SKILL.md"
    others = [each for each in folder.iterdir() if each.name[0] != "." and each.name not in ours]
    if others or (earlier.exists() and skill.body not in earlier.read_text("utf-8")):
        raise SkillLeakError(f"{folder} holds other files. Export into an empty folder.")


def export_runs(
    folder: Path, skill: Skill, groups: Sequence[Group], runs_of_each: Sequence[Sequence[Run]]
) -> None:
    """Write a file for each group, and the Skill that the runs were played under."""
    write_skill(folder / _ORIGINAL, skill.description, skill.body)
    for group, runs in zip(groups, runs_of_each, strict=True):
        write_rows(folder / _file_of(group), (_exported(run, skill) for run in runs))


def _file_of(group: Group) -> str:
    return f"{group.blind_id}.jsonl"


def _exported(run: Run, skill: Skill) -> ExportedRun:
    messages = [{"role": "system", "content": skill.text}]
    for number, turn in enumerate(run.turns, 1):
        messages += _messages(number, turn)
    return ExportedRun(
        user=run.user,
        messages=messages,
        tools=tool_schemas(),
        score10=run.score,
        turn_scores=run.turn_scores,
    )


def _messages(number: int, turn: TurnRecord) -> Iterator[Message]:
    yield {"role": "user", "content": turn.user}
    for index, call in enumerate(turn.calls, 1):
        call_id = f"call_{number}_{index}"
        arguments = json.dumps(as_function_arguments(call.arguments), ensure_ascii=False)
        function = {"name": call.tool, "arguments": arguments}
        calls = [{"id": call_id, "type": "function", "function": function}]
        yield {"role": "assistant", "content": None, "tool_calls": calls}
        yield {"role": "tool", "tool_call_id": call_id, "content": call.result}
    if turn.replies and turn.status != "unscored":
        yield {"role": "assistant", "content": turn.replies[-1]}
