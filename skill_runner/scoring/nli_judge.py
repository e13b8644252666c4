"""The default judge: retrieve the passages nearest a claim, then ask an NLI model."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from skill_runner import hardware
from skill_runner.cache import Cache, chunks
from skill_runner.checkpoints import Checkpoint, loading
from skill_runner.errors import ContextError, SkillLeakError
from skill_runner.progress import track
from skill_runner.scoring.embedding import Embedder, mostly_latin
from skill_runner.scoring.passages import passages, visible
from skill_runner.scoring.verdicts import Claim, Verdict

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

# docs/judges.md says how these were chosen. Cached verdicts depend on them all.
_RULES: dict[str, Any] = {
    "version": 1,
    "nearest": 2,
    "word_weight": 0.5,
    # Premise, hypothesis and the entailment that they must reach. A passage must pass every test.
    "statement": [("The user says: {passage}", "{statement}", 0.2)],
    "answer": [
        ('Asked "{question}", the user says: {passage}', "The user's answer is: {statement}.", 0.5),
        # The first test alone takes "my brother is 47" for the answer "47".
        ("{question} {passage}", "For me, {statement}.", 0.02),
    ],
}
_CLAIMS_A_BATCH = 128
_MAX_PAIR_TOKENS = 512


class NliJudge:
    def __init__(self, name: str | None = None, cache: Cache | None = None) -> None:
        self._checkpoint = Checkpoint.find(name or DEFAULT_MODEL)
        self._embedder = Embedder()
        self._cache = cache or Cache()
        self.identity = {
            "engine": "nli",
            "model": self._checkpoint.name,
            "revision": self._checkpoint.revision,
            "retriever": vars(self._embedder.checkpoint),
            "rules": _RULES,
        }

    def check(self) -> None:
        self._entailment_label()

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        with track("Judging", len(claims)):
            verdicts = self._cache.answer(
                self.identity, claims, self._judge, lambda todo: chunks(todo, _CLAIMS_A_BATCH)
            )
        return [Verdict(*verdict) for verdict in verdicts]

    def _judge(self, claims: list[Claim]) -> list[tuple[bool | None, str | None]]:
        nearest = self._nearest(claims)
        standing = [(claim, passage) for claim in claims for passage in nearest[claim]]
        found: dict[Claim, str] = {}
        for step in range(max(len(_RULES["statement"]), len(_RULES["answer"]))):
            tested = [(c, p, *_tests(c)[step]) for c, p in standing if step < len(_tests(c))]
            scores = self.entailment(
                [
                    (_filled(premise, c, p), _filled(thesis, c, p))
                    for c, p, premise, thesis, _ in tested
                ]
            )
            standing = [
                row[:2] for row, score in zip(tested, scores, strict=True) if score >= row[4]
            ]
            for claim, passage in standing:
                if step == len(_tests(claim)) - 1:
                    found.setdefault(claim, passage)
        for claim in claims:
            if claim.question and _words(claim.text) == _words(claim.statement) != []:
                found[claim] = claim.text
        return [
            (claim in found, found.get(claim) or next(iter(nearest[claim]), None))
            if self._can_read(claim)
            else (None, None)
            for claim in claims
        ]

    def _can_read(self, claim: Claim) -> bool:
        """The default model knows English. In another script, its verdict would be a guess."""
        return self._checkpoint.name != DEFAULT_MODEL or (
            mostly_latin([claim.text]) and mostly_latin([claim.statement])
        )

    def _nearest(self, claims: list[Claim]) -> dict[Claim, list[str]]:
        """Nearness is the cosine, plus a bonus for the claim's own words, such as rare names."""
        split = {text: passages(text) for text in {claim.text for claim in claims}}
        crowded = {
            c: c.statement.removeprefix("The user ")
            for c in claims
            if len(split[c.text]) > _RULES["nearest"]
        }
        phrases = sorted({*crowded.values(), *(p for claim in crowded for p in split[claim.text])})
        vectors = dict(zip(phrases, self._embedder.embed(phrases), strict=True)) if phrases else {}
        stems = {phrase: {word[:5].rstrip("s") for word in _words(phrase)} for phrase in phrases}
        nearest = {claim: split[claim.text] for claim in claims}
        for claim, query in crowded.items():
            nearness = [
                vectors[query] @ vectors[each]
                + _RULES["word_weight"]
                * len(stems[query] & stems[each])
                / max(len(stems[query]), 1)
                for each in nearest[claim]
            ]
            best = np.argsort(np.negative(nearness), kind="stable")[: _RULES["nearest"]]
            nearest[claim] = [nearest[claim][index] for index in best]
        return nearest

    def entailment(self, pairs: list[tuple[str, str]]) -> list[float]:
        """The probability that each premise entails its hypothesis."""
        import torch

        scores: dict[tuple[str, str], float] = {}
        for batch in chunks(sorted(set(pairs), key=lambda pair: (len("".join(pair)), pair)), 64):
            tokenizer, model, label = self._loaded
            inputs = tokenizer(
                *map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt"
            )
            if inputs.input_ids.shape[1] > _MAX_PAIR_TOKENS:
                raise ContextError(
                    "A statement is too long for the NLI judge. Shorten it, or use --judge."
                )
            with torch.inference_mode():
                logits = model(**inputs.to(model.device)).logits
            scores.update(zip(batch, logits.softmax(1)[:, label].tolist(), strict=True))
        return [scores[pair] for pair in pairs]

    @cached_property
    def _loaded(self) -> tuple[Any, Any, int]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        label = self._entailment_label()
        name, arguments = (
            self._checkpoint.name,
            {**self._checkpoint.pin, "trust_remote_code": False},
        )
        with loading(name):
            tokenizer = AutoTokenizer.from_pretrained(name, **arguments)
            model = AutoModelForSequenceClassification.from_pretrained(
                name, dtype="float32", **arguments
            )
        return tokenizer, model.to(hardware.best_device()).eval(), label

    def _entailment_label(self) -> int:
        from transformers import AutoConfig

        name = self._checkpoint.name
        with loading(name):
            config = AutoConfig.from_pretrained(
                name, **self._checkpoint.pin, trust_remote_code=False
            )
        for index, label in config.id2label.items():
            if label.lower() == "entailment":
                return index
        raise SkillLeakError(f"{name} is not an NLI model: it has no label named entailment.")


def _tests(claim: Claim) -> list[tuple[str, str, float]]:
    return _RULES["answer" if claim.question else "statement"]


def _filled(template: str, claim: Claim, passage: str) -> str:
    return template.format(
        passage=passage, statement=visible(claim.statement), question=claim.question
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w[\w+#]*", visible(text).casefold())
