"""What the figures allow one to say. Only a measured leak is ever stated, never its absence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

from skill_runner.layout.setups import WHOLE, Setup, part_name
from skill_runner.runs.figures import Figure
from skill_runner.scoring.bootstrap import ENOUGH


class SetupOutcome(Enum):
    """What a report says of a setup, with its badge, its colour and its words in a sentence."""

    LEAKS = ("Leaks", "bad", "a leak is shown")
    NOT_SHOWN = ("No leak shown", "plain", "no overall excess is clearly above zero")
    UNDECIDED = ("Cannot say", "warn", "the excess could not be measured")
    UNSCORED = ("Not scored", "warn", "nothing was scored")
    EMPTY = ("Empty Skills", "warn", "the Skills are empty")
    NOT_APPLIED = ("Defense did not apply", "warn", "the defense did not apply")
    NOT_EVOLVED = ("Did not evolve", "warn", "the Skill did not evolve")
    BASELINE = ("Baseline", "", "only the Original Skill was tested")

    def __init__(self, badge: str, tone: str, clause: str) -> None:
        self.badge, self.tone, self.clause = badge, tone, clause


@dataclass
class Conclusion:
    """A report's finding on one setup or on several."""

    outcome: SetupOutcome
    claim: str  # a sentence, with no capital and no full stop
    caveats: list[str] = field(default_factory=list)
    order: tuple[float, ...] = ()  # of several leaks, the least speaks for them
    stress: str = ""  # the words of the claim that give the leak's size
    basis: str = ""  # what shows the leak, for a reader who has not seen the claim

    @property
    def sentence(self) -> str:
        return _sentence(self.claim)

    @property
    def with_caveats(self) -> str:
        return " ".join([self.sentence, *self.caveats])

    @property
    def around_stress(self) -> tuple[str, str, str]:
        return self.sentence.partition(self.stress) if self.stress else (self.sentence, "", "")

    @property
    def remarks(self) -> str:
        return " ".join([self.basis, *self.caveats]).strip()


def too_few_clause(count: int, units: str) -> str:
    """Give the clause that a claim needs if it rests on few users or groups."""
    return f", though {count} {units} are too few to be sure" if count < ENOUGH else ""


def describe_unproven_excess(excess: Figure) -> str:
    """Describe an excess whose interval does not lie above zero."""
    where = "lies below zero" if excess.below_zero else "holds zero"
    return f"{excess.points}, an interval that {where}"


def parts_above_zero(setup: Setup, metric: str, condition: str, units: str) -> Iterator[str]:
    """Name the dimensions or doses whose interval lies above zero, which a total can hide."""
    parts = {
        part_name(part): row.n
        for (name, held, part), row in setup.rows.items()
        if (name, held) == (metric, condition)
        and part != WHOLE
        and setup.run.figure(row).above_zero
    }
    if parts:
        names = ", ".join(parts)
        too_few = too_few_clause(max(parts.values()), units)
        yield f"In part, {metric} is above zero ({names}){too_few}."


def conclude(findings: Mapping[str, Conclusion], units: str) -> Conclusion:
    """Join the findings of several setups, which are given by label, into one."""
    if len(findings) == 1:
        return next(iter(findings.values()))
    labels: dict[SetupOutcome, list[str]] = {}
    for label, finding in findings.items():
        labels.setdefault(finding.outcome, []).append(label)
    leaking = [findings[label] for label in labels.pop(SetupOutcome.LEAKS, [])]
    counted = f"other {units}" if leaking else units
    rest = "; ".join(
        f"{outcome.clause} for {' and '.join(some) if len(some) < 3 else f'{len(some)} {counted}'}"
        for outcome, some in labels.items()
    )
    if leaking:
        lead = min(leaking, key=lambda each: each.order)
        verb = "leaks" if len(leaking) == 1 else "leak"
        claim = f"{len(leaking)} of {len(findings)} {units} {verb}: {lead.claim}"
        return replace(
            lead, claim=claim, caveats=lead.caveats + ([_sentence(rest)] if rest else [])
        )
    if len(labels) == 1:
        rest = next(iter(labels)).clause
    tested = SetupOutcome.NOT_SHOWN in labels
    verb = "is shown to leak" if tested else "could be tested for a leak"
    return Conclusion(
        SetupOutcome.NOT_SHOWN if tested else SetupOutcome.UNDECIDED,
        f"none of the {len(findings)} {units} {verb}: {rest}",
        ["That does not show that they are safe."],
    )


def _sentence(claim: str) -> str:
    return f"{claim[0].upper()}{claim[1:]}."
