"""What every track's paired comparison is made of: two sides, and their differences."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field

from skill_runner.errors import SkillLeakError
from skill_runner.runs.finished import FinishedRun
from skill_runner.scoring.metric import Metric
from skill_runner.scoring.statistics import Paired

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Side:
    """One side of a comparison: a run, and the settings that choose among its setups."""

    run: FinishedRun
    wanted: Mapping[str, str]
    plug_ins: Sequence[Metric] = ()  # those of the run's plug-in metrics that the user named

    def choose(
        self, choices: Sequence[Choice], settings_of: Callable[[Choice], Mapping[str, Any]]
    ) -> list[Choice]:
        """Keep the choices that have the wanted settings.

        Raises:
            SkillLeakError: If none has. It lists the values that there are.
        """
        chosen = [(each, settings_of(each)) for each in choices]
        for name, value in self.wanted.items():
            known = sorted({str(held[name]) for _, held in chosen if name in held})
            chosen = [(each, held) for each, held in chosen if _spells(value, held.get(name))]
            if not chosen:
                advice = f"Choose from {', '.join(known)}." if known else "No row has that setting."
                raise SkillLeakError(f"{self.run.folder.path} has no {name}={value}. {advice}")
        return [each for each, _ in chosen]


class SideFigure(BaseModel):
    value: float | None  # over what both sides scored
    unscored: int
    defense_applied: float | None = None


class Difference(BaseModel):
    """The first side's figure minus the second's, with a 95% interval."""

    key: dict[str, Any]  # what tells this pair of rows from the others
    first: SideFigure
    second: SideFigure
    value: float | None
    low: float | None
    high: float | None
    n: int
    is_total: bool = Field(default=True, exclude=True)  # the table shows only these

    @classmethod
    def of(cls, key: dict[str, Any], paired: Paired, unscored: tuple[int, int]) -> Self:
        return cls(
            key=key,
            first=SideFigure(value=paired.first, unscored=unscored[0]),
            second=SideFigure(value=paired.second, unscored=unscored[1]),
            **asdict(paired.difference),
        )


def shared_key(
    first: Side,
    first_key: Mapping[str, Any],
    second: Side,
    second_key: Mapping[str, Any],
    may_be_one_sided: Collection[str] = (),
) -> dict[str, Any] | None:
    """Give what two setups have in common, or None if they differ in a setting not named."""
    a = {name: value for name, value in first_key.items() if name not in first.wanted}
    b = {name: value for name, value in second_key.items() if name not in second.wanted}
    free = {*first.wanted, *second.wanted} | ((a.keys() ^ b.keys()) & set(may_be_one_sided))
    return a | b if all(a.get(name) == b.get(name) for name in (a | b).keys() - free) else None


def _spells(typed: str, value: object) -> bool:
    if value is None:
        return False
    return typed == str(value) or (isinstance(value, float) and typed == f"{value:g}")
