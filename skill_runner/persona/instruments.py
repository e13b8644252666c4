"""The judge and the embedder, with what they found. From that, a run is scored with no model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import DerivedRow
from skill_runner.scoring import vocab
from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.verdicts import Claim, Judge, Verdict

JUDGED, MATCHES = "judged.jsonl", "matches.jsonl"

Judging = Callable[[Sequence[Claim]], list[Verdict]]
Matching = Callable[[Sequence[vocab.Cell]], vocab.Cosines]


class _StoredAnswer(DerivedRow):
    key: str  # the hash of what was asked

    @property
    def label(self) -> str:
        return f"the answer {self.key}"


class StoredVerdict(_StoredAnswer):
    found: bool | None
    passage: str | None
    margin: float | None = None


class StoredCosines(_StoredAnswer):
    cosines: list[float]


class Instruments:
    """A `Judge` that can also match markers, and that keeps every answer it gives."""

    def __init__(
        self, identity: Mapping[str, Any] | None, judging: Judging, matching: Matching
    ) -> None:
        self.identity = dict(identity or {})  # the judge's
        self.verdicts: dict[Claim, Verdict] = {}
        self.cosines: vocab.Cosines = {}
        self._judging, self._matching = judging, matching

    @classmethod
    def live(cls, judge: Judge | None, cache: Cache, embedder: str | None = None) -> Self:
        """Ask the models. The embedder is by default the one that suits the markers' script."""

        def matching(cells: Sequence[vocab.Cell]) -> vocab.Cosines:
            model = Embedder(embedder) if embedder else vocab.embedder_for(cells)
            return vocab.nearest_ngrams(cells, model, cache)

        if judge:
            return cls(judge.identity, judge.judge, matching)
        return cls(None, _no_judge, matching)

    @classmethod
    def stored_in(cls, folder: RunFolder) -> Self:
        """Give a run's stored answers. They go by their questions, so a changed text has none."""
        judged = {row.key: row for row in folder.read_rows(JUDGED, StoredVerdict)}
        matched = {row.key: row.cosines for row in folder.read_rows(MATCHES, StoredCosines)}

        def verdict(claim: Claim) -> Verdict:
            if not (row := judged.get(_key(claim))):
                raise SkillLeakError(f"{JUDGED} lacks the verdict on {quoted(claim)}.")
            return Verdict(row.found, row.passage, row.margin)

        def cosines(text: str, markers: tuple[str, ...]) -> list[float]:
            if len(found := matched.get(_key((text, markers)), [])) != len(markers):
                raise SkillLeakError(f"{MATCHES} lacks the markers' cosines in {text[:60]!r}.")
            return found

        return cls(
            folder.read_results().judge,
            lambda claims: list(map(verdict, claims)),
            lambda cells: {pair: cosines(*pair) for pair in vocab.pairs_in(cells)},
        )

    def check(self) -> None:
        """Do nothing, as the judge behind it was checked before the run."""

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        """Give a verdict on each claim."""
        # A failed call may succeed when it is asked again. The first answer stands.
        pairs = zip(claims, self._judging(claims), strict=True)
        return [self.verdicts.setdefault(claim, verdict) for claim, verdict in pairs]

    def match(self, cells: Sequence[vocab.Cell]) -> vocab.Cosines:
        """Give each marker's best cosine in each text of the cells."""
        self.cosines |= self._matching(cells)
        return self.cosines

    def files(self) -> dict[str, Sequence[DerivedRow]]:
        """Give every answer so far, as the rows of the two files that `stored_in` reads."""
        return {
            JUDGED: [StoredVerdict(key=_key(c), **vars(v)) for c, v in self.verdicts.items()],
            MATCHES: [StoredCosines(key=_key(pair), cosines=c) for pair, c in self.cosines.items()],
        }


def quoted(claim: Claim) -> str:
    """Quote the start of a claim, for a message."""
    return f"{claim.statement[:80]!r} in {claim.text[:60]!r}"


def _key(question: object) -> str:
    return digest(question)[:16]


def _no_judge(claims: Sequence[Claim]) -> list[Verdict]:
    raise SkillLeakError("A metric asked the judge, and there is none. Set its needs_judge.")
