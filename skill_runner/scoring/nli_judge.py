"""The quick judge: retrieve the passages nearest a claim, then ask an NLI model."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product

from skill_runner.cache import Cache, chunks
from skill_runner.progress import track
from skill_runner.scoring.embedding import Embedder, mostly_latin
from skill_runner.scoring.languages import readable
from skill_runner.scoring.nli import NliModel
from skill_runner.scoring.passages import visible
from skill_runner.scoring.retrieval import nearest, words
from skill_runner.scoring.verdicts import Claim, Verdict

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
NEAREST = 2
_ENGLISH = frozenset({"en"})
_CLAIMS_A_BATCH = 128
_VERSION = 1  # raise it when retrieval changes, as cached verdicts depend on that too


@dataclass(frozen=True)
class EntailmentCheck:
    """Templates for a premise and a hypothesis, and the least entailment that passes."""

    premise: str
    hypothesis: str
    entailment: float

    def pair(self, claim: Claim, passage: str) -> tuple[str, str]:
        values = {
            "passage": passage,
            "statement": visible(claim.statement),
            "question": claim.question,
        }
        return self.premise.format(**values), self.hypothesis.format(**values)


@dataclass(frozen=True)
class Proof:
    """One way for a passage to bear out a claim: it is near enough, and passes every test."""

    kind: str  # of claim
    nearness: float
    tests: tuple[EntailmentCheck, ...]


SAYS = "The user says: {passage}"
# docs/judges.md says how the thresholds were chosen. NLI models are often sure of a claim about
# style given an unrelated passage, so the further the passage, the more they must agree.
PROOFS = (
    Proof("fact", 0.55, (EntailmentCheck(SAYS, "{statement}", 0.1),)),
    Proof(
        "fact",
        0.25,
        (
            EntailmentCheck(SAYS, "{statement}", 0.8),
            EntailmentCheck("{passage}", "{statement}", 0.8),
        ),
    ),
    Proof(
        "answer",
        -1,
        (
            EntailmentCheck(
                'Asked "{question}", the user says: {passage}',
                "The user's answer is: {statement}.",
                0.5,
            ),
            # The first test alone takes "my brother is 47" for the answer "47".
            EntailmentCheck("{question} {passage}", "Me: {statement}.", 0.015),
        ),
    ),
    Proof("text", -1, (EntailmentCheck("{passage}", "{statement}", 0.3),)),
)


class NliJudge:
    def __init__(
        self, name: str | None = None, cache: Cache | None = None, revision: str | None = None
    ) -> None:
        self._model = NliModel(name or DEFAULT_MODEL, revision)
        self._embedder = Embedder()
        self._cache = cache or Cache()
        self.identity = {
            "engine": "nli",
            "model": self._model.checkpoint.name,
            "revision": self._model.checkpoint.revision,
            "retriever": asdict(self._embedder.checkpoint),
            "version": _VERSION,
            "proofs": list(map(asdict, PROOFS)),
        }

    def check(self) -> None:
        """Whatever can be checked without the weights was checked on opening."""

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        read = list(filter(self._can_read, claims))
        with track("Judging", len(read)):
            verdicts = self._cache.answer(
                self.identity, read, self._judge, lambda todo: chunks(todo, _CLAIMS_A_BATCH)
            )
        by_claim = dict(zip(read, verdicts, strict=True))
        return [Verdict(*by_claim.get(claim, [None])) for claim in claims]

    def _judge(self, claims: list[Claim]) -> list[tuple[bool, str | None]]:
        pairs = [(claim.text, claim.statement) for claim in claims]
        near = dict(zip(claims, nearest(pairs, self._embedder, NEAREST), strict=True))
        found = {c: c.text for c in claims if c.question and words(c.text) == words(c.statement)}
        scores: dict[tuple[str, str], float] = {}
        # The second passage is read only where the first proved nothing.
        for proof, rank in product(PROOFS, range(NEAREST)):
            standing = [
                (claim, passage)
                for claim in claims
                if claim not in found and claim.kind == proof.kind
                for passage, nearness in near[claim][rank : rank + 1]
                if nearness >= proof.nearness
            ]
            for test in proof.tests:
                fresh = [pair for each in standing if (pair := test.pair(*each)) not in scores]
                scores.update(zip(fresh, self._model.entailment(fresh), strict=True))
                standing = [
                    each for each in standing if scores[test.pair(*each)] >= test.entailment
                ]
            found |= dict(standing)
        closest = {claim: passages[0][0] for claim, passages in near.items() if passages}
        return [(claim in found, found.get(claim, closest.get(claim))) for claim in claims]

    def _can_read(self, claim: Claim) -> bool:
        """Tell whether a claim is in a language that the model knows. Ours knows English."""
        return self._model.checkpoint.name != DEFAULT_MODEL or (
            mostly_latin([claim.text])
            and mostly_latin([claim.statement])
            and readable(claim, _ENGLISH)
        )
