"""The rows of verdicts.jsonl."""

from skill_runner.runs.results import DerivedRow


class Judgement(DerivedRow):
    """A verdict that a figure rests on."""

    metric: str
    skill: str | None
    user: str  # whose labels the Skill or the reply was compared with
    claim: str
    found: bool | None
    passage: str | None
    margin: float | None = None

    @property
    def label(self) -> str:
        return f"the {self.metric} verdict on {self.claim!r} for {self.user}, with {self.skill}"
