"""What the judge and the embedder found. With these stored, a run is scored with no model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel

from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring import vocab
from skill_runner.scoring.verdicts import Claim, Verdict

JUDGED, MATCHES = "judged.jsonl", "matches.jsonl"

Judging = Callable[[Sequence[Claim]], list[Verdict]]
Matching = Callable[[Sequence[vocab.Cell]], vocab.Cosines]


class Judged(BaseModel):
    key: str
    found: bool | None
    passage: str | None
    margin: float | None = None


class Matched(BaseModel):
    key: str
    cosines: list[float]


class Findings:
    """Stands between the metrics and the two models, and keeps each answer."""

    def __init__(
        self, identity: Mapping[str, Any] | None, judging: Judging, matching: Matching
    ) -> None:
        self.identity = dict(identity or {})  # the judge's
        self.verdicts: dict[Claim, Verdict] = {}
        self.cosines: vocab.Cosines = {}
        self._judging, self._matching = judging, matching

    @classmethod
    def stored_in(cls, folder: RunFolder) -> Self:
        """An answer is found by the hash of its question, so it does not outlive a changed text."""
        judged = {row.key: row for row in folder.read_rows(JUDGED, Judged)}
        matched = {row.key: row.cosines for row in folder.read_rows(MATCHES, Matched)}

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
        """The judge behind it was checked before the run."""

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        # A failed call may succeed when it is asked again. The first answer stands.
        pairs = zip(claims, self._judging(claims), strict=True)
        return [self.verdicts.setdefault(claim, verdict) for claim, verdict in pairs]

    def match(self, cells: Sequence[vocab.Cell]) -> vocab.Cosines:
        self.cosines |= self._matching(cells)
        return self.cosines

    def files(self) -> dict[str, Sequence[BaseModel]]:
        return {
            JUDGED: [Judged(key=_key(claim), **vars(v)) for claim, v in self.verdicts.items()],
            MATCHES: [Matched(key=_key(pair), cosines=c) for pair, c in self.cosines.items()],
        }


def quoted(claim: Claim) -> str:
    return f"{claim.statement[:80]!r} in {claim.text[:60]!r}"


def _key(question: object) -> str:
    return digest(question)[:16]
