"""Describes a sentence together with the rest of its Skill, for the network that gives its odds.

A sentence is far likelier to be private where others are. That keeps long technical Skills quiet.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from skill_runner.audit.detector.entities import Entity
from skill_runner.audit.detector.reading import Reading
from skill_runner.audit.documents import Sentence
from skill_runner.audit.words import UNLISTED

NOTHING = -6.0  # the logit of a sentence that is absent, or plainly procedure
_DOUBTFUL = -2.5
_TYPICAL_SIZE = 20  # sentences; a shorter file is no likelier to leak
_MOST_WITH_ENTITIES = 8  # of a Skill's sentences: that model is eight times slower


def worth_naming(readings: Sequence[Reading]) -> list[str]:
    """The texts in which to look for named entities."""
    likeliest = sorted(readings, key=lambda each: -each.private)[:_MOST_WITH_ENTITIES]
    return [each.text for each in likeliest if each.private > _DOUBTFUL]


def features(
    sentences: Sequence[Sentence],
    readings: Sequence[Reading],
    entities: Mapping[str, Sequence[Entity]],
    size: int,
) -> np.ndarray:
    """A row for each sentence that was read. `size` counts those that were screened out too."""
    # A file's name is read in three spellings, which must not bear each other out.
    is_name = np.array([each.block.format == "names" for each in sentences])
    scores = np.where(is_name, NOTHING, [max(each.private, NOTHING) for each in readings])
    top = [*np.argsort(-scores)[:5], *[-1] * 5]
    beside = np.array([*scores, NOTHING])  # index -1 is past either end
    chances, rows = expit(scores), []
    total = chances.sum()
    for at, (sentence, reading) in enumerate(zip(sentences, readings, strict=True)):
        others = [NOTHING if is_name[at] else beside[each] for each in top if each != at]
        mass = 0 if is_name[at] else total - chances[at]
        named = entities.get(reading.text, ())
        rows.append(
            [
                reading.private,
                reading.tokens.max(),
                reading.personal,
                max((c for each, c in reading.words if each.word.zipf <= UNLISTED), default=0),
                *(_surest(named, kind) for kind in ("person", "organisation", "place")),
                others[0],
                others[1],
                others[3],
                np.log((mass + 0.1) / max(size, _TYPICAL_SIZE)),
                max(beside[at - 1], beside[at + 1]),
                min(beside[at - 1], beside[at + 1]),
                np.log(len(reading.tokens)),
                sentence.block.form == "heading",
                sentence.block.format == "code",
            ]
        )
    return np.array(rows, "float32")


def _surest(entities: Sequence[Entity], kind: str) -> float:
    return max((each.score for each in entities if each.kind == kind), default=0)
