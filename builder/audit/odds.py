"""Fits the networks that weigh a sentence by its Skill and its source, and sets the thresholds."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as miss

from builder.audit.examples import Case, planted
from skill_runner.audit.detector import weighing
from skill_runner.audit.detector.entities import Entity, find_entities
from skill_runner.audit.detector.networks import Networks, Odds
from skill_runner.audit.detector.provenance import matches
from skill_runner.audit.detector.reading import Reading

# The shares of harmless sentences, and of published Skills, that each threshold may flag.
_FALSE_ALONE, _FALSE_WITH_HISTORY, _PUBLISHED_FLAGGED = 0.009, 0.0055, 0.025
_OTHER_MESSAGES = (30, 150, 1000)  # to stand for the rest of a long history


@dataclass
class Table:
    """Cases, with a row for each of their sentences."""

    cases: Sequence[Case]
    unseen: Mapping[str, Reading]

    def __post_init__(self) -> None:
        self.readings = [[self.unseen[each.text] for each in case.lines] for case in self.cases]
        self.private = torch.tensor([each.private for case in self.cases for each in case.lines])

    def features(self, named: Mapping[str, list[Entity]]) -> Tensor:
        rows = [
            weighing.features(
                case.sentences, own, {t: named[t] for t in weighing.worth_naming(own)}, case.size
            )
            for case, own in zip(self.cases, self.readings, strict=True)
        ]
        return torch.from_numpy(np.concatenate(rows))

    def pairs(self, history: Callable[[list[Reading]], list[Reading]]) -> Tensor:
        """Each sentence's matches in the history that is made from its case's own chat."""
        rows = [
            matches(own, history([self.unseen[each.text] for each in case.chat])).features
            for case, own in zip(self.cases, self.readings, strict=True)
        ]
        return torch.from_numpy(np.concatenate(rows))

    def tops(self, scores: Tensor) -> Tensor:
        return torch.stack([each.max() for each in scores.split(list(map(len, self.readings)))])


def fit_odds(
    networks: Networks,
    written: Sequence[Case],
    singles: Sequence[Case],
    public: Sequence[Case],
    unseen: Mapping[str, Reading],
) -> None:
    draw = random.Random(0)
    leaking, clean = ([c for c in written if c.leaks is leaks] for leaks in (True, False))
    plain = [case for case in singles if case.leaks]
    mixed = [planted(case, draw.choice(leaking), draw) for case in public[::3]]
    mixed += [planted(case, draw.choice(plain), draw) for case in (*clean[::2], *public[1::3])]
    ours, theirs, _ = tables = [Table(c, unseen) for c in (written, public, [*singles, *mixed])]
    asked = (weighing.worth_naming(own) for table in tables for own in table.readings)
    named = find_entities([text for texts in asked for text in texts])
    rows = [table.features(named) for table in tables]
    every, private = torch.cat(rows), torch.cat([table.private for table in tables])
    _fit(networks.alone, every, private, lambda: networks.alone(every))
    odds = [networks.alone(each).detach() for each in rows[:2]]
    added = _fit_evidence(networks.evidence, ours, theirs, odds, draw)

    def threshold(of_ours: Tensor, of_theirs: Tensor, false: float) -> Tensor:
        by_skills = theirs.tops(of_theirs).quantile(1 - _PUBLISHED_FLAGGED)
        least = of_ours[~ours.private].quantile(1 - false).maximum(by_skills)
        print(f"{least:.2f} finds {(of_ours[ours.private] > least).float().mean():.1%}")
        return least

    alone = threshold(odds[0], odds[1], _FALSE_ALONE)
    with_history = threshold(odds[0] + added[0], odds[1] + added[1], _FALSE_WITH_HISTORY)
    networks.thresholds = torch.stack([alone, with_history])


def _fit_evidence(
    network: Odds, ours: Table, theirs: Table, odds: Sequence[Tensor], draw: random.Random
) -> list[Tensor]:
    """Returns what it adds to our cases with their chats, and to published ones with strangers'."""
    pool = [ours.unseen[each.text] for case in ours.cases for each in case.chat]

    def others(chat: list[Reading], count: int) -> list[Reading]:
        return [each for each in draw.sample(pool, count) if each not in chat]

    def padded(chat: list[Reading]) -> list[Reading]:
        return chat + others(chat, draw.choice(_OTHER_MESSAGES))

    own, strangers = ours.pairs(lambda chat: chat), theirs.pairs(padded)
    harmless = ~ours.private
    parts = [
        (own, odds[0], ours.private),
        (ours.pairs(padded), odds[0], ours.private),
        # Someone else's chat says nothing of a private sentence, so only harmless ones count.
        tuple(each[harmless] for each in (ours.pairs(lambda c: others(c, 12)), odds[0], ~harmless)),
        (strangers, odds[1], theirs.private),
    ]
    rows, before, private = map(torch.cat, zip(*parts, strict=True))
    _fit(network, rows.flatten(0, 1), private, lambda: before + network(rows).amax(1))
    return [network(each).amax(1).detach() for each in (own, strangers)]


def _fit(network: Odds, rows: Tensor, labels: Tensor, logits: Callable[[], Tensor]) -> None:
    network.scale.fit(rows)
    optimiser = torch.optim.LBFGS(network.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        penalty = sum(each.square().sum() for each in network.bend.parameters())
        total = (miss(logits(), labels.float(), reduction="sum") + 2 * penalty) / len(labels)
        total.backward()
        return total

    optimiser.step(loss)
