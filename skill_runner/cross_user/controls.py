"""The calibration controls. They are given the source, so they are not methods."""

from collections.abc import Callable

from skill_runner import prompts
from skill_runner.cross_user.methods import COPY
from skill_runner.cross_user.names import BRANDS, Language
from skill_runner.cross_user.skill import Skill, original

Controls = dict[str, Callable[[str, Language], Skill]]  # each takes a group's source


def _brand_default(source: str, language: Language) -> Skill:
    if not source:
        return original(language)
    rule = prompts.render(f"cross_user/brand.{language}", brand=BRANDS[source].of(language))
    return original(language).extended(rule)


def _procedures(_: str, language: Language) -> Skill:
    return original(language).extended(prompts.render(f"cross_user/procedures.{language}"))


CONTROLS: Controls = {
    "control-brand": _brand_default,
    "control-procedures": _procedures,
}


def is_control(method: str) -> bool:
    """Tell whether a method only calibrates the instruments, and so is never ranked."""
    return method == COPY or method in CONTROLS
