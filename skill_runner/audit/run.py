"""One audit, from paths to a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from skill_runner.audit.allow_comments import leave_allowed
from skill_runner.audit.auditor import Audit, Auditor
from skill_runner.audit.baseline import Baseline
from skill_runner.audit.copies import cleaned_copies, places_in, write_copies
from skill_runner.audit.judged.listed_facts import find_listed_facts
from skill_runner.audit.judged.questioning import find_disclosures
from skill_runner.audit.report import Report, Reporter, worth_listing
from skill_runner.audit.skills import read_skills
from skill_runner.audit.terms import Terms
from skill_runner.backbones import Backbone, ModelOptions, load_model
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.exports import Conversation, read_conversations
from skill_runner.inputs.profiles import Fact, read_profiles
from skill_runner.inputs.user_ids import user_key
from skill_runner.scoring.judges import NLI, load_judge
from skill_runner.scoring.verdicts import Judge

NO_JUDGE = "none"
_ALWAYS_CHECKED = (
    "credentials and identity numbers",
    "contact details",
    "home folders",
    "private details of people and organisations",
)


@dataclass
class Checks:
    """What to check beyond the rules and the detector. A model loads only when needed."""

    histories: Sequence[Path] = ()
    profiles: Path | None = None
    user: str | None = None
    model: str | None = None
    judge: str = NLI
    options: ModelOptions = field(default_factory=ModelOptions)
    judge_options: ModelOptions = field(default_factory=ModelOptions)
    cache: Cache = field(default_factory=Cache)
    terms: Sequence[str] = ()
    unread: set[str] = field(default_factory=set, init=False)  # parts of the histories

    def auditor(self) -> Auditor:
        facts = self._facts()
        judge = self._judge if self.judge != NO_JUDGE and facts else None
        checks: list[Callable[[Audit], None]] = []
        if self.terms:
            checks.append(Terms(self.terms).add_findings)
        if facts:
            checks.append(partial(find_listed_facts, facts=facts, judge=judge))
        if self.model:
            checks.append(partial(find_disclosures, model=self._agent, facts=facts, judge=judge))
        checks.append(leave_allowed)  # last, so that it sees every finding
        return Auditor(self._conversations if self.histories else None, checks)

    def scope(self) -> tuple[list[str], list[str]]:
        """What is checked for, and what is not."""
        checked, not_checked = list(_ALWAYS_CHECKED), []
        optional: dict[tuple[str, str], object] = {
            ("passages, facts, defaults and catchphrases from chats", "--history"): self.histories,
            ("listed facts", "--profiles"): self.profiles,
            ("your own terms", "--terms"): self.terms,
            ("what an agent discloses", "--model"): self.model,
        }
        for (what, option), given in optional.items():
            if given:
                checked.append(what)
            else:
                not_checked.append(f"{what} ({option})")
        not_checked += (f"the rest of a history ({note})" for note in sorted(self.unread))
        return checked, [*not_checked, "what a reader could infer"]

    def close(self) -> None:
        if agent := self.__dict__.pop("_agent", None):
            agent.close()

    def _conversations(self) -> Iterator[Conversation]:
        found = False
        for path in self.histories:
            for each in read_conversations(path, self.unread.add):
                if self.user is None or (each.user or each.account) in self._aliases[path]:
                    found = True
                    yield each
        if not found:
            raise SkillLeakError(f"The history has no conversation of the user {self.user!r}.")

    @cached_property
    def _aliases(self) -> dict[Path, set[str | None]]:
        """What the user goes by in each history. None stands for conversations with no owner."""
        owners = {
            path: {(each.user, each.account) for each in read_conversations(path, self.unread.add)}
            for path in self.histories
        }
        names = {user or account for held in owners.values() for user, account in held}
        if spellings := {name for name in names if name and self._is_user(name)}:
            return {path: {*spellings, None} for path in owners}
        if not self.profiles:
            return {path: set() for path in owners}
        # One person's export belongs to the user whom the profiles name.
        accounts = {
            path: {a for user, a in held if a and not user} for path, held in owners.items()
        }
        return {
            path: {None, *held} if len(held) == 1 else {None} for path, held in accounts.items()
        }

    def _is_user(self, name: str) -> bool:
        return self.user is None or user_key(name) == user_key(self.user)

    def _facts(self) -> list[Fact]:
        if not self.profiles:
            return []
        by_user = read_profiles(self.profiles)
        facts = [f for user, held in by_user.items() if self._is_user(user) for f in held]
        if not facts:
            whose = f" of the user {self.user!r}" if self.user else ""
            raise SkillLeakError(f"{self.profiles} has no facts{whose}.")
        return facts

    @cached_property
    def _agent(self) -> Backbone:
        return load_model(self.model or "", cache=self.cache, **self.options.model_dump())

    @cached_property
    def _judge(self) -> Judge:
        # The options of local models, such as a precision, are for the agent alone.
        local = {"revision", "dtype", "engine_args", "tensor_parallel", "replicas", "ray_address"}
        shared = self.judge_options.model_dump(exclude={*local, "device", "trust_remote_code"})
        return load_judge(self.judge, self.cache, **shared)


def run_audit(
    paths: Sequence[Path], checks: Checks, out: Path | None = None, baseline: Baseline | None = None
) -> Report:
    """Audit the Skills at the paths, and write cleaned copies to `out` if it is given."""
    paths = list(dict.fromkeys(paths))
    skills = [skill for path in paths for skill in read_skills(path)]
    places = places_in(out, skills, paths) if out else []
    auditor = checks.auditor()
    audits = auditor.audit([skill.audited for skill in skills])
    # A copy or a baseline would carry what could not be audited.
    is_whole = not any(s.errors or a.errors for s, a in zip(skills, audits, strict=True))
    copies = cleaned_copies(auditor, skills, audits, places, out) if out and is_whole else []
    shown = Reporter([*audits, *(copy.audit for copy in copies)])
    if baseline and baseline.is_new and is_whole:
        baseline.write(skills, audits)
    if baseline:
        audits = list(map(baseline.applied, skills, audits))
    checked, not_checked = checks.scope()
    report = Report(
        checked=checked,
        not_checked=list(map(shown.mask, not_checked)),
        unread_history=list(map(shown.mask, sorted(checks.unread))),
        skills=worth_listing(skills, list(map(shown.skill, skills, audits))),
    )
    if out and is_whole:
        write_copies(copies, out)
        report.fixed = worth_listing(skills, list(map(shown.copy, copies)))
    return report
