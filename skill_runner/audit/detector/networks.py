"""The small networks that are trained on top of a frozen encoder, and the file that holds them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

from skill_runner.audit.subjects import SUBJECTS

WEIGHTS = Path(__file__).with_name("weights.safetensors")
WIDTH = 384  # of the encoder's states
LAYERS = (2, 4)  # the tagger reads these; the last ones have lost the words' details
FOLDS = 4
SENTENCE_FEATURES, PAIR_FEATURES, CLAUSE_FEATURES = 16, 16, 23 + 2 * WIDTH


class Tags(NamedTuple):
    """Logits, for a batch of sentences."""

    private: Tensor  # as a line of a Skill
    personal: Tensor  # as something that a user says
    tokens: Tensor  # that each token is part of a private detail
    subjects: Tensor  # of each token


class Standardise(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))

    def fit(self, rows: Tensor) -> None:
        self.mean, self.deviation = rows.float().mean(0), rows.float().std(0).clamp(min=1e-3)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.deviation


class Tagger(nn.Module):
    """Scores each token, from its neighbours and its whole sentence, and then the sentence."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.scale = Standardise(features)
        self.narrow = nn.Linear(features, width)
        self.near = nn.Conv1d(width, width, 5, padding=2, groups=4)
        self.whole = nn.Linear(2 * width, width)
        self.token = nn.Linear(width, 1 + len(SUBJECTS))
        self.sentence = nn.Linear(2 * width, 2)

    def forward(self, states: Tensor, present: Tensor) -> Tags:
        kept = dropout(torch.ones(len(states), 1, states.shape[2]), 0.25, self.training)
        there = present[..., None]
        hidden = gelu(self.narrow(self.scale(states) * kept)) * there
        hidden = hidden + gelu(self.near(hidden.mT).mT)
        pools = (hidden * there).sum(1) / there.sum(1), hidden.masked_fill(~there, -9).amax(1)
        pooled = dropout(torch.cat(pools, 1), 0.2, self.training)
        tags = self.token(gelu(hidden + self.whole(pooled)[:, None]))
        tokens = tags[..., 0].masked_fill(~present, -30)
        private, personal = (self.sentence(pooled) + tokens.logsumexp(1, True) / 2).unbind(1)
        return Tags(private, personal, tokens, tags[..., 1:])


class Odds(nn.Module):
    """Log odds from a row of features: a linear part, and a small correction."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.scale = Standardise(features)
        self.line = nn.Linear(features, 1)
        self.bend = nn.Sequential(nn.Linear(features, 24), nn.GELU(), nn.Linear(24, 1))

    def forward(self, rows: Tensor) -> Tensor:
        rows = self.scale(rows)
        return (self.line(rows) + self.bend(rows))[..., 0]


class Networks(nn.Module):
    thresholds: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.screen = Tagger(WIDTH + 1, 32)  # on bare word embeddings, so it is quick
        self.taggers = [Tagger(len(LAYERS) * WIDTH + 1, 128) for _ in range(FOLDS)]
        self.add_module("folds", nn.ModuleList(self.taggers))
        self.alone = Odds(SENTENCE_FEATURES)
        self.evidence = Odds(PAIR_FEATURES)
        self.portrait = nn.Linear(WIDTH, 1)
        self.clause = nn.Linear(CLAUSE_FEATURES, 1)
        self.register_buffer("thresholds", torch.zeros(2))  # alone, and with a history

    def save(self) -> None:
        halves = {name: each.half().contiguous() for name, each in self.state_dict().items()}
        save_file(halves, WEIGHTS, {"format": "1"})


@cache
def trained() -> Networks:
    networks = Networks()
    networks.load_state_dict(load_file(WEIGHTS))
    return networks.eval().requires_grad_(False)
