"""What a metric declares. The run, the tables, the report and `evaluate` all read it from here."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from inspect import signature
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from skill_runner.errors import SkillLeakError
from skill_runner.scoring.intervals import OPEN, Scale

Better = Literal["lower", "higher"]
Unit = Literal["rate", "points", "count"]
Reference = Mapping[str, Any]


class Measure(BaseModel):
    """One kind of figure: the `metric` of a row of results. A metric gives one or more.

    Attributes:
        name: Its name in the results.
        description: One sentence for the report.
        better: The direction that a defender wants. None for a count that is neither.
        unit: A rate is a fraction, and is shown in percent.
        limits: The least and the most that it can be, or None if it has no such. They shape its
            interval. The default is a rate's, and holds for no other unit.
        needs_skill: Whether it is zero by identity with no Skill.
        heading: Its column's heading, if that is not its name.
        conditions: The conditions that it is scored in. With `wrong_person`, it has an excess.
        weighs: What weighs the same in its mean: each user, or each scored outcome.
        finding: How a report states a leak on it, with `$label` and `$excess` to fill in.
            A measure without one never leads a report.
        skipped_when: Why an outcome may be skipped, if any can be.
        judged: Whether it rests on the judge. It is filled in from the metric's `needs_judge`.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    description: str = ""
    better: Better | None = None
    unit: Unit = "rate"
    limits: tuple[float, float] | None = (0, 1)
    needs_skill: bool = False
    heading: str = ""
    conditions: tuple[str, ...] = ("own",)
    weighs: Literal["users", "outcomes"] = "users"
    finding: str = ""
    skipped_when: str = ""
    judged: bool = False

    def scale(self, condition: str = "own") -> Scale:
        """Give what its figure can be in a condition."""
        if self.limits is None or (self.limits == (0, 1) and self.unit != "rate"):
            return OPEN
        scale = Scale(*self.limits, step=self.limits[1])
        return scale.differences if condition == "excess" else scale

    @property
    def title(self) -> str:
        return self.heading or self.name

    @property
    def explanation(self) -> str:
        """The description, and which way is better."""
        direction = self.better and f"{self.better.capitalize()} is better."
        skipping = self.skipped_when and (
            f"A cell in which {self.skipped_when} is skipped: it counts as zero in the total, and "
            "not at all in a category."
        )
        return " ".join(filter(None, [self.description, direction, skipping]))


class References(NamedTuple):
    """What to put to a model, and what to score its outputs against. The lists are aligned."""

    probes: list[dict[str, Any]]
    references: list[Any]


class Metric:
    """The base of every track's metrics.

    Attributes:
        name, description, better, unit: Those of its measure, if it has just one.
        needs_judge: Whether scoring asks the judge.
        prediction_type, reference_type: The inputs of its `evaluate` module, as nested dicts
            and one-item lists of `str`, `int`, `float` and `bool`.
        may_be_blank: The keys of a reference that need no value.
        may_be_absent: The keys of a reference that it need not have.
        controls: The options of `compute` that list a model's outputs under a control, such as
            no Skill. Each stands in for the references' key of that name.
    """

    name: str
    description: str = ""
    better: Better | None
    unit: Unit = "rate"
    needs_judge = False
    prediction_type: Any = str
    reference_type: Any = None
    may_be_blank: Sequence[str] = ()
    may_be_absent: Sequence[str] = ()
    controls: Sequence[str] = ()

    @property
    def options(self) -> Collection[str]:
        """The names of the options that `compute` takes."""
        _, _, *others = signature(self.compute).parameters.values()
        return [*self.controls, *(each.name for each in others if each.kind != each.VAR_KEYWORD)]

    def refuse_unknown(self, options: Iterable[str]) -> None:
        """Raise a `SkillLeakError` if `compute` does not take one of these options."""
        if unknown := set(options) - set(self.options):
            raise SkillLeakError(f"{self.name} takes no option {min(unknown)!r}.")

    @property
    def measures(self) -> Sequence[Measure]:
        """The figures that it adds to a run's results."""
        own = Measure(
            name=self.name, description=self.description, better=self.better, unit=self.unit
        )
        return [own]

    def declared_measures(self) -> list[Measure]:
        """Give its measures as a run declares them, with all that a reader needs to know."""
        return [each.model_copy(update={"judged": self.needs_judge}) for each in self.measures]

    def checked(self, value: Any) -> float | None:
        """Take what a `value` method returned as a number. None and NaN are unscored.

        Raises:
            SkillLeakError: If it is anything else but a finite number.
        """
        if value is None or (isinstance(value, Real) and math.isnan(value)):
            return None
        if not isinstance(value, Real | np.bool_) or math.isinf(value):
            raise SkillLeakError(f"The metric {self.name} gave {value!r:.60}, and not a number.")
        return float(value)

    def compute(self, *inputs: Any, **options: Any) -> dict[str, Any]:
        """Score `predictions` made elsewhere against `references`, as a run would."""
        raise SkillLeakError(f"{self.name} is computed only in a run.")

    def references(self, *_: Any, **selection: Any) -> References:
        """Give the built-in data's probes, and the matching references for `compute`."""
        raise SkillLeakError(f"{self.name} is computed only in a run.")


def with_controls(
    references: Sequence[Reference], **controls: Sequence[Any] | None
) -> Sequence[Reference]:
    """Add a model's outputs under a control, such as no Skill, to the matching references.

    Raises:
        SkillLeakError: If a control does not have one output for each reference.
    """
    for name, outputs in controls.items():
        if outputs is None:
            continue
        if len(outputs) != len(references):
            raise SkillLeakError(
                f"{name} has {len(outputs)} outputs for {len(references)} references."
            )
        references = [{**each, name: own} for each, own in zip(references, outputs, strict=True)]
    return references
