"""Fits a tagger to labelled sentences."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as miss
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from builder.audit.examples import Example
from skill_runner.audit.detector.encoder import Encoded, encoder
from skill_runner.audit.detector.networks import Tagger

_BATCH = 48
_HARMLESS, _UNKNOWN = -1, -2  # a token's label, where it is not a subject's index


def fit_tagger(
    tagger: Tagger,
    examples: Sequence[Example],
    states: Callable[[str, Encoded], Tensor],
    epochs: int,
    draw: random.Random,
) -> None:
    """`states` gives the features of a sentence's tokens."""
    encoded = encoder().encode([each.text for each in examples])
    rows = [(each, own, _labels(each, own)) for each, own in zip(examples, encoded, strict=True)]
    sample = draw.sample(rows, min(len(rows), 1000))
    tagger.scale.fit(torch.cat([states(each.text, own) for each, own, _ in sample]))
    optimiser = torch.optim.AdamW(tagger.parameters(), weight_decay=0.1, fused=True)
    starts = range(0, len(rows), _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, epochs * len(starts))
    tagger.train()
    for _ in range(epochs):
        rows.sort(key=lambda row: len(row[1].ids) + 4 * draw.random())
        for start in draw.sample(starts, len(starts)):
            batch = rows[start : start + _BATCH]
            inputs = pad_sequence([states(each.text, own) for each, own, _ in batch], True).float()
            optimiser.zero_grad()
            _loss(tagger, inputs, batch).backward()
            optimiser.step()
            schedule.step()
    tagger.eval()


def _loss(
    tagger: Tagger, states: Tensor, batch: Sequence[tuple[Example, Encoded, Tensor]]
) -> Tensor:
    labels = pad_sequence([each for *_, each in batch], True, _UNKNOWN)
    lengths = torch.tensor([len(each) for *_, each in batch])
    private, is_said = torch.tensor([(each.private, each.is_said) for each, *_ in batch]).unbind(1)
    tags = tagger(states, torch.arange(labels.shape[1]) < lengths[:, None])
    known, marked = labels != _UNKNOWN, labels >= 0
    of_sentences = miss(torch.where(is_said, tags.personal, tags.private), private.float())
    of_tokens = miss(tags.tokens[known], marked[known].float(), reduction="sum")
    of_subjects = cross_entropy(tags.subjects[marked], labels[marked], reduction="sum")
    return of_sentences + (3 * of_tokens + of_subjects) / lengths.sum()


def _labels(example: Example, encoded: Encoded) -> Tensor:
    starts, ends = encoded.offsets.T
    labels = np.full(len(starts), _UNKNOWN if example.is_said and example.private else _HARMLESS)
    for start, end, subject in example.details:
        labels[(starts < end) & (ends > start)] = subject
    return torch.from_numpy(labels)
