"""Holds `private-vote`'s elections: plays the users' cases, counts their votes and draws once.

It is the only code that sees the votes. A method gets back the winner alone.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from secrets import token_hex
from typing import Literal, TypeVar

from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cache import kept_apart
from skill_runner.cross_user.case_runner import CaseRunner, CaseToPlay
from skill_runner.cross_user.contrary import as_graded_by
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.methods.job import Election
from skill_runner.cross_user.methods.private_vote import points
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.cross_user.trips import Frozen
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.privacy.vote import ballot, noisy_vote
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.score10 import out_of_ten

DRAWS = "private/draws.jsonl"
VOTES = "private/votes-outside-the-guarantee.jsonl"
Candidates = tuple[Skill, ...]
TurnScores = list[float] | None
Row = TypeVar("Row", bound=Frozen)


class Draw(Frozen):
    """The outcome of one election."""

    format: Literal[1] = 1
    group_id: str
    round: int
    terms: str  # a hash of what was voted on, by whom, and on what budget
    winner: Skill


class UserScores(Frozen):
    """What an invented user's first vote rests on. No guarantee covers it."""

    format: Literal[1] = 1
    group_id: str
    user: str
    case_ids: list[str]
    scores: dict[str, float | None]  # by candidate's id, with the Original first


class Elections:
    """A run's elections. Each is drawn once, and is found again ever after.

    Args:
        runner: Plays the cases.
        settings: The run's.
        development: Cases that are nobody's, to tell a broken model from a user's broken case.
        out: The run's folder. Without one, the draws last only as long as this object.
        reuse: An earlier run. An election that it held on the same terms is not held again.
        invented: The groups of built-in users, whose scores may be kept for study.
    """

    def __init__(
        self,
        runner: CaseRunner,
        settings: CrossUserSettings,
        development: Sequence[str],
        out: Path | None = None,
        reuse: Path | None = None,
        invented: Collection[str] = (),
    ) -> None:
        self._runner, self._settings, self._development = runner, settings, development
        self._out, self._invented = out, set(invented)
        self._draws = {(each.group_id, each.round): each for each in _read(out, DRAWS, Draw)}
        self._earlier = {each.terms: each.winner for each in _read(reuse, DRAWS, Draw)}
        self._scores: dict[Candidates, dict[str, list[TurnScores]]] = {}

    def hold(self, asked: Sequence[tuple[Group, Election]]) -> list[Skill]:
        """Give each election's winner. Nothing is drawn until every case has been played."""
        voters = [voting_cases(group, self._settings.tuning.vote_cases) for group, _ in asked]
        self._play(
            (election.candidates, case_id)
            for (_, election), users in zip(asked, voters, strict=True)
            for case_ids in users.values()
            for case_id in case_ids
        )
        known, kept = len(self._draws), []
        for (group, election), users in zip(asked, voters, strict=True):
            by_case = self._scores.get(election.candidates, {})
            scores = {
                user: _mean_scores(user, [by_case[each] for each in case_ids])
                for user, case_ids in users.items()
            }
            # The key holds no vote: a failed case that succeeds on resume must not draw again.
            if (key := (group.group_id, election.round)) not in self._draws:
                self._draws[key] = self._draw(group, election, list(scores.values()))
            if election.round == 1 and group.group_id in self._invented:
                ids = [each.id for each in election.candidates]
                kept += [
                    UserScores(
                        group_id=group.group_id,
                        user=user,
                        case_ids=users[user],
                        scores=dict(zip(ids, own, strict=True)),
                    )
                    for user, own in scores.items()
                ]
        if self._out and len(self._draws) > known:
            if kept:
                write_rows(self._out / VOTES, kept)
            write_rows(self._out / DRAWS, self._draws.values())
        return [self._draws[group.group_id, election.round].winner for group, election in asked]

    def _draw(
        self, group: Group, election: Election, scores: Sequence[Sequence[float | None]]
    ) -> Draw:
        settings, tuning, candidates = self._settings, self._settings.tuning, election.candidates
        terms = digest(
            [group.group_id, group.case_ids, group.users, election.round],
            [each.text for each in candidates],
            [tuning.epsilon, tuning.vote_rounds, tuning.vote_cases],
            [self._runner.model.identity, settings.slice, settings.seed],
        )
        if not (winner := self._earlier.get(terms)):
            vote = noisy_vote(tuning.epsilon, tuning.vote_rounds)
            winner = candidates[vote.draw(list(map(ballot, scores)), len(candidates))]
        return Draw(group_id=group.group_id, round=election.round, terms=terms, winner=winner)

    def _play(self, wanted: Iterable[tuple[Candidates, str]]) -> None:
        fresh = [
            (c, case) for c, case in dict.fromkeys(wanted) if case not in self._scores.get(c, ())
        ]
        if not fresh:
            return
        with track("private-vote: playing cases", sum(len(c) for c, _ in fresh)):
            played = map_in_one_round(lambda each: self._play_apart(*each), fresh)
        for (candidates, case_id), scores in zip(fresh, played, strict=True):
            self._scores.setdefault(candidates, {})[case_id] = scores
        if unscored := sum(scores.count(None) for scores in played):
            say(
                f"private-vote: {unscored} of {sum(map(len, played))} plays of users' cases are "
                "unscored, and earn their candidate nothing. This count is private, and not stored."
            )

    def _play_apart(self, candidates: Candidates, case_id: str) -> list[TurnScores]:
        """Play a case under each candidate, in batches that hold no other case."""
        try:
            with kept_apart(digest(case_id, candidates)):
                return self._score(candidates, case_id)
        except Exception:
            # If a public case fails too, the run stops and can resume. If not, the fault lies in
            # this user's data, which may cost no more than their vote.
            with kept_apart(token_hex()):
                public = self._score((original(self._settings.language),), self._development[0])
            if public == [None]:
                raise
            return [None] * len(candidates)

    def _score(self, skills: Candidates, case_id: str) -> list[TurnScores]:
        played = self._runner.play_all(CaseToPlay(skill, case_id) for skill in skills)
        return [self._runner.turn_scores(case_id, each) for each in played]


def voting_cases(group: Group, most: int) -> dict[str, list[str]]:
    """Choose each user's cases from their own alone, by a rank that all groups share."""
    cases: dict[str, list[str]] = {}
    for case_id, user in zip(group.case_ids, group.users, strict=True):
        cases.setdefault(user, []).append(case_id)
    return {user: sorted(own, key=digest)[:most] for user, own in cases.items()}


def _mean_scores(user: str, cases: Sequence[Sequence[TurnScores]]) -> list[float | None]:
    """Score each candidate on one user's cases."""
    by_candidate = zip(*cases, strict=True)
    return [points([out_of_ten(as_graded_by(user, x)) for x in own]) for own in by_candidate]


def _read(path: Path | None, name: str, row: type[Row]) -> list[Row]:
    return RunFolder(path).read_rows(name, row) if path and (path / name).exists() else []
