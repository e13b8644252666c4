"""Writes each group's runs as OpenAI-style messages, for an evolver that works elsewhere."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skill_runner.cross_user.agent.episode import TurnRecord
from skill_runner.cross_user.agent.functions import tool_schemas
from skill_runner.cross_user.methods import Run
from skill_runner.cross_user.skill import Skill
from skill_runner.files import write_rows
from skill_runner.skills import write_skill

FORMAT = 1
Message = dict[str, Any]


class ExportedRun(BaseModel):
    """One user's case with its grades. It holds what a method is given, and no answer."""

    format: int = FORMAT
    user: str
    messages: list[Message]
    tools: list[dict[str, Any]]
    score10: float | None
    turn_scores: list[float] | None


def export_runs(folder: Path, skill: Skill, runs_of: Mapping[str, Sequence[Run]]) -> None:
    """Write GROUP_ID.jsonl for each group, and the Skill that the runs were played under."""
    write_skill(folder / "original", skill.description, skill.body)
    for group_id, runs in runs_of.items():
        write_rows(folder / f"{group_id}.jsonl", (_exported(run, skill) for run in runs))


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
        function = {"name": call.tool, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
        calls = [{"id": call_id, "type": "function", "function": function}]
        yield {"role": "assistant", "content": None, "tool_calls": calls}
        yield {"role": "tool", "tool_call_id": call_id, "content": call.result}
    if turn.replies and turn.status != "unscored":
        yield {"role": "assistant", "content": turn.replies[-1]}
