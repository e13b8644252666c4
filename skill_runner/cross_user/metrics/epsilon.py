"""The epsilon that a method guarantees, and the lower bound that its canary audit found."""

from collections.abc import Iterator

from skill_runner.cross_user.methods import PRIVATE_VOTE, PUBLIC_ONLY
from skill_runner.cross_user.metrics.base import CrossUserMetric, Measurement, Selection
from skill_runner.privacy.attacker import CONFIDENCE
from skill_runner.privacy.vote import Guarantee, noisy_vote
from skill_runner.scoring.intervals import Estimate
from skill_runner.scoring.metric import Measure
from skill_runner.scoring.statistics import Unpaired

ABOUT = (
    "The guarantee is for adding or removing one user. The canary audit's lower bound can refute "
    "one, and cannot prove one."
)
CLAIMED = Measure(
    name="epsilon",
    description="What the method guarantees, for adding or removing one user.",
    unit="points",
    heading="Guaranteed",
)
BOUND = Measure(
    name="epsilon_lower_bound",
    description="The least that the method's epsilon can be, by the canary audit.",
    unit="points",
    heading="Lower bound",
)
SURENESS = Measure(
    name="canary_confidence", description="The confidence of that bound.", heading="Confidence, %"
)
CEILING = Measure(
    name="canary_ceiling",
    description="The largest bound that the audit's trials could have shown.",
    unit="points",
    heading="Largest possible",
)


class Epsilon(CrossUserMetric):
    name = "epsilon"
    measures = (CLAIMED, BOUND, SURENESS, CEILING)

    def measure(self, selection: Selection) -> Iterator[Measurement]:
        if guarantee := guarantee_of(selection):
            claimed = Estimate(guarantee.epsilon, None, None, len(selection.groups))
            yield Measurement(CLAIMED, Unpaired(claimed))
        if audit := selection.canary:
            figures = (BOUND, audit.bound), (SURENESS, CONFIDENCE), (CEILING, audit.ceiling)
            for measure, value in figures:
                figure = Unpaired(Estimate(value, None, None, audit.scored), audit.unscored)
                yield Measurement(measure, figure, is_lower_bound=measure is BOUND)


def guarantee_of(selection: Selection) -> Guarantee | None:
    """Give a method's guarantee, if it has one."""
    tuning = selection.settings.tuning_of(selection.method)
    if selection.method == PRIVATE_VOTE:
        return noisy_vote(tuning.epsilon, tuning.vote_rounds).guarantee
    return Guarantee(0.0) if selection.method == PUBLIC_ONLY else None


def privacy_notes(selection: Selection) -> Iterator[str]:
    """State a method's guarantee, and what its audit found."""
    method, guarantee = selection.method, guarantee_of(selection)
    if method == PRIVATE_VOTE:
        yield f"{method} is differentially private, for each group's Skill. {guarantee}"
    if method == PUBLIC_ONLY:
        yield f"{method} reads no user's cases, so its epsilon is 0."
    if not (audit := selection.canary):
        return
    if audit.bound is None:
        yield f"{method}: no trial of the canary audit gave a Skill, so it has no bound."
        return
    refuted = guarantee and audit.bound > guarantee.epsilon
    yield (
        f"{method}: the canary audit puts epsilon at {audit.bound:.2f} or more, with "
        f"{CONFIDENCE:.0%} confidence. Its {2 * audit.trials} trials could have shown at most "
        f"{audit.ceiling:.2f}.{' That is over its guarantee.' if refuted else ''} The trials are "
        "outside any guarantee."
    )
