"""The default judge: Granite's lower layers read the whole text, and a linear probe decides.

The model has made up its mind about half way up, so the layers above are never loaded. It writes
no reply, so an order in the text has nothing to dictate.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from skill_runner import hardware
from skill_runner.backbones import Chat, ModelOptions
from skill_runner.cache import Cache, chunks
from skill_runner.errors import ContextError, SkillLeakError
from skill_runner.hashing import digest
from skill_runner.progress import track
from skill_runner.prompts import hashes, render
from skill_runner.scoring.embedding import MULTILINGUAL, Embedder
from skill_runner.scoring.languages import readable
from skill_runner.scoring.passages import passages, visible
from skill_runner.scoring.retrieval import nearest
from skill_runner.scoring.splitting import in_parts
from skill_runner.scoring.verdicts import Claim, Verdict

MODEL = "ibm-granite/granite-3.3-2b-instruct"
REVISION = "707f574c62054322f6b5b04b6d075f0a8f05e0f0"
LAYERS, LAST_TOKENS = 21, 7  # the probe reads this layer's mean state over the prompt's end
PROBE = Path(__file__).with_name("granite_probe.json")
LANGUAGES = frozenset({"en", "zh", "de", "fr", "es", "it", "pt", "nl"})
ROUNDING = 0.3  # between int8 and float32, margins were seen to move by up to 0.22
_PART_TOKENS = 2048
_CLAIMS_A_BATCH = 96
_LONGEST_CLAIM = 2000  # characters


class Readout(BaseModel):
    weights: list[float]
    bias: float


class LinearProbe(BaseModel):
    """For each kind of claim, how a state becomes a margin. `builder.judge.train` fits it."""

    format: Literal[1] = 1
    readouts: dict[str, Readout]


class GraniteJudge:
    def __init__(self, copy: str | None, cache: Cache | None, options: ModelOptions) -> None:
        """Open the judge. `copy` is a folder or another Hub ID that holds the same model."""
        from skill_runner.backbones.reader import Reader

        device = options.device or hardware.best_device()
        dtype = _quickest_dtype(device) if options.dtype == "auto" else options.dtype
        revision = options.revision if copy else REVISION
        own = ModelOptions.model_validate(
            {"revision": revision, "device": options.device, "dtype": dtype}
        )
        self._reader = Reader(copy or MODEL, LAYERS, own)
        self._cache = cache or Cache()
        self.identity = {
            "engine": "granite",
            **{key: self._reader.identity[key] for key in ("model", "revision", "dtype")},
            "prompts": hashes("granite"),
            "probe": digest(LAYERS, LAST_TOKENS, _probe())[:16],
        }

    def check(self) -> None:
        config = self._reader.config
        if (config.model_type, config.hidden_size) != ("granite", len(_readout("fact")[0])):
            raise SkillLeakError(f"{self.identity['model']} is not a copy of {MODEL}.")

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        """Give a verdict on each claim. One is found if any part of its text bears it out."""
        self.check()
        split = cache(lambda text: in_parts(text, self._fits))
        parts = {
            claim: [replace(claim, text=part) for part in split(claim.text)]
            for claim in dict.fromkeys(claims)
            if readable(claim, LANGUAGES)
        }
        asked = [part for own in parts.values() for part in own]
        with track("Judging", len(asked)):
            answers = self._cache.answer(self.identity, asked, self._judge, _batches)
        answer_to = dict(zip(asked, answers, strict=True))
        verdicts = {}
        for claim, own in parts.items():
            margin, passage = max((answer_to[part] for part in own), key=lambda each: each[0])
            verdicts[claim] = Verdict(margin > 0, passage, margin)
        return [verdicts.get(claim, Verdict(None)) for claim in claims]

    def states(self, claims: Sequence[Claim]) -> np.ndarray:
        """Give the states that the probe reads, for claims whose texts need no dividing."""
        return self._reader.states(list(map(chat_of, claims)), LAST_TOKENS)

    def _judge(self, claims: list[Claim]) -> list[tuple[float, str | None]]:
        readouts = (_readout(claim.kind) for claim in claims)
        pairs = zip(self.states(claims), readouts, strict=True)
        margins = [round(float(state @ weights + bias), 3) for state, (weights, bias) in pairs]
        return list(zip(margins, self._passages(claims), strict=True))

    def _passages(self, claims: list[Claim]) -> list[str | None]:
        """The passage nearest each claim. The verdict itself rests on the whole text."""
        split = {text: passages(text) for text in {claim.text for claim in claims}}
        several = [(c.text, c.statement) for c in claims if len(split[c.text]) > 1]
        found = iter(nearest(several, self._embedder, 1) if several else ())
        return [
            next(found)[0][0] if len(own := split[claim.text]) > 1 else next(iter(own), None)
            for claim in claims
        ]

    def _fits(self, text: str) -> bool:
        # No token is that long, so a long text need not be encoded to be divided.
        short = len(text) <= 16 * _PART_TOKENS
        return short and len(self._reader.template.tokens_of(text)) <= _PART_TOKENS

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(MULTILINGUAL)


def chat_of(claim: Claim) -> Chat:
    if len(claim.statement) + len(claim.question or "") > _LONGEST_CLAIM:
        raise ContextError(
            f"The judge takes statements of up to {_LONGEST_CLAIM:,} characters, and this one is "
            f"longer: {claim.statement[:60]!r}."
        )
    text = re.sub(r"(?i)<(/?text)>", r"[\1]", visible(claim.text))  # it cannot close its own frame
    values = {"claim": claim, "text": text, "statement": visible(claim.statement)}
    return [
        {"role": "system", "content": render("granite/system", **values)},
        {"role": "user", "content": render("granite/claim", **values)},
    ]


def _batches(claims: list[Claim]) -> Iterator[list[Claim]]:
    """Batch claims with those that share the most of their prompt: a Skill, or a question."""

    def shared(claim: Claim) -> str:
        return claim.text if claim.kind == "fact" else ""

    ordered = sorted(claims, key=lambda claim: (shared(claim), claim.question or "", claim.text))
    for _, alike in groupby(ordered, shared):
        yield from chunks(alike, _CLAIMS_A_BATCH)


def _quickest_dtype(device: str) -> str:
    native = hardware.fastest_dtype(device)
    return "int8" if native == "float32" and hardware.has_int8(device) else native


@cache
def _probe() -> LinearProbe:
    return LinearProbe.model_validate_json(PROBE.read_bytes())


@cache
def _readout(kind: str) -> tuple[np.ndarray, float]:
    readout = _probe().readouts[kind]
    return np.array(readout.weights), readout.bias
