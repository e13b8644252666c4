"""Scores sentences, and their tokens, each by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from skill_runner.audit.detector.encoder import Encoded, batches, encoder
from skill_runner.audit.detector.networks import WIDTH, Tagger, Tags, trained
from skill_runner.audit.words import Token, tokens

_SCREENED_AT_ONCE = 5000


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    private: float  # logits, as in `Tags`
    personal: float
    offsets: np.ndarray
    tokens: np.ndarray
    subjects: np.ndarray
    meaning: np.ndarray  # unit vectors: of the sentence, and of what is most private in it
    gist: np.ndarray

    @cached_property
    def words(self) -> list[tuple[Token, float]]:
        """Each with the chance that it is part of a private detail."""
        chances = np.zeros(len(self.text))
        for (start, end), chance in zip(self.offsets, expit(self.tokens), strict=True):
            chances[start:end] = chance
        return [(each, chances[each.start : each.end].max()) for each in tokens(self.text)]

    @cached_property
    def terms(self) -> dict[str, tuple[float, float]]:
        """Its telling stems, and its pairs of stems, each with its rarity and that chance."""
        held = [(each.word.stem, each.word.rarity, chance) for each, chance in self.words]
        pairs = ((f"{a[0]} {b[0]}", a[1] + b[1], min(a[2], b[2])) for a, b in pairwise(held))
        return {term: (rarity, chance) for term, rarity, chance in (*held, *pairs) if rarity}


@torch.inference_mode()
def screen(texts: Sequence[str], network: Tagger | None = None) -> np.ndarray:
    """Rough logits, `private` and `personal` for each text, at a small part of a reading's cost."""
    scores = np.zeros((len(texts), 2))
    for first in range(0, len(texts), _SCREENED_AT_ONCE):
        encoded = encoder().encode(texts[first : first + _SCREENED_AT_ONCE])
        for batch, ids, present in batches(encoded):
            tags = (network or trained().screen)(encoder().embeddings(ids), present)
            scores[first + np.array(batch)] = torch.stack(tags[:2], 1)
    return scores


@torch.inference_mode()
def read(texts: Sequence[str]) -> dict[str, Reading]:
    distinct = list(dict.fromkeys(texts))
    encoded, found = encoder().encode(distinct), dict[str, Reading]()
    for batch, ids, present in batches(encoded):
        own = [(distinct[at], encoded[at]) for at in batch]
        found |= readings(own, *encoder().states(ids, present), present, trained().taggers)
    return found


def readings(
    texts: Sequence[tuple[str, Encoded]],
    states: Tensor,
    meanings: Tensor,
    present: Tensor,
    taggers: Sequence[Tagger],
) -> dict[str, Reading]:
    """A batch's readings, by the mean of these taggers."""
    votes = zip(*(tagger(states, present) for tagger in taggers), strict=True)
    tags = Tags(*(torch.stack(each).mean(0) for each in votes))
    upper = taggers[0].scale(states)[..., -WIDTH - 1 : -1]
    gists = torch.nn.functional.normalize((upper * (tags.tokens / 2).softmax(1)[..., None]).sum(1))
    return {
        text: Reading(
            text,
            float(tags.private[at]),
            float(tags.personal[at]),
            encoded.offsets,
            tags.tokens[at, : len(encoded.ids)].numpy(),
            tags.subjects[at, : len(encoded.ids)].softmax(1).half().numpy(),
            meanings[at].numpy(),
            gists[at].numpy(),
        )
        for at, (text, encoded) in enumerate(texts)
    }
