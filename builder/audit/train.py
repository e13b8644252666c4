"""Fits the audit's detector, and writes its weights.

    python -m builder.audit.train PUBLISHED

PUBLISHED is the folder `train` that benchmarks.published_skills writes. Each tagger leaves out a
fold of writers, and the later networks learn from the scores that it gives those. So they, and the
thresholds, are fitted to scores on unseen writers. It takes about 40 minutes on one core.
"""

import random
import sys
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from builder.audit import examples
from builder.audit.cases import cases, statements
from builder.audit.clauses import fit_portraits
from builder.audit.examples import Case, Example
from builder.audit.odds import fit_odds
from builder.audit.taggers import fit_tagger
from skill_runner.audit.detector.encoder import batches, encoder
from skill_runner.audit.detector.networks import FOLDS, Networks, Tagger
from skill_runner.audit.detector.reading import Reading, readings, screen
from skill_runner.audit.detector.scoring import Scorer

States = dict[str, tuple[Tensor, Tensor]]  # of each text: its tokens', and its meaning
# Sentences of each published Skill: for the screen, the taggers, and the odds.
_SCREENED, _TAUGHT, _WEIGHED = 60, 16, 60
_EPOCHS = 6


@torch.no_grad()
def states_of(texts: Sequence[str]) -> States:
    distinct = list(dict.fromkeys(texts))
    encoded, found = encoder().encode(distinct), {}
    for batch, ids, present in batches(encoded):
        for at, own, meaning, there in zip(
            batch, *encoder().states(ids, present), present, strict=True
        ):
            found[distinct[at]] = own[there].half(), meaning
    return found


def fit_screen(network: Tagger, written: Sequence[Case], public: Sequence[Case]) -> None:
    draw = random.Random(0)
    rows = [each for case in written for each in (*case.lines, *case.chat)]
    rows += [each for case in public for each in _some(case.lines, _SCREENED, draw)]
    fit_tagger(network, rows, lambda _, own: encoder().embeddings(own.ids[None])[0], 3, draw)


def lessons(case: Case) -> list[Example]:
    """What a tagger learns from a labelled case."""
    fixed = [examples.with_placeholders(each) for each in case.lines if each.private]
    return [*case.lines, *case.chat, *fixed[::3]]


def hardest(case: Case, most: int, network: Tagger) -> Case:
    """The sentences of a published Skill that the screen takes to be most private."""
    scores = screen([each.text for each in case.lines], network)[:, 0]
    return case.keeping(sorted((-scores).argsort()[:most]))


def fit_taggers(
    networks: Networks, groups: Sequence[str], taught: Sequence[list[Example]], states: States
) -> None:
    folds = _folds(groups)
    for fold, tagger in enumerate(networks.taggers):
        pairs = zip(groups, taught, strict=True)
        rows = [each for group, own in pairs if folds[group] != fold for each in own]
        fit_tagger(tagger, rows, lambda text, _: states[text][0], _EPOCHS, random.Random(fold))


def read_unseen(
    networks: Networks, groups: Sequence[str], every: Sequence[Case], states: States
) -> dict[str, Reading]:
    """Each text's reading by the tagger that did not see its group."""
    folds, unseen = _folds(groups), dict[str, Reading]()
    for fold, tagger in enumerate(networks.taggers):
        held_out = (case for case in every if folds[case.group] == fold)
        texts = {each.text for case in held_out for each in (*case.lines, *case.chat)}
        unseen |= _read(sorted(texts), states, tagger)
    return unseen


def _folds(groups: Sequence[str]) -> dict[str, int]:
    return {group: at % FOLDS for at, group in enumerate(sorted(set(groups)))}


@torch.no_grad()
def _read(texts: Sequence[str], states: States, tagger: Tagger) -> dict[str, Reading]:
    encoded, found = encoder().encode(texts), dict[str, Reading]()
    for batch, _, present in batches(encoded):
        own, meanings = zip(*(states[texts[at]] for at in batch), strict=True)
        inputs = pad_sequence(list(own), True).float(), torch.stack(meanings), present
        found |= readings([(texts[at], encoded[at]) for at in batch], *inputs, [tagger])
    return found


def _some(lines: Sequence[Example], most: int, draw: random.Random) -> list[Example]:
    return draw.sample(lines, min(most, len(lines)))


def main(folder: Path) -> None:
    torch.manual_seed(0)
    networks, public = Networks(), list(examples.published(folder))
    written = list(map(examples.labelled, cases("train")))
    singles = list(starmap(examples.single, enumerate(statements())))
    singles = [each for each in singles if each.lines]
    fit_screen(networks.screen, [*written, *singles], public)
    public = [hardest(case, _WEIGHED, networks.screen) for case in public]
    taught = [
        *map(lessons, written),
        *(lessons(case) + case.lines for case in singles),  # twice, as none should be missed
        *(hardest(case, _TAUGHT, networks.screen).lines for case in public),
    ]
    groups, weighed = [case.group for case in (*written, *singles, *public)], public[::2]
    texts = [each.text for own in (*taught, *(case.lines for case in weighed)) for each in own]
    states = states_of(texts)
    fit_taggers(networks, groups, taught, states)
    unseen = read_unseen(networks, groups, [*written, *singles, *weighed], states)
    fit_odds(networks, written, singles[::2], weighed, unseen)
    networks.save()
    fit_portraits(Scorer())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
