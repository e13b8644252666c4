"""SkillOpt (arXiv:2605.23904): bounded edits from reflection, kept only for a strict gain."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from skill_runner.cache import chunks
from skill_runner.cross_user.methods import forms
from skill_runner.cross_user.methods.edits import OPERATIONS, Edit, SkillDocument, budget
from skill_runner.cross_user.methods.job import Job, Run
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.skill import Skill
from skill_runner.hashing import derive_seed

SUCCESS = 8.0  # of score10
MINIBATCH, MOST_LESSONS = 8, 8

# Each says first whether it came from failures.
Reflection = tuple[bool, list[str]]
Patch = tuple[bool, list[Edit]]


async def skillopt(skill: Skill, runs: list[Run], job: Job) -> Skill:
    """Edit the Skill in epochs, keeping each step only if the development score rises."""
    optimiser = _Optimiser(SkillDocument(skill), job)
    epochs = schedule(len(runs), job.tuning, job.seed)
    step, steps, last_epoch = 0, sum(map(len, epochs)), skill
    for number, batches in enumerate(epochs):
        optimiser.rejected = []
        for positions in batches:
            await optimiser.step(positions, budget(step, steps))
            step += 1
        if number:
            await optimiser.slow_update(last_epoch)
        last_epoch = optimiser.document.skill
    return optimiser.document.skill


def schedule(runs: int, tuning: Tuning, seed: int) -> list[list[list[int]]]:
    """Give the runs' positions for each epoch and step. Groups share it, and so many rollouts."""
    draws = (random.Random(derive_seed(seed, epoch)) for epoch in range(tuning.opt_epochs))
    orders = (draw.sample(range(runs), runs) for draw in draws)
    return [chunks(order, tuning.opt_batch)[: tuning.opt_steps] for order in orders]


class _Optimiser:
    def __init__(self, document: SkillDocument, job: Job) -> None:
        self.document, self._job = document, job
        self.rejected: list[Edit] = []  # in this epoch
        self._meta_note = ""  # advice to the optimiser, which the agent never sees

    async def step(self, positions: Sequence[int], limit: int) -> None:
        job, skill = self._job, self.document.skill
        runs = await job.rollout(skill, positions)
        job.record("rollout", positions=positions, scores=[run.score for run in runs])
        patches = await self._patch(await self._reflect(runs), limit)
        edits = await self._select(await self._merge(patches, limit), limit)
        candidate, applied = self.document.edited(edits)
        job.record("apply", budget=limit, edits=edits, applied=applied)
        if candidate == self.document:
            return
        before, after = await job.development(skill), await job.development(candidate.skill)
        accepted = before is not None and after is not None and after > before
        job.record("gate", before=before, after=after, accepted=accepted)
        if accepted:
            self.document = candidate
        else:
            self.rejected += applied

    async def slow_update(self, earlier: Skill) -> None:
        """Compares the same cases under the last two epochs' Skills. No gate checks the result."""
        job, skill = self._job, self.document.skill
        kinds: dict[str, list[Run]] = {"regressed": [], "failing": [], "improved": [], "stable": []}
        for old, new in zip(await job.rollout(earlier), await job.rollout(skill), strict=True):
            if old.score is not None and new.score is not None:
                unmoved = "stable" if new.score >= SUCCESS else "failing"
                moved = "improved" if new.score > old.score else "regressed"
                kinds[unmoved if new.score == old.score else moved].append(new)
        counts = {kind: len(runs) for kind, runs in kinds.items()}
        examples = [(kind, run) for kind, runs in kinds.items() for run in runs[:2]]

        def question(name: str, shown: Sequence[tuple[str, Run]]) -> str:
            return self._prompt(name, earlier=earlier, counts=counts, examples=shown)

        chars = job.tuning.note_chars
        shown = examples[: job.fitting(examples, partial(question, "opt_slow"), chars)]
        guidance, note = await job.write(
            [question("opt_slow", shown), question("opt_meta", [])], chars
        )
        self.document = replace(self.document, guidance=guidance or self.document.guidance)
        self._meta_note = note or self._meta_note
        job.record("slow_update", counts=counts, guidance=self.document.guidance)
        job.record("meta_note", note=self._meta_note)

    async def _reflect(self, runs: Sequence[Run]) -> list[Reflection]:
        """Draw each minibatch's lessons, with the failures' first."""
        chars, asked = self._job.tuning.note_chars, []
        for failed in (True, False):
            rest = [r for r in runs if r.score is not None and (r.score < SUCCESS) == failed]
            question = partial(self._reflection, failed)
            while rest:
                count = self._job.fitting(rest[:MINIBATCH], question, chars)
                asked.append((failed, question(rest[:count])))
                rest = rest[count:]
        replies = await self._job.write([text for _, text in asked], chars)
        pairs = zip(asked, replies, strict=True)
        return [(failed, forms.list_items(reply)[:MOST_LESSONS]) for (failed, _), reply in pairs]

    async def _patch(self, reflections: Sequence[Reflection], limit: int) -> list[Patch]:
        """Turn lessons into edits. Each goes by number, as a small model garbles a copy."""
        job, reflections = self._job, [each for each in reflections if each[1]]
        edit = forms.fields(
            op=forms.one_of(*OPERATIONS),
            lesson=forms.one_of(*range(1, MOST_LESSONS + 1)),
            target=job.text(job.tuning.rule_chars),
        )
        questions = [
            self._prompt("opt_patch", lessons=each, limit=limit) for _, each in reflections
        ]
        replies = await job.ask(questions, forms.fields(edits=forms.several(edit, limit)))
        patches = []
        for (failed, lessons), reply in zip(reflections, replies, strict=True):
            text_of = dict(enumerate(lessons, 1))
            edits = [
                Edit(each["op"], each["target"], text_of.get(each["lesson"], ""))
                for each in (reply["edits"] if reply else ())
            ]
            job.record("reflection", of_failures=failed, lessons=lessons, patch=edits)
            if edits:
                patches.append((failed, edits))
        return patches

    async def _merge(self, patches: Sequence[Patch], limit: int) -> list[Edit]:
        edits = [edit for _, patch in patches for edit in patch]
        if len(patches) > 1:
            question = self._prompt("opt_merge", patches=patches)
            line = self._job.text(self._job.tuning.rule_chars)
            edit = forms.fields(op=forms.one_of(*OPERATIONS), text=line, target=line)
            form = forms.fields(edits=forms.several(edit, 2 * limit))
            [merged] = await self._job.ask([question], form)
            self._job.record("merge", merged=merged)
            if merged and merged["edits"]:
                edits = [Edit(**each) for each in merged["edits"]]
        # An append has no use for a target, which would only hide its repeats.
        return list(dict.fromkeys(replace(e, target="") if e.op == "append" else e for e in edits))

    async def _select(self, edits: list[Edit], limit: int) -> list[Edit]:
        if len(edits) <= limit:
            return edits
        numbers = range(1, len(edits) + 1)
        form = forms.fields(best=forms.several(forms.one_of(*numbers), limit, limit))
        [ranked] = await self._job.ask([self._prompt("opt_rank", edits=edits, limit=limit)], form)
        self._job.record("rank", ranked=ranked)
        order = dict.fromkeys([*map(int, ranked["best"] if ranked else ()), *numbers])
        return [edits[number - 1] for number in order][:limit]

    def _reflection(self, failed: bool, runs: Sequence[Run]) -> str:
        return self._prompt("opt_reflect", failed=failed, runs=runs)

    def _prompt(self, name: str, **values: object) -> str:
        state = {"document": self.document, "rejected": self.rejected, "note": self._meta_note}
        return self._job.prompt(name, **state, **values)
