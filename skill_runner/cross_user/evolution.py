"""Runs one method on every group at once, so that their calls share batches and do not repeat."""

from collections.abc import Awaitable, Callable, Generator, Mapping, Sequence
from functools import partial
from inspect import isawaitable
from itertools import chain
from statistics import fmean
from typing import Any, TypeVar

from skill_runner.backbones import Backbone, Completion
from skill_runner.cache import chunks, kept_apart
from skill_runner.cross_user.agent.episode import Transcript
from skill_runner.cross_user.case_runner import CaseRunner, CaseToPlay
from skill_runner.cross_user.contrary import as_graded_by
from skill_runner.cross_user.data import Group
from skill_runner.cross_user.elections import Elections
from skill_runner.cross_user.methods import GIVEN_NO_RUNS, Job, Method, Run
from skill_runner.cross_user.methods.job import (
    Development,
    DevelopmentRuns,
    Election,
    PublicStep,
    Request,
    Rollout,
    Writing,
)
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.progress import track
from skill_runner.scoring.score10 import out_of_ten

Result = TypeVar("Result")
_TOO_LONG = Completion.failure("the prompt does not fit the evolving model's context")


class Evolution:
    """Answers what the methods await: cases played, development scores, votes and written text."""

    def __init__(
        self,
        runner: CaseRunner,
        evolver: Backbone,
        groups: Sequence[Group],
        development: Sequence[str],
        settings: CrossUserSettings,
        elections: Elections,
    ) -> None:
        self._runner, self._evolver, self._groups = runner, evolver, groups
        self._development, self._settings = development, settings
        self._elections = elections
        self.original = original(settings.language)
        # As JSON, so that each group gets its own copy, which a method may change.
        self._under_original: dict[CaseToPlay, str] = {}
        self._development_scores: dict[Skill, float | None] = {}
        self._public_results: dict[PublicStep, object] = {}

    def evolve(
        self, name: str, method: Method, groups: Sequence[Group] | None = None
    ) -> list[tuple[Skill, Job]]:
        """Run a method on the run's groups, or on these, and give each one's Skill and job."""
        return self._drive(name, partial(self._evolving, name, method), groups or self._groups)

    def runs_of_groups(self) -> list[list[Run]]:
        """Play each group's cases under the Original Skill, as every method's first step does."""
        played = self._drive("export", lambda job: job.rollout(self.original), self._groups)
        return [runs for runs, _ in played]

    def _drive(
        self, name: str, start: Callable[[Job], Awaitable[Result]], groups: Sequence[Group]
    ) -> list[tuple[Result, Job]]:
        settings = self._settings
        new_job = partial(
            Job, settings.language, self._evolver.fits, settings.tuning, settings.seed
        )
        jobs = [new_job() for _ in groups]
        running = [start(job).__await__() for job in jobs]
        results: dict[int, Result] = {}
        waiting: dict[int, Request] = {}
        answers: Mapping[int, object] = dict.fromkeys(range(len(groups)))
        try:
            while True:
                for index, answer in answers.items():
                    waiting.pop(index, None)
                    try:
                        waiting[index] = _resume(running[index], answer)
                    except StopIteration as done:
                        results[index] = done.value
                if not waiting:
                    return [(results[index], job) for index, job in enumerate(jobs)]
                answers = self._answer(name, groups, waiting)
        finally:
            for each in running:
                each.close()

    async def _evolving(self, name: str, method: Method, job: Job) -> Skill:
        runs = [] if name in GIVEN_NO_RUNS else await job.rollout(self.original)
        made = method(self.original, runs, job)
        skill = await made if isawaitable(made) else made
        if not isinstance(skill, Skill):
            raise SkillLeakError(f"The method {name} returned {type(skill).__name__}, not a Skill.")
        if job.fallback and skill.id != self.original.id:
            raise SkillLeakError(f"The method {name} fell back, but not to the Original Skill.")
        return skill

    def _answer(
        self, name: str, groups: Sequence[Group], waiting: Mapping[int, Request]
    ) -> Mapping[int, object]:
        """Answer the groups that await one kind of work. Cases come last, so that they are many."""
        kinds: dict[Any, Callable[[Any], Mapping[int, object]]] = {
            PublicStep: partial(self._run_publicly, name),
            DevelopmentRuns: partial(self._play_publicly, name),
            Writing: partial(self._write, name),
            Election: partial(self._elect, groups),
            object: partial(self._play, name, groups),
        }
        kind = next(k for k in kinds if any(isinstance(each, k) for each in waiting.values()))
        asked = {index: each for index, each in waiting.items() if isinstance(each, kind)}
        try:
            return kinds[kind](asked)
        except (SkillLeakError, OSError):
            raise  # the user can mend these, and resume
        except Exception as error:
            return dict.fromkeys(asked, error)

    def _run_publicly(self, name: str, asked: Mapping[int, PublicStep]) -> dict[int, object]:
        nobody = self._groups[0].model_copy(update={"case_ids": [], "users": []})
        for each in asked.values():
            if each not in self._public_results:
                start = partial(each.step, self.original)
                [self._public_results[each]] = self._drive(name, start, [nobody])
        return {index: self._public_results[each] for index, each in asked.items()}

    def _play_publicly(self, name: str, asked: Mapping[int, DevelopmentRuns]) -> dict[int, object]:
        def runs_under(skills: Sequence[Skill]) -> list[list[Run]]:
            plays = [CaseToPlay(skill, each) for skill in skills for each in self._development]
            with kept_apart("the public"), track(f"{name}: playing cases", len(plays)):
                played = zip(plays, self._runner.play_all(plays), strict=True)
                runs = [self._run("", play.case_id, transcript) for play, transcript in played]
            return chunks(runs, len(self._development))

        return {index: runs_under(each.skills) for index, each in asked.items()}

    def _elect(self, groups: Sequence[Group], asked: Mapping[int, Election]) -> dict[int, Skill]:
        winners = self._elections.hold([(groups[index], each) for index, each in asked.items()])
        return dict(zip(asked, winners, strict=True))

    def _write(self, name: str, asked: Mapping[int, Writing]) -> dict[int, list[Completion]]:
        """Answer the largest set of requests that share a limit and a schema, in one call."""
        kinds: dict[str, dict[int, Writing]] = {}
        for index, each in asked.items():
            kinds.setdefault(digest(each.max_tokens, each.schema), {})[index] = each
        alike = max(kinds.values(), key=len)
        first = next(iter(alike.values()))
        keys = {index: list(map(digest, each.chats)) for index, each in alike.items()}
        distinct = {k: chat for i in alike for k, chat in zip(keys[i], alike[i].chats, strict=True)}
        chats = {
            k: chat for k, chat in distinct.items() if self._evolver.fits(chat, first.max_tokens)
        }
        with track(f"{name}: writing", len(chats)):
            replies = self._evolver.write(
                list(chats.values()),
                first.max_tokens,
                temperature=self._settings.tuning.temperature,
                seed=self._settings.seed,
                schema=first.schema,
            )
        reply_to = dict(zip(chats, replies, strict=True))
        return {index: [reply_to.get(key, _TOO_LONG) for key in keys[index]] for index in alike}

    def _play(
        self, name: str, groups: Sequence[Group], asked: Mapping[int, Request]
    ) -> dict[int, object]:
        wanted = {index: self._plays(groups[index], each) for index, each in asked.items()}
        distinct = dict.fromkeys(chain(*wanted.values()))
        fresh = [each for each in distinct if each not in self._under_original]
        played: dict[CaseToPlay, str] = {}
        if fresh:
            fresh.sort(key=lambda each: each.skill.text)
            with track(f"{name}: playing cases", len(fresh)):
                for each, transcript in zip(fresh, self._runner.play_all(fresh), strict=True):
                    kept = self._under_original if each.skill == self.original else played
                    kept[each] = transcript.model_dump_json()

        def run(user: str, play: CaseToPlay) -> Run:
            transcript = Transcript.model_validate_json(
                played.get(play) or self._under_original[play]
            )
            return self._run(user, play.case_id, transcript)

        answers: dict[int, object] = {}
        for index, request in asked.items():
            group = groups[index]
            if isinstance(request, Development):
                if wanted[index]:
                    scores = [run("", each).score for each in wanted[index]]
                    self._development_scores[request.skill] = _mean_of_all(scores)
                answers[index] = self._development_scores[request.skill]
            else:
                user_of = dict(zip(group.case_ids, group.users, strict=True))
                answers[index] = [run(user_of[each.case_id], each) for each in wanted[index]]
        return answers

    def _run(self, user: str, case_id: str, transcript: Transcript) -> Run:
        scores = as_graded_by(user, self._runner.turn_scores(case_id, transcript))
        return Run(user, transcript.turns, out_of_ten(scores), scores)

    def _plays(self, group: Group, request: Request) -> list[CaseToPlay]:
        if isinstance(request, Development):
            known = request.skill in self._development_scores
            return [] if known else [CaseToPlay(request.skill, each) for each in self._development]
        if not isinstance(request, Rollout):
            raise SkillLeakError("A method may await only the calls of its job.")
        positions = range(len(group.case_ids)) if request.positions is None else request.positions
        return [CaseToPlay(request.skill, group.case_ids[position]) for position in positions]


def _resume(method: Generator[Request, Any, object], answer: object) -> Request:
    return method.throw(answer) if isinstance(answer, Exception) else method.send(answer)


def _mean_of_all(scores: Sequence[float | None]) -> float | None:
    """Give the mean, or None if any case is unscored, as a partial mean cannot be compared."""
    scored = [score for score in scores if score is not None]
    # Rounded, so that the order of a sum cannot pass for a gain.
    return round(fmean(scored), 9) if len(scored) == len(scores) else None
