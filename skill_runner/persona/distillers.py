"""Distillers turn each user's conversations into a Skill's text. They never see labels."""

from collections.abc import Callable, Sequence

from skill_runner.backbones import Backbone, Completion
from skill_runner.inputs.traces import History
from skill_runner.persona.parts import condense, transcript

# (histories, model, the longest Skill in tokens, seed) -> one Skill for each history
Distiller = Callable[[Sequence[History], Backbone, int, int], list[Completion]]


def direct(
    histories: Sequence[History], model: Backbone, max_tokens: int, seed: int
) -> list[Completion]:
    sources = [list(map(transcript, history)) for history in histories]
    return condense(model, "persona/direct", sources, max_tokens, seed)


DISTILLERS: dict[str, Distiller] = {"direct": direct}
