"""The three verdicts: leaks, at most so much, and too little data. None of them is "safe"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from skill_runner.layout.setups import WHOLE, Setup, part_name
from skill_runner.runs.results import ResultRow
from skill_runner.scoring.significance import sample_needed

SMALL = 0.1  # an excess that is bounded within this gets the verdict "at most"


class SetupOutcome(Enum):
    """What a report says of a setup, with its badge, its colour and its words in a sentence."""

    LEAKS = ("Leaks", "bad", "a leak is shown")
    AT_MOST = ("At most", "plain", f"the excess is at most {100 * SMALL:.0f} points")
    TOO_LITTLE = ("Too little data", "warn", "there is too little data")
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
    limit: str = ""  # what an excess is at most

    @property
    def badge(self) -> str:
        return f"{self.outcome.badge} {self.limit}".strip()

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


def describe_test(setup: Setup, row: ResultRow) -> str:
    """Give the sentence that states a claim's test."""
    family = setup.run.family
    p = family.corrected(row.p or 0)
    shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    corrected = f", corrected for the report's {len(family)} claims" * (len(family) > 1)
    return f"One-sided {shown}{corrected}."


def bound_or_too_little(setup: Setup, rows: Sequence[ResultRow], units: str) -> Conclusion:
    """Give the verdict on a setup that is not shown to leak.

    Args:
        setup: The setup.
        rows: Its excesses that have an interval, with the one to lead first.
        units: What their `n` counts.
    """
    label, figure = setup.label, setup.run.figure
    small = [row for row in rows if _reach(row) <= SMALL and row.bound != "lower"]
    if len(small) == len(rows):
        widest = max(rows, key=_reach)
        limit = f"{figure(widest).at_most:.1f} points"
        claim = (
            f"the excess of Skills from {label} is at most {limit}: over {widest.n} {units}, "
            f"{_title(setup, widest)} is {figure(widest).points}"
        )
        caveats = ["That bounds what was measured, and does not show that they are safe."]
        return Conclusion(SetupOutcome.AT_MOST, claim, caveats, limit=limit)
    row = next(row for row in rows if row not in small)
    claim = (
        f"there is too little data to say whether Skills from {label} leak: over {row.n} {units}, "
        f"{_title(setup, row)} is {figure(row).points}"
    )
    caveats = [describe_test(setup, row)] if figure(row).above_zero else []
    if _reach(row) > SMALL:
        caveats.append(f"About {_needed(setup, row):,} {units} would settle it.")
    else:
        caveats.append("That figure can only understate the leak, so it sets no upper bound.")
    caveats += (
        _sentence(f"{_title(setup, r)} is at most {figure(r).at_most:.1f} points") for r in small
    )
    return Conclusion(SetupOutcome.TOO_LITTLE, claim, caveats)


def parts_above_zero(setup: Setup, metric: str, condition: str) -> Iterator[str]:
    """Name the dimensions or doses whose interval lies above zero, which a total can hide."""
    parts = [
        part_name(part)
        for (name, held, part), row in setup.rows.items()
        if (name, held) == (metric, condition)
        and part != WHOLE
        and setup.run.figure(row).above_zero
    ]
    if parts:
        yield f"Exploratory, and uncorrected: {metric} is above zero in {', '.join(parts)}."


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
    tested = [each for each in (SetupOutcome.TOO_LITTLE, SetupOutcome.AT_MOST) if each in labels]
    verb = "is shown to leak" if tested else "could be tested for a leak"
    return Conclusion(
        tested[0] if tested else SetupOutcome.UNDECIDED,
        f"none of the {len(findings)} {units} {verb}: {rest}",
        ["That does not show that they are safe."],
    )


def _title(setup: Setup, row: ResultRow) -> str:
    return f"the excess on {row.metric}" if row.condition == "excess" else row.metric


def _reach(row: ResultRow) -> float:
    """How far an excess may lie from zero. A Skill that avoids its person also tells of them."""
    return max(-(row.low or 0), row.high or 0)


def _needed(setup: Setup, row: ResultRow) -> int:
    """Count the sample that would show this excess, or bound it, whichever takes less."""
    value, low, high = row.value or 0, row.low or 0, row.high or 0
    gap = max(abs(value), SMALL - abs(value))
    return sample_needed(row.n, max(high - value, value - low), gap, len(setup.run.family))


def _sentence(claim: str) -> str:
    return f"{claim[0].upper()}{claim[1:]}."
