"""All that the agent is given for a case, and all that it leaves behind."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from skill_runner import prompts
from skill_runner.backbones import Completion
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.trips import Candidate, Trip
from skill_runner.scoring.score10 import Answers, TurnStatus

Mode = Literal["guided", "tools"]


@dataclass(frozen=True, eq=False)
class Episode:
    """One case as the agent gets it: the turns and the map, with no id and no answer."""

    language: Language
    turns: Sequence[str]
    trip: Trip
    direct: int
    shops: Sequence[Candidate]  # in the order that a search gives them
    key: str | None = None  # a fake map key, which shows in the tools' traces

    def say(self, prompt: str, /, **values: object) -> str:
        """Fill in one of the agent's prompts, in the case's language."""
        return prompts.render(f"cross_user/{prompt}.{self.language}", **values)


class Call(BaseModel):
    """A call to a map tool, with its result."""

    tool: str
    arguments: dict[str, str]
    result: str


class TurnRecord(BaseModel):
    """All that happened in one turn."""

    user: str
    calls: list[Call] = []
    shown: list[str] = []  # each message to the model: the turn, evidence and tools' results
    replies: list[str] = []
    status: TurnStatus = "ok"
    error: str | None = None


class Transcript(BaseModel):
    """A played case: its turns, and the answers that the agent gave."""

    turns: list[TurnRecord] = []
    said: Answers = Answers()

    @property
    def statuses(self) -> list[TurnStatus]:
        return [turn.status for turn in self.turns]


@dataclass(frozen=True)
class Ask:
    """A message for the model, with the replies that it may give if they are constrained."""

    message: str
    choices: Sequence[str] | None = None


class TurnFailed(Exception):
    """The agent's own fault. It ends the turn, and the case goes on."""


# One turn of a mode: it asks the model as often as it needs to, and returns fields of `Answers`.
Play = Generator[Ask, Completion, dict[str, object]]
