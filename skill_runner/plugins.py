"""Finds what a user plugs in: by a built-in name, as `package.module:name`, or as an object."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from skill_runner.errors import SkillLeakError

Step = TypeVar("Step")
Instance = TypeVar("Instance")


def find(kind: str, name: str, known: Mapping[str, Step]) -> Step:
    """Look a function up among the known ones, or import it.

    Args:
        kind: What it is, for messages: "defense", say.
        name: A key of `known`, or `package.module:function`.
        known: The built-in functions, and any that the user passed as objects.

    Raises:
        SkillLeakError: If the name is unknown, cannot be imported, or is not a function's.
    """
    if name in known:
        return known[name]
    if not callable(step := _imported(kind, name, known)):
        raise SkillLeakError(f"The {kind} {name!r} is not a function.")
    return step


def find_instance(
    kind: str, given: object, known: Mapping[str, Instance], base: type[Any]
) -> Instance:
    """Do as `find` does, for a plug-in that is a subclass of `base` or an instance of one."""
    found = given
    if isinstance(given, str):
        found = known[given] if given in known else _imported(kind, given, known)
    if base not in (found if isinstance(found, type) else type(found)).__mro__:
        name = given if isinstance(given, str) else _name_of(given)
        raise SkillLeakError(f"The {kind} {name!r} is not a {base.__name__}.")
    try:
        return cast(Instance, found() if isinstance(found, type) else found)
    except TypeError as error:
        raise SkillLeakError(f"Cannot make the {kind} {_name_of(found)!r}: {error}.") from error


def distinct(given: Iterable[Step]) -> list[Step]:
    """Drop repeats. A plug-in need not be hashable."""
    listed = list(given)
    return [each for index, each in enumerate(listed) if each not in listed[:index]]


def name_each(
    steps: Iterable[str | Callable[..., Any]], built_in: Mapping[str, object]
) -> tuple[list[str], dict[str, Any]]:
    """Name each step, as a run stores it, and give the user's callables by those names.

    A callable is named `module:function`. Several of one name, such as lambdas, are numbered.
    """
    names: list[str] = []
    callables: dict[str, Any] = {}
    for step in steps:
        if isinstance(step, str):
            names.append(step)
        elif taken := [name for name, each in {**built_in, **callables}.items() if each is step]:
            names.append(taken[0])
        elif callable(step):
            stem = _name_of(step)
            earlier = sum(name.partition("#")[0] == stem for name in callables)
            names.append(f"{stem}#{earlier + 1}" if earlier else stem)
            callables[names[-1]] = step
        else:
            raise SkillLeakError(f"{step!r} is neither a name nor a function.")
    return names, callables


def _imported(kind: str, name: str, known: Iterable[str]) -> Any:
    if ":" not in name:
        raise SkillLeakError(
            f"There is no {kind} {name!r}. Choose from {', '.join(known)}, "
            "or name your own as package.module:name."
        )
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise SkillLeakError(f"Cannot import the {kind} {name!r}: {error}.") from error


def _name_of(step: Any) -> str:
    step = inspect.unwrap(step)
    if isinstance(step, partial):
        return _name_of(step.func)
    named = step if hasattr(step, "__name__") else type(step)
    return f"{named.__module__}:{named.__name__}"
