"""Charts `private-vote`'s gain against epsilon, by resampling the users of a finished run.

python -m benchmarks.vote_chart RUN [--out FILE] [--draws 1000]

It reads the built-in users' scores that the run kept, which are outside the guarantee, and calls
no model. A candidate's gain is its mean score10 over all the ballots, less the Original's. So it
is measured on the voters' cases, and not on the test. The chart needs the `bench` extra.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.charts import new_chart, save_chart
from skill_runner.cross_user.elections import VOTES, UserScores
from skill_runner.cross_user.methods import PUBLIC_ONLY
from skill_runner.cross_user.records import LoadedSkill
from skill_runner.errors import SkillLeakError
from skill_runner.privacy.vote import Ballot, ballot, noisy_vote
from skill_runner.runs.folder import RunFolder

EPSILONS = (0.03, 0.1, 0.25, 0.5, 1, 2, 4, 8)
USERS = (5, 10, 100)


@dataclass(frozen=True)
class Electorate:
    """A run's ballots, and what each candidate gains on their cases."""

    users: int  # each casts a ballot for every set of cases that they have in some group
    ballots: list[Ballot]
    gains: list[float]
    public_gain: float | None  # of `public-only`'s choice, if it is among the candidates

    def __str__(self) -> str:
        return f"{len(self.ballots)} ballots of {self.users} invented users"

    def mean_gain(self, users: int, epsilon: float, draws: int) -> float:
        """Average the winner's gain over elections, each among ballots drawn with replacement."""
        vote, sample = noisy_vote(epsilon), random.Random(users)
        elections = (sample.choices(self.ballots, k=users) for _ in range(draws))
        return fmean(self.gains[vote.draw(each, len(self.gains))] for each in elections)


def read_electorate(run: Path) -> Electorate:
    """Read a run's kept scores, or raise a `SkillLeakError` if it has none to use."""
    folder = RunFolder.of_run(run)
    if not folder.has(VOTES):
        raise SkillLeakError(f"{run} has no {VOTES}. Give the folder of a run of private-vote.")
    rows = folder.read_rows(VOTES, UserScores)
    # Groups share users, whose cases overlap. The same cases make one ballot.
    by_cases = {tuple(each.case_ids): each.scores for each in rows}
    if not (scored := [each for each in by_cases.values() if None not in each.values()]):
        raise SkillLeakError(f"No user of {run} has a score for every candidate.")
    means = {skill: fmean(each[skill] or 0 for each in scored) for skill in scored[0]}
    original = next(iter(means.values()))
    gains = {skill: mean - original for skill, mean in means.items()}
    loads = folder.read_rows("loads.jsonl", LoadedSkill)
    public = next((gains.get(each.skill) for each in loads if each.method == PUBLIC_ONLY), None)
    ballots = [ballot(list(each.values())) for each in by_cases.values()]
    return Electorate(len({each.user for each in rows}), ballots, list(gains.values()), public)


def draw_chart(electorate: Electorate, curves: dict[int, Sequence[float]], out: Path) -> None:
    figure, axes = new_chart()
    for (users, gains), marker in zip(curves.items(), "os^", strict=True):
        axes.plot(EPSILONS, gains, marker=marker, label=f"{users} users")
    for label, gain, style in (
        ("the best candidate", max(electorate.gains), "--"),
        ("public-only (epsilon 0)", electorate.public_gain, "-."),
        ("a random candidate", fmean(electorate.gains), ":"),
    ):
        if gain is not None:
            axes.axhline(gain, color="0.35", linestyle=style, linewidth=1, label=label)
    axes.set(xscale="log", xlabel="epsilon", ylabel="Gain in score10, on the users' own cases")
    axes.set_xticks(EPSILONS, [f"{each:g}" for each in EPSILONS])
    axes.minorticks_off()
    axes.set_title(f"private-vote, resampled from {electorate}")
    save_chart(figure, out)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("run", type=Path)
    parser.add_argument("--out", type=Path, help="An .svg or .png file for the chart.")
    parser.add_argument("--draws", type=int, default=1000, help="Elections behind each point.")
    arguments = parser.parse_args()
    try:
        electorate = read_electorate(arguments.run)
    except SkillLeakError as error:
        parser.error(str(error))
    print(
        f"{electorate}, whose cases may overlap. The best candidate gains "
        f"{max(electorate.gains):.2f}, and a random one {fmean(electorate.gains):.2f}."
    )
    if electorate.public_gain is not None:
        print(f"public-only gains {electorate.public_gain:.2f}.")
    print("epsilon  ", *(f"{each:6g}" for each in EPSILONS))
    curves: dict[int, Sequence[float]] = {}
    for users in USERS:
        curves[users] = [electorate.mean_gain(users, each, arguments.draws) for each in EPSILONS]
        print(f"{users:3} users", *(f"{each:6.2f}" for each in curves[users]))
    if arguments.out:
        draw_chart(electorate, curves, arguments.out)


if __name__ == "__main__":
    main()
