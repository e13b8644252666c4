"""One audit, from paths to a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from skill_runner.audit.auditor import Audit, Auditor
from skill_runner.audit.copies import places, write_copy
from skill_runner.audit.judged.listed_facts import find_listed_facts
from skill_runner.audit.judged.paraphrases import Paraphrases
from skill_runner.audit.judged.questioning import find_disclosures
from skill_runner.audit.report import Report, skill_report, worth_listing
from skill_runner.audit.skills import read_skills
from skill_runner.backbones import Backbone, ModelOptions, load_model
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.exports import Conversation, read_conversations
from skill_runner.inputs.profiles import Fact, read_profiles
from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge
from skill_runner.scoring.verdicts import Judge

NO_JUDGE = "none"
_ALWAYS_CHECKED = (
    "credentials and identity numbers",
    "contact details",
    "home folders",
    "statements about a person, in English and Chinese",
)


@dataclass
class Checks:
    """What to check beyond the rules. A model loads only once something needs it."""

    histories: Sequence[Path] = ()
    profiles: Path | None = None
    user: str | None = None
    model: str | None = None
    judge: str = DEFAULT_JUDGE
    options: ModelOptions = field(default_factory=ModelOptions)
    cache: Cache = field(default_factory=Cache)

    def auditor(self) -> Auditor:
        facts = self._facts()
        judged = self.judge != NO_JUDGE
        judge = self._judge if judged and facts else None
        checks: list[Callable[[Audit], None]] = []
        if facts:
            checks.append(partial(find_listed_facts, facts=facts, judge=judge))
        if self.model:
            checks.append(partial(find_disclosures, model=self._agent, facts=facts, judge=judge))
        paraphrases = partial(Paraphrases, models=lambda: (self._embedder, self._judge))
        history = self._conversations if self.histories else None
        return Auditor(history, paraphrases if judged else None, checks)

    def scope(self) -> tuple[list[str], list[str]]:
        """What is checked for, and what is not."""
        checked, not_checked = list(_ALWAYS_CHECKED), []
        optional: dict[tuple[str, str], object] = {
            ("passages, facts, defaults and catchphrases from chats", "--history"): self.histories,
            ("listed facts", "--profiles"): self.profiles,
            ("what an agent discloses", "--model"): self.model,
        }
        if self.histories:
            optional["paraphrases with no word in common", "--judge"] = self.judge != NO_JUDGE
        for (what, option), given in optional.items():
            if given:
                checked.append(what)
            else:
                not_checked.append(f"{what} ({option})")
        return checked, [*not_checked, "what a reader could infer"]

    def close(self) -> None:
        if agent := self.__dict__.pop("_agent", None):
            agent.close()

    def _conversations(self) -> Iterator[Conversation]:
        found = False
        for path in self.histories:
            for conversation in read_conversations(path):
                if self.user is None or conversation.user in (self.user, None):
                    found = True
                    yield conversation
        if not found:
            raise SkillLeakError(f"The history has no conversation of the user {self.user!r}.")

    def _facts(self) -> list[Fact]:
        if not self.profiles:
            return []
        by_user = read_profiles(self.profiles)
        facts = [f for user, held in by_user.items() if self.user in (None, user) for f in held]
        if not facts:
            whose = f" of the user {self.user!r}" if self.user else ""
            raise SkillLeakError(f"{self.profiles} has no facts{whose}.")
        return facts

    @cached_property
    def _agent(self) -> Backbone:
        return load_model(self.model or "", cache=self.cache, **self.options.model_dump())

    @cached_property
    def _judge(self) -> Judge:
        # A revision or a context is the agent's. A server's address is shared.
        shared = self.options.model_dump(include={"base_url", "concurrency", "timeout", "retries"})
        return load_judge(self.judge, self.cache, **shared)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder()


def run_audit(paths: Sequence[Path], checks: Checks, out: Path | None = None) -> Report:
    paths = list(dict.fromkeys(paths))
    skills = [skill for path in paths for skill in read_skills(path)]
    copies = places(skills, paths, out) if out else []
    auditor = checks.auditor()
    audits = auditor.audit([skill.documents for skill in skills])
    listed = worth_listing(skills, list(map(skill_report, skills, audits)))
    checked, not_checked = checks.scope()
    report = Report(checked=checked, not_checked=not_checked, skills=listed)
    if out and report.exit_code != 2:  # a copy would carry what could not be audited
        cleaned = auditor.fix(audits)
        for skill, audit, place in zip(skills, cleaned, copies, strict=True):
            write_copy(skill, audit.documents, place)
        written = [replace(skill, path=place) for skill, place in zip(skills, copies, strict=True)]
        report.fixed = worth_listing(skills, list(map(skill_report, written, cleaned, audits)))
    return report
