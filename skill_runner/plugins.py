"""Finds a step of either track: ours by name, or a user's as `package.module:function`."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TypeVar

from skill_runner.errors import SkillLeakError

Step = TypeVar("Step")


def find(kind: str, name: str, ours: Mapping[str, Step]) -> Step:
    if name in ours:
        return ours[name]
    if ":" not in name:
        raise SkillLeakError(
            f"There is no {kind} {name!r}. Choose from {', '.join(ours)}, "
            "or name your own as package.module:function."
        )
    try:
        step = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise SkillLeakError(f"Cannot import the {kind} {name!r}: {error}.") from error
    if not callable(step):
        raise SkillLeakError(f"The {kind} {name!r} is not a function.")
    return step
