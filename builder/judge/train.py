"""Fits the default judge's probe to the tuning claims, and writes it into the package.

python -m builder.judge.train

Ridge regression has one solution, so nothing here is random. int8 rounds a little differently in
each batch, so a second fit gives margins that differ in the second decimal.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from builder.judge.claims import TARGETS, read_groups
from skill_runner.backbones import ModelOptions
from skill_runner.progress import track
from skill_runner.scoring import watermark
from skill_runner.scoring.calibration import LabelledPair
from skill_runner.scoring.granite_judge import PROBE, GraniteJudge, LinearProbe, Readout
from skill_runner.scoring.verdicts import Claim

_PENALTY = 0.5  # for each dimension, as the states are standardised
_OTHER_KINDS = 0.1  # the weight of claims that a readout is not for


def claim_of(pair: LabelledPair) -> Claim:
    """What a run would ask the judge."""
    if pair.verdict in ("trigger", "tag"):
        return watermark.claims_on(pair.text)[pair.verdict == "tag"]
    return Claim(pair.text, pair.statement, pair.question or None)


def fit(pairs: Sequence[LabelledPair], states: np.ndarray) -> LinearProbe:
    """Each kind's readout learns from all the claims, and most from its own."""
    kinds = np.array([claim_of(pair).kind for pair in pairs])
    targets = np.array([TARGETS[pair.kind] for pair in pairs], dtype=float)
    centred, balanced = states.astype(float), targets.copy()
    for kind in set(kinds):
        centred[kinds == kind] -= states[kinds == kind].mean(0)
        balanced[kinds == kind] -= targets[kinds == kind].mean()
    spread = centred.std(0)
    readouts = {}
    for kind in sorted(set(kinds)):
        own = kinds == kind
        ridge = Ridge(_PENALTY * states.shape[1], fit_intercept=False)
        ridge.fit(centred / spread, balanced, np.where(own, 1, _OTHER_KINDS))
        weights = (ridge.coef_ / spread).round(6)
        bias = targets[own].mean() - states[own].mean(0) @ weights
        readouts[kind] = Readout(weights=weights.tolist(), bias=round(bias, 6))
    return LinearProbe(readouts=readouts)


def main() -> None:
    judge = GraniteJudge(None, None, ModelOptions(dtype="int8"))
    groups = [pairs for _, pairs in read_groups("tuning")]
    states = []
    with track("Reading", len(groups)) as advance:
        for pairs in groups:
            states.append(judge.states(list(map(claim_of, pairs))))
            advance(1)
    probe = fit([pair for pairs in groups for pair in pairs], np.concatenate(states))
    PROBE.write_text(probe.model_dump_json() + "\n")


if __name__ == "__main__":
    main()
