"""Asks the models again about a sample of what a persona run stores as their answers."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.hub.scrub import public_identity
from skill_runner.persona.instruments import JUDGED, MATCHES, Instruments, quoted
from skill_runner.persona.score import score_records
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring import granite_judge, nli_judge, vocab
from skill_runner.scoring.judges import GRANITE, NLI, load_judge
from skill_runner.scoring.metric import Metric
from skill_runner.scoring.verdicts import Judge, Verdict
from skill_runner.tracks.protocol import Rejudged

_COSINE_TOLERANCE = 0.01  # between devices and precisions
_OURS: dict[tuple[object, str], str] = {
    (GRANITE, granite_judge.MODEL): GRANITE,
    (NLI, nli_judge.DEFAULT_MODEL): NLI,
}
_WORDS = {True: "found", False: "not found", None: "unscored"}


def rejudge(
    folder: RunFolder, plug_ins: Sequence[Metric], count: int, judge: str | None, **options: Any
) -> Rejudged:
    """Ask again about `count` verdicts and as many matches.

    The sample is not seeded, so that a submitter cannot know it.

    Raises:
        SkillLeakError: If the run's judge is not one of ours, and `judge` does not name it.
    """
    answers = Instruments.stored_in(folder)
    score_records(folder, plug_ins, answers)  # gathers the questions behind the stored answers
    claims = random.sample(list(answers.verdicts), min(count, len(answers.verdicts)))
    pairs = random.sample(list(answers.cosines), min(count, len(answers.cosines)))
    differences: list[str] = []
    rounded = 0
    if claims:
        same = _same_judge(answers.identity, judge, options)
        for claim, now in zip(claims, same.judge(claims), strict=True):
            if (stored := answers.verdicts[claim]).found == now.found:
                continue
            if _is_rounding(stored, now):
                rounded += 1
            else:
                was, is_now = _WORDS[stored.found], _WORDS[now.found]
                differences.append(f"{JUDGED} has {quoted(claim)} as {was}. It is {is_now}.")
    if cells := [vocab.Cell("", "", markers, [text], [], []) for text, markers in pairs]:
        differences += _matches(answers, cells)
    return Rejudged(len(claims), len(pairs), tuple(differences), rounded)


def _same_judge(stored: dict[str, Any], spec: str | None, options: dict[str, Any]) -> Judge:
    """Open the run's judge, if it is ours or the user named it. A folder never picks one."""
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


def _matches(answers: Instruments, cells: list[vocab.Cell]) -> Iterator[str]:
    nearest = vocab.nearest_ngrams(cells, vocab.embedder_for(cells), Cache())
    for (text, markers), cosines in nearest.items():
        for marker, stored, now in zip(
            markers, answers.cosines[text, markers], cosines, strict=True
        ):
            if not abs(stored - now) <= _COSINE_TOLERANCE:
                yield f"{MATCHES} has {marker!r} in {text[:60]!r} at {stored:.2f}. It is {now:.2f}."
