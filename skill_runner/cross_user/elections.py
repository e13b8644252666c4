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
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.privacy.vote import ballot, noisy_vote
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.score10 import out_of_ten

DRAWS = "private/draws.jsonl"
EARLIER_DRAWS = "private/earlier-draws.jsonl"
VOTES = "private/votes-outside-the-guarantee.jsonl"
_TERMS = (
    "the candidates, the users' cases, epsilon, vote_rounds, vote_cases, the agent, the mode, "
    "the language or the seed"
)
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
            Its draws are copied to `out`, where a resume and a further reuse find them.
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
        self._runner, self._settings, self._development = runner, settings, list(development)
        self._out, self._invented = out, set(invented)
        self._draws = {(each.group_id, each.round): each for each in _read(out, DRAWS, Draw)}
        carried = _read(out, EARLIER_DRAWS, Draw)
        reused = [*_read(reuse, EARLIER_DRAWS, Draw), *_read(reuse, DRAWS, Draw)]
        self._earlier = {each.terms: each for each in (*reused, *carried)}
        if out and len(self._earlier) > len(carried):
            write_rows(out / EARLIER_DRAWS, self._earlier.values())
        self._scores: dict[Candidates, dict[str, list[TurnScores]]] = {}

    def hold(self, asked: Sequence[tuple[Group, Election]]) -> list[Skill]:
        """Give each election's winner. Nothing is drawn until every case has been played.

        Raises:
            SkillLeakError: If one was drawn here on other terms, or the agent scores no case.
        """
        if due := [each for each in asked if not self._is_drawn(*each)]:
            self._warn_of_second_draws(due)
            self._hold_anew(due)
        return [self._draws[group.group_id, election.round].winner for group, election in asked]

    def _terms(self, group: Group, election: Election) -> str:
        """Hash no vote: a failed case that succeeds on resume must not draw again."""
        settings, tuning = self._settings, self._settings.tuning
        return digest(
            [group.group_id, group.case_ids, group.users, election.round],
            [each.text for each in election.candidates],
            [tuning.epsilon, tuning.vote_rounds, tuning.vote_cases],
            [self._runner.model.identity, settings.slice, settings.seed],
        )

    def _is_drawn(self, group: Group, election: Election) -> bool:
        if not (draw := self._draws.get((group.group_id, election.round))):
            return False
        if draw.terms != self._terms(group, election):
            changed = _TERMS if draw.winner in election.candidates else "the candidates"
            raise SkillLeakError(
                f"{(self._out or Path()) / DRAWS} holds a draw for {group.group_id} on other "
                f"terms: {changed} have changed. The proposals change with the evolver, or when a "
                "failed development case succeeds. A second draw would spend epsilon again, so "
                "none is made. Go back to those terms, or spend it with another --out."
            )
        return True

    def _warn_of_second_draws(self, due: Sequence[tuple[Group, Election]]) -> None:
        drawn = {each.group_id for each in self._earlier.values()}
        if again := [
            group.group_id
            for group, election in due
            if group.group_id in drawn and self._terms(group, election) not in self._earlier
        ]:
            say(
                f"private-vote: {len(again)} of the reused groups, such as {again[0]}, will be "
                f"drawn again, as {_TERMS} have changed. That spends their users' epsilon again."
            )

    def _hold_anew(self, due: Sequence[tuple[Group, Election]]) -> None:
        voters = [voting_cases(group, self._settings.tuning.vote_cases) for group, _ in due]
        self._play(
            (election.candidates, case_id)
            for (_, election), users in zip(due, voters, strict=True)
            for case_ids in users.values()
            for case_id in case_ids
        )
        kept = []
        for (group, election), users in zip(due, voters, strict=True):
            by_case = self._scores.get(election.candidates, {})
            scores = {
                user: _mean_scores(user, [by_case[each] for each in case_ids])
                for user, case_ids in users.items()
            }
            if not self._is_drawn(group, election):  # it may be listed twice
                draw = self._draw(group, election, list(scores.values()))
                self._draws[group.group_id, election.round] = draw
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
        if self._out:
            if kept:
                write_rows(self._out / VOTES, kept)
            write_rows(self._out / DRAWS, self._draws.values())

    def _draw(
        self, group: Group, election: Election, scores: Sequence[Sequence[float | None]]
    ) -> Draw:
        if earlier := self._earlier.get(terms := self._terms(group, election)):
            return earlier
        tuning, candidates = self._settings.tuning, election.candidates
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
        """Play a case under each candidate, in batches that hold no other case.

        If it fails and public cases fail too, the run stops and can resume. If they do not, the
        fault lies in this user's data, which may cost no more than their vote.
        """
        try:
            with kept_apart(digest(case_id, candidates)):
                scores = self._score(candidates, case_id)
        except Exception:
            if not self._agent_works():
                raise
            return [None] * len(candidates)
        if None in scores and not self._agent_works():
            raise SkillLeakError(
                "private-vote stopped before its draw: the agent's calls fail, on the development "
                "cases too. Mend the agent or its server, and repeat this command."
            )
        return scores

    def _agent_works(self) -> bool:
        """Play development cases afresh until one is scored, and try that one first next time."""
        for case_id in self._development:
            with kept_apart(token_hex()):
                [scores] = self._score((original(self._settings.language),), case_id)
            if scores is not None:
                self._development.sort(key=case_id.__ne__)
                return True
        return False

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
