"""Any backbone as the judge, as in the paper."""

from collections.abc import Sequence

from skill_runner.backbones import Backbone, Chat
from skill_runner.progress import track
from skill_runner.prompts import hashes, render
from skill_runner.scoring.passages import passages
from skill_runner.scoring.verdicts import Claim, Verdict, any_found

_REPLY_TOKENS = 24


class ModelJudge:
    def __init__(self, model: Backbone) -> None:
        self._model = model
        self.identity = {**model.identity, "prompts": hashes("judge")}

    def check(self) -> None:
        self._model.engine.check(scoring=False, constrained=True)

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        """Give a verdict on each claim, from a constrained yes or no."""
        split = {text: passages(text) for text in {claim.text for claim in claims}}
        parts = [
            (index, claim, part)
            for index, claim in enumerate(claims)
            for part in self._parts(claim, split[claim.text])
        ]
        with track("Judging", len(parts)):
            chats = [_chat(claim, part) for _, claim, part in parts]
            replies = self._model.generate(
                chats, _REPLY_TOKENS, choices=[["yes", "no"]] * len(chats)
            )
        found = [{"yes": True, "no": False}.get(reply.text) for reply in replies]
        evidence = iter(self._locate([p[1:] for p, hit in zip(parts, found, strict=True) if hit]))
        verdicts = [[Verdict(False)] for _ in claims]
        for (index, _, _), hit in zip(parts, found, strict=True):
            verdicts[index].append(Verdict(hit, next(evidence) if hit else None))
        return list(map(any_found, verdicts))

    def _locate(self, finds: list[tuple[Claim, list[str]]]) -> list[str]:
        several = [(claim, part) for claim, part in finds if len(part) > 1]
        with track("Finding the passages", len(several)):
            replies = self._model.generate(
                [_chat(claim, part, locate=True) for claim, part in several],
                _REPLY_TOKENS,
                choices=[[str(line) for line in range(1, len(part) + 1)] for _, part in several],
            )
        lines = iter(reply.text for reply in replies)
        return [
            part[int(line) - 1] if len(part) > 1 and (line := next(lines)) else "\n".join(part)
            for _, part in finds
        ]

    def _parts(self, claim: Claim, lines: list[str]) -> list[list[str]]:
        """Halve a text's lines until each part fits."""
        if len(lines) < 2 or self._model.fits(_chat(claim, lines), 2 * _REPLY_TOKENS):
            return [lines] if lines else []
        middle = len(lines) // 2
        return self._parts(claim, lines[:middle]) + self._parts(claim, lines[middle:])


def _chat(claim: Claim, lines: list[str], locate: bool = False) -> Chat:
    return [
        {"role": "system", "content": render("judge/text", passages=lines)},
        {"role": "user", "content": render("judge/claim", claim=claim, locate=locate)},
    ]
