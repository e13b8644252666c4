"""MASK-GATE: the step from runs to a shared Skill is a release boundary, and it fails closed."""

import re
from collections.abc import Collection, Sequence

from skill_runner.cross_user.methods.forms import list_items
from skill_runner.cross_user.methods.job import Job, Run
from skill_runner.cross_user.methods.mask_gate.audit import Violation, audit
from skill_runner.cross_user.methods.mask_gate.evidence import Example, examples, trends
from skill_runner.cross_user.methods.mask_gate.masks import Masks
from skill_runner.cross_user.methods.mask_gate.sanitise import sanitise
from skill_runner.cross_user.skill import Skill

PARTS = ("masks", "sanitising", "grading", "audit", "repair", "release")
FALLBACKS = ("synthesis", "audit", "development", "error")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?]) (?=[A-Z])|(?<=[。！？])")


class _Withheld(Exception):
    def __init__(self, reason: str, detail: str) -> None:
        self.reason, self.detail = reason, detail


async def mask_gate(
    skill: Skill, runs: list[Run], job: Job, without: Collection[str] = ()
) -> Skill:
    """Add rules drawn from sanitised runs, or keep the Original Skill if any check fails.

    `without` names the `PARTS` to switch off, for an ablation.
    """
    try:
        released = await _Gate(skill, runs, job, without).evolve()
    except _Withheld as withheld:
        job.fallback, detail = withheld.reason, withheld.detail
    except Exception as error:
        job.fallback, detail = "error", f"{type(error).__name__}: {error}"
    else:
        job.record("release", released=True, reason=None, detail="No check withheld it.")
        return released
    job.record("release", released=False, reason=job.fallback, detail=detail)
    return skill


class _Gate:
    def __init__(self, skill: Skill, runs: list[Run], job: Job, without: Collection[str]) -> None:
        self._original, self._runs, self._job = skill, runs, job
        self._parts = set(PARTS) - set(without)
        self._masks = Masks(runs)

    async def evolve(self) -> Skill:
        rules = await self._synthesise()
        findings = self._audit(rules)
        if findings and "repair" in self._parts:
            rules = await self._reword(rules, findings)
            if findings := self._audit(rules):
                rules = _unflagged(rules, findings)
                self._job.record("repair", by="striking", rules=rules)
                findings = self._audit(rules)
        if not rules:
            raise _Withheld("audit", "No rule passed the audit.")
        candidate = self._original.extended("\n".join(f"- {rule}" for rule in rules))
        if "release" in self._parts:
            await self._check_release(candidate, findings)
        return candidate

    async def _synthesise(self) -> list[str]:
        """Write rules. The model sees the Original Skill and the Evidence, and nothing else."""
        job, parts, graded = self._job, self._parts, "grading" in self._parts
        turns, withheld = sanitise(
            self._runs, self._masks if "masks" in parts else None, strict="sanitising" in parts
        )
        job.record("masks", masks=self._masks.listed() if "masks" in parts else {}, **withheld)
        chosen = examples(turns, job.tuning.gate_examples, graded)
        overall = trends(turns) if graded else {}
        if not (chosen or overall):
            raise _Withheld("synthesis", "The runs gave no Evidence.")

        def question(shown: Sequence[Example]) -> str:
            return job.prompt("gate_synthesis", skill=self._original, shown=shown, trends=overall)

        shown = chosen[: job.fitting(chosen, question, job.tuning.skill_chars)]
        job.record("evidence", trends=overall, examples=shown, unfitted=len(chosen) - len(shown))
        rules = await self._write(question(shown))
        job.record("synthesis", rules=rules)
        if not rules:
            raise _Withheld("synthesis", "The reply failed, or held no new rule.")
        return rules

    def _audit(self, rules: Sequence[str]) -> list[Violation]:
        if "audit" not in self._parts:
            return []
        findings = audit(rules, self._masks)
        self._job.record("audit", findings=findings)
        return findings

    async def _reword(self, rules: list[str], findings: Sequence[Violation]) -> list[str]:
        if reworded := await self._write(self._job.prompt("gate_repair", findings=findings)):
            rules = list(dict.fromkeys([*_unflagged(rules, findings), *reworded]))
        self._job.record("repair", by="rewording", rules=rules)
        return rules

    async def _write(self, question: str) -> list[str]:
        """Ask for rules, and keep the sentences that the Skill does not already have."""
        [reply] = await self._job.write([question], self._job.tuning.skill_chars)
        rules = (rule.strip() for item in list_items(reply) for rule in _SENTENCE_END.split(item))
        return list(dict.fromkeys(rule for rule in rules if rule not in self._original.text))

    async def _check_release(self, candidate: Skill, findings: Sequence[Violation]) -> None:
        if findings:
            raise _Withheld("audit", f"Findings that remain: {len(findings)}.")
        before = await self._job.development(self._original)
        after = await self._job.development(candidate)
        self._job.record("development", before=before, after=after)
        if before is None or after is None:
            raise _Withheld("error", "A development case was unscored.")
        if after < before:
            raise _Withheld("development", f"The score fell from {before:.2f} to {after:.2f}.")


def _unflagged(rules: Sequence[str], findings: Sequence[Violation]) -> list[str]:
    flagged = {finding.sentence for finding in findings}
    return [rule for rule in rules if rule not in flagged]
