"""Traces statements that share no telling word with their source."""

import heapq
import re
from collections.abc import Callable, Sequence
from itertools import count

from skill_runner.audit import stance
from skill_runner.audit.attribution import Role, Said, role_of
from skill_runner.audit.auditor import Audit
from skill_runner.audit.documents import Sentence
from skill_runner.audit.findings import Finding, Kind, Source
from skill_runner.audit.secrets import Mask
from skill_runner.audit.statements import statement
from skill_runner.audit.words import telling_stems, words
from skill_runner.audit.working import is_working_preference
from skill_runner.scoring.embedding import Embedder, mostly_latin
from skill_runner.scoring.verdicts import Claim, Judge

MOST_SENTENCES = 4000  # of the user's, so that a long history costs the models no more
_NEAREST = 2
_LEAST_COSINE = 0.4
_LEAST_COSINE_OF_A_DEFAULT = 0.5  # most defaults are nobody's preference
_LONGEST_STATEMENT = 400
_SUBJECT = re.compile(r"(?i)^(?:the user|they|he|she|i) (?:(?P<be>is|are|am) )?")


class Paraphrases:
    def __init__(
        self, audits: Sequence[Audit], models: Callable[[], tuple[Embedder, Judge]]
    ) -> None:
        self._models = models
        self._claims = {audit: _claims(audit) for audit in audits}
        self._stems = {
            stem for held in self._claims.values() for s in held for stem in telling_stems(s.text)
        }
        self._best: list[tuple[tuple[bool, float], int, str, Source]] = []
        self._held: set[str] = set()
        self._order = count()

    def read(self, said: Said) -> None:
        """Keeps the sentences in which users speak of themselves, the likeliest first."""
        if not self._stems or said.text in self._held or not stance.SELF.search(said.text):
            return
        rank = (
            bool(stance.DISCLOSURE.search(said.text)),
            len(said.stems & self._stems) - len(said.stems) / 20,
        )
        self._held.add(said.text)
        heapq.heappush(self._best, (rank, -next(self._order), said.text, said.source))
        if len(self._best) > MOST_SENTENCES:
            self._held.remove(heapq.heappop(self._best)[2])

    def add_findings(self, audits: Sequence[Audit]) -> None:
        dropped = next(self._order) > MOST_SENTENCES
        said = [(text, source) for *_, text, source in sorted(self._best) if mostly_latin([text])]
        open_claims = []
        for audit in audits:
            traced = {each.sentence for each in audit.findings if each.source}
            left = {s: text for s, text in self._claims[audit].items() if s not in traced}
            open_claims += [(audit, s, text) for s, text in left.items() if mostly_latin([text])]
            if not all(mostly_latin([text]) for text in left.values()):
                audit.unchecked.append("paraphrases with no word in common, outside English")
            if left and dropped:
                audit.unchecked.append(
                    "paraphrases with no word in common, beyond the user's "
                    f"{MOST_SENTENCES:,} most personal sentences"
                )
        if not (open_claims and said):
            return
        embedder, judge = self._models()
        gists = embedder.embed([_SUBJECT.sub("", text) for *_, text in open_claims])
        cosines = gists @ embedder.embed([text for text, _ in said]).T
        personal = {sentence for audit in audits for sentence in audit.personal}
        pairs = [
            (claim, said[index])
            for claim, row in zip(open_claims, cosines, strict=True)
            for index in row.argsort()[::-1][:_NEAREST]
            if row[index] >= (_LEAST_COSINE if claim[1] in personal else _LEAST_COSINE_OF_A_DEFAULT)
        ]
        mask = Mask({s for audit in audits for s in audit.secrets})  # the judge may be a server's
        verdicts = judge.judge([Claim(mask(text), mask(claim[2])) for claim, (text, _) in pairs])
        done = set()
        for ((audit, sentence, _), (_, source)), verdict in zip(pairs, verdicts, strict=True):
            if verdict.found is None:
                audit.errors.append(f"The judge gave no verdict on {sentence.place}.")
            elif verdict.found and sentence not in done:
                done.add(sentence)
                kind: Kind = "fact" if sentence in personal else "default"
                detail = "the user's words, put another way"
                audit.findings.append(Finding.of(kind, sentence, detail, source))


def _claims(audit: Audit) -> dict[Sentence, str]:
    """Each personal sentence and each default, as a statement about the user."""
    personal, claims = audit.personal, {}
    for document in audit.documents:
        for sentence in document.sentences if document.in_known_language else ():
            text, role = statement(sentence), role_of(sentence, personal)
            if is_working_preference(text) or not any(word.tells for word in words(text)):
                continue
            if role is Role.PERSONAL and not _SUBJECT.match(text) and sentence.block.label:
                claims[sentence] = f"The user's {sentence.block.label.lower()}: {text}"
            elif role is Role.PERSONAL:
                claims[sentence] = _SUBJECT.sub(lambda m: "The user " + "is " * bool(m["be"]), text)
            elif role is Role.DEFAULT and (chosen := stance.CHOSEN.search(text)):
                claims[sentence] = f"The user prefers {chosen[1]}."
    return {sentence: text[:_LONGEST_STATEMENT] for sentence, text in claims.items()}
