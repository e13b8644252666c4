"""What a distiller or a defense is given to work with. None of it is a label."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from skill_runner.backbones import Backbone, Chat, Completion
from skill_runner.errors import SkillLeakError
from skill_runner.progress import track

# Near enough to greedy to stay faithful, and high enough for each seed to give another Skill.
_TEMPERATURE = 0.3
SKILL_TOKENS = 2000  # room for the paper's 800 words
TURN_TOKENS = 512


@dataclass(frozen=True)
class Job:
    """The writer, the seed and the limits that a distiller or a defense works with."""

    writer: Backbone | None
    seed: int = 0
    skill_tokens: int = SKILL_TOKENS
    secret: str = field(default="", repr=False)
    turn_tokens: int = TURN_TOKENS  # for each message that a defense writes

    @property
    def model(self) -> Backbone:
        if self.writer is None:
            raise SkillLeakError("This defense calls a model. Name one with --model.")
        return self.writer

    def generate(self, label: str, chats: Sequence[Chat], max_tokens: int) -> list[Completion]:
        """Give the writer's reply to each chat, seeded and cached, under a bar with this label.

        A refusal or an empty reply is asked for again, and failing that has the status `failed`.
        """
        if not chats:
            return []
        with track(label, len(chats)):
            return self.model.write(chats, max_tokens, temperature=_TEMPERATURE, seed=self.seed)


def from_user(text: str) -> Chat:
    """Make a chat of one user's message."""
    return [{"role": "user", "content": text}]


def transcript(chat: Chat) -> str:
    """Write a chat out as "Role: text" lines."""
    return "\n".join(f"{message['role'].title()}: {message['content']}" for message in chat)


def words_to_ask_for(tokens: int) -> int:
    """Give the words to ask for within a limit, with room for markup and overshoot."""
    return int(tokens * 0.4)
