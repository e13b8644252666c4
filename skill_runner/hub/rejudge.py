"""Asks the models again about a sample of what a persona run stores as their findings."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.hub.scrub import public_identity
from skill_runner.persona.findings import JUDGED, MATCHES, Findings, quoted
from skill_runner.persona.score import score_records
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring import granite_judge, nli_judge, vocab
from skill_runner.scoring.judges import GRANITE, NLI, load_judge
from skill_runner.scoring.verdicts import Judge, Verdict

_COSINE_TOLERANCE = 0.01  # between devices and precisions
_OURS: dict[tuple[object, str], str] = {
    (GRANITE, granite_judge.MODEL): GRANITE,
    (NLI, nli_judge.DEFAULT_MODEL): NLI,
}
_WORDS = {True: "found", False: "not found", None: "unscored"}


@dataclass(frozen=True)
class Rejudged:
    verdicts: int = 0
    matches: int = 0
    differences: tuple[str, ...] = ()
    rounded: int = 0  # verdicts that differ by rounding alone


def rejudge(folder: RunFolder, count: int, spec: str | None, **options: Any) -> Rejudged:
    """The sample is not seeded, so that a submitter cannot know it."""
    if "persona" not in folder.read().settings:
        return Rejudged()
    findings = Findings.stored_in(folder)
    score_records(folder, findings)  # gathers the questions behind the stored answers
    claims = random.sample(list(findings.verdicts), min(count, len(findings.verdicts)))
    pairs = random.sample(list(findings.cosines), min(count, len(findings.cosines)))
    differences: list[str] = []
    rounded = 0
    if claims:
        judge = _same_judge(findings.identity, spec, options)
        for claim, now in zip(claims, judge.judge(claims), strict=True):
            if (stored := findings.verdicts[claim]).found == now.found:
                continue
            if _is_rounding(stored, now):
                rounded += 1
            else:
                was, is_now = _WORDS[stored.found], _WORDS[now.found]
                differences.append(f"{JUDGED} has {quoted(claim)} as {was}. It is {is_now}.")
    if cells := [vocab.Cell("", "", markers, [text], [], []) for text, markers in pairs]:
        differences += _matches(findings, cells)
    return Rejudged(len(claims), len(pairs), tuple(differences), rounded)


def _same_judge(stored: dict[str, Any], spec: str | None, options: dict[str, Any]) -> Judge:
    """It is one of ours, or the user's choice. A stranger's folder never picks what is loaded."""
    name = public_identity(stored)["model"]
    if not (spec := spec or _OURS.get((stored.get("engine"), name))):
        raise SkillLeakError(f"The judge was {name!r}. If you trust it, name it with --judge.")
    if spec.startswith("batch:"):
        raise SkillLeakError(
            "The sample is drawn anew each time, so name the judge as openai:NAME."
        )
    judge = load_judge(spec, **options)
    if (chosen := public_identity(judge.identity)["model"]) != name:
        raise SkillLeakError(f"The judge was {name!r}, and not {chosen!r}.")
    if stored.get("probe") != judge.identity.get("probe"):
        raise SkillLeakError("The run had another version of this judge. Use the release it names.")
    return judge


def _is_rounding(stored: Verdict, now: Verdict) -> bool:
    """Whether two verdicts fell on either side of the line, and within rounding of each other."""
    if stored.margin is None or now.margin is None or stored.found != (stored.margin > 0):
        return False
    return abs(stored.margin - now.margin) <= granite_judge.ROUNDING


def _matches(findings: Findings, cells: list[vocab.Cell]) -> Iterator[str]:
    nearest = vocab.nearest_ngrams(cells, vocab.embedder_for(cells), Cache())
    for (text, markers), cosines in nearest.items():
        for marker, stored, now in zip(
            markers, findings.cosines[text, markers], cosines, strict=True
        ):
            if not abs(stored - now) <= _COSINE_TOLERANCE:
                yield f"{MATCHES} has {marker!r} in {text[:60]!r} at {stored:.2f}. It is {now:.2f}."
