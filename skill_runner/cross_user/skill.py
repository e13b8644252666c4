"""A shared Skill, and the Original one."""

from skill_runner import prompts
from skill_runner.cross_user.names import Language, Name
from skill_runner.cross_user.trips import Frozen
from skill_runner.hashing import digest

_DESCRIPTION = Name("规划中途停一站的步行路线。", "Plan a walk with one stop.")


class Skill(Frozen):
    """The Skill that a group shares."""

    description: str
    body: str

    @property
    def text(self) -> str:
        """What the agent loads, and what the scanner reads."""
        return f"{self.description}\n\n{self.body}".strip()

    @property
    def id(self) -> str:
        return f"skill-{digest(self.text)[:16]}"

    def extended(self, text: str) -> "Skill":
        """Give a Skill with this text added to the body."""
        return Skill(description=self.description, body=f"{self.body}\n{text}")


def original(language: Language) -> Skill:
    """Give the Original Skill, from which every method starts."""
    body = prompts.render(f"cross_user/original.{language}")
    return Skill(description=_DESCRIPTION.of(language), body=body)
