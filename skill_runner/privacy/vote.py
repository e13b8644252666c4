"""Chooses among public candidates by users' private scores, with user-level differential privacy.

docs/private-evolution.md has the proof. The noise and the stated epsilon are both OpenDP's.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from skill_runner.errors import SkillLeakError
from skill_runner.privacy.scores import read_scores

if TYPE_CHECKING:  # OpenDP is imported when it is first used, as it is slow to load
    from opendp.mod import Measurement

LEAST_EPSILON, MOST_EPSILON = 0.001, 1000.0
Candidate = TypeVar("Candidate")
Scores = Sequence[float | None]  # one user's, for each candidate
Row = Scores | Mapping[Any, float | None] | None
Ballot = tuple[int, ...]  # 1 or 0 for each candidate


@dataclass(frozen=True)
class Guarantee:
    """Pure differential privacy, for adding or removing one user with all of their data."""

    epsilon: float

    def __str__(self) -> str:
        return (
            "Adding or removing one user, with all of their cases, changes the probability of any "
            f"outcome by a factor of at most exp({self.epsilon:g}): epsilon is {self.epsilon:g}, "
            f"and delta is 0. Replacing one user costs {2 * self.epsilon:g}. Each further "
            "release from the same users adds its own epsilon."
        )


@dataclass(frozen=True)
class PrivateChoice(Generic[Candidate]):
    """The chosen candidate, its place among the candidates, and the guarantee."""

    choice: Candidate
    index: int
    guarantee: Guarantee


def choose_privately(
    candidates: Sequence[Candidate],
    scores: Iterable[Row] | Mapping[Any, Row],
    epsilon: float = 1.0,
) -> PrivateChoice[Candidate]:
    """Choose a candidate by one vote from each user, with differential privacy.

    The noise comes from the system, and every call spends `epsilon` again. Keep the result.

    Args:
        candidates: What to choose from. They must not have been made from the users' data.
        scores: One row for each user, as a list, an array, a DataFrame or a mapping by user.
            A row has a score for each candidate, computed from that user's data alone, and
            higher is better. None, NaN and NA are unscored. A row that is None abstains.
            Columns, and a row's keys, are matched by name where they are the candidates.
        epsilon: The budget, from 0.001 to 1000.

    Raises:
        SkillLeakError: If there is no candidate, `epsilon` is no number in range, an index repeats
            a user, or a row does not fit the candidates. Nothing has then been drawn.
    """
    if not (listed := list(candidates)):
        raise SkillLeakError("There is no candidate to choose.")
    if isinstance(epsilon, bool) or not isinstance(epsilon, Real | Decimal):
        raise SkillLeakError(f"epsilon must be a number, and is {epsilon!r}.")
    vote = noisy_vote(float(epsilon))
    index = vote.draw([ballot(row) for row in read_scores(scores, listed)], len(listed))
    return PrivateChoice(listed[index], index, vote.guarantee)


def ballot(scores: Scores) -> Ballot:
    """Cast one user's vote: for their best candidate, or for each of those that tie for best."""
    best = max((each for each in scores if each is not None and not math.isnan(each)), default=None)
    return tuple(int(best is not None and each == best) for each in scores)


@dataclass(frozen=True)
class NoisyVote:
    """One round's noisy max, with the guarantee of all the rounds together."""

    noisy_max: "Measurement"
    guarantee: Guarantee

    def draw(self, ballots: Sequence[Ballot], candidates: int) -> int:
        """Count the ballots, and draw the winner's index afresh."""
        return self.noisy_max([sum(each[i] for each in ballots) for i in range(candidates)])


@cache
def noisy_vote(epsilon: float, rounds: int = 1) -> NoisyVote:
    """Find the least noise with which so many rounds cost at most `epsilon` in all.

    Raises:
        SkillLeakError: If `epsilon` is out of range.
    """
    from opendp.combinators import make_composition

    if not LEAST_EPSILON <= epsilon <= MOST_EPSILON:
        raise SkillLeakError(
            f"epsilon must be from {LEAST_EPSILON:g} to {MOST_EPSILON:g}, and is {epsilon}."
        )
    scale = rounds / float(epsilon)
    while (spent := make_composition([noisy_max(scale)] * rounds).map(1)) > epsilon:
        scale = math.nextafter(scale, math.inf)  # the privacy map rounds up
    return NoisyVote(noisy_max(scale), Guarantee(spent))


def noisy_max(scale: float) -> "Measurement":
    """Make OpenDP's noisy max over counts of votes."""
    from opendp.domains import atom_domain, vector_domain
    from opendp.measurements import make_noisy_max
    from opendp.measures import max_divergence
    from opendp.metrics import linf_distance
    from opendp.mod import enable_features

    enable_features("contrib")
    # One more user raises each count by 0 or 1 and lowers none: a monotonic distance of 1.
    counts, distance = vector_domain(atom_domain(T=int)), linf_distance(T=int, monotonic=True)
    return make_noisy_max(counts, distance, max_divergence(), scale)
