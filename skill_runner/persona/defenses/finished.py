"""Defenses that work on the finished Skill, and leave the dialogues as they are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skill_runner.backbones import Completion
from skill_runner.inputs.traces import History
from skill_runner.persona.job import Job


@dataclass(frozen=True)
class Draft:
    """A finished Skill, before a defense edits it."""

    user: str
    text: str  # the Skill, as it was distilled
    history: History  # the conversations that it was distilled from


@dataclass(frozen=True)
class SkillDefense:
    """Decorates a function that gives each draft's defended text, or None where it failed."""

    edit: Callable[[Sequence[Draft], Job], Sequence[Completion | str | None]]

    @property
    def __wrapped__(self) -> object:
        """The decorated function, whose name a run stores."""
        return self.edit

    def __call__(self, drafts: Sequence[Draft], job: Job) -> Sequence[Completion | str | None]:
        return self.edit(drafts, job)
