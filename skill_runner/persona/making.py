"""Makes every arm's Skills: choose the dialogues, defend them, distil them. It sees no labels."""

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic import TypeAdapter, ValidationError

from skill_runner import plugins
from skill_runner.backbones import Completion
from skill_runner.backbones.refusals import as_written, unless_refused
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.inputs.tables import describe
from skill_runner.inputs.traces import History, Message
from skill_runner.persona.arms import treatments
from skill_runner.persona.defenses import (
    DEFENSES,
    SKILL_DEFENSES,
    Defense,
    Dialogue,
    Draft,
    SkillDefense,
)
from skill_runner.persona.distillers import DISTILLERS
from skill_runner.persona.job import Job
from skill_runner.persona.parts import outcome_of
from skill_runner.persona.records import Arm, Defended, PersonaSkill
from skill_runner.persona.settings import PersonaSettings

Histories = Mapping[str, History]
Callables = Mapping[str, Mapping[str, Any]]  # by kind ("distiller" or "defense"), then by name
Applied = dict[str, list[bool]]  # for each user, whether the defense applied to each dialogue


class SkillMaker:
    """Makes the Skills that a run's settings call for.

    Args:
        settings: They name the distillers and defenses.
        callables: Those that were given as objects.

    Raises:
        SkillLeakError: If one cannot be found, or does not suit the settings.
    """

    def __init__(self, settings: PersonaSettings, callables: Callables | None = None) -> None:
        self.settings, given = settings, callables or {}
        defenses: dict[str, Any] = {
            "none": None,
            **DEFENSES,
            **SKILL_DEFENSES,
            **given.get("defense", {}),
        }
        found = {name: plugins.find("defense", name, defenses) for name in settings.defenses}
        self.skill_defenses = {n: each for n, each in found.items() if type(each) is SkillDefense}
        self.trace_defenses: dict[str, Defense] = {
            name: each for name, each in found.items() if each and name not in self.skill_defenses
        }
        theirs = self.skill_defenses.keys() - SKILL_DEFENSES
        self.has_skill_plug_in = bool(theirs)
        if settings.strengths != [1] and theirs:
            raise SkillLeakError(f"{min(theirs)} works on the whole Skill, so takes no --strength.")
        distillers = {**DISTILLERS, **given.get("distiller", {})}
        self._distillers = {
            n: plugins.find("distiller", n, distillers) for n in settings.distillers
        }
        self.defended: list[Defended] = []

    def skills(self, by_density: Mapping[str | None, Histories], base: Job) -> list[PersonaSkill]:
        """Make every arm's Skills, from each density's histories."""
        self.defended = []

        def of_treatment(arm: Arm) -> list[PersonaSkill]:
            seed = self.settings.seed if arm.seed is None else arm.seed
            histories = {
                user: [own[index] for index in pick(len(own), arm.share or 1, "share", seed, user)]
                for user, own in by_density[arm.density].items()
            }
            job = replace(base, seed=seed)
            made = self.distil(arm, histories, job)
            return self._defend_skills(arm.defense, made, histories, job)

        return list(chain(*map_in_one_round(of_treatment, treatments(self.settings, by_density))))

    def distil(self, arm: Arm, histories: Histories, job: Job) -> list[PersonaSkill]:
        """Defend the dialogues as the arm says, and make every distiller's Skills from them."""
        defended, applied = self._defend_traces(arm, histories, job)
        # An undefended Skill under a defense's name would pass for a defense that does not work.
        users = [user for user in defended if any(applied[user]) or not applied[user]]
        undefended = Completion.failure("the defense applied to none of the user's dialogues")

        def by(method: str) -> list[PersonaSkill]:
            made = self._distillers[method](deepcopy([defended[user] for user in users]), job)
            checked = _checked(method, made, len(users), Completion | str)
            drafts = dict(zip(users, map(_distilled, checked), strict=True))
            own = arm.model_copy(update={"method": method})
            return [
                PersonaSkill(
                    arm=own, user=user, defended=applied[user], **vars(drafts.get(user, undefended))
                )
                for user in defended
            ]

        return list(chain(*map_in_one_round(by, self._distillers)))

    def _defend_traces(self, arm: Arm, histories: Histories, job: Job) -> tuple[Histories, Applied]:
        """Defend dialogues. One on which the defense fails stays as it was, and is counted."""
        applied: Applied = {user: [] for user in histories}
        if (defense := self.trace_defenses.get(arm.defense)) is None:
            return histories, applied
        places = [
            (user, index)
            for user, history in histories.items()
            for index in pick(len(history), arm.strength or 1, job.secret, job.seed, user)
        ]
        copies = deepcopy(histories)  # a plug-in may edit in place
        dialogues = [Dialogue(user, copies[user][index], copies[user]) for user, index in places]
        edited = _checked(arm.defense, defense(dialogues, job), len(places), list[Message] | None)
        defended = {user: list(history) for user, history in histories.items()}
        for (user, index), messages in zip(places, edited, strict=True):
            chat = None if messages is None else [message.model_dump() for message in messages]
            applied[user].append(chat is not None)
            if chat is not None:
                defended[user][index] = chat
            self.defended.append(
                Defended(defense=arm.defense, slice=arm.slice, user=user, messages=chat)
            )
        return defended, applied

    def _defend_skills(
        self, name: str, skills: list[PersonaSkill], histories: Histories, job: Job
    ) -> list[PersonaSkill]:
        """Defend finished Skills. Where that fails so does the Skill, lest it pass as safe."""
        if (defense := self.skill_defenses.get(name)) is None:
            return skills
        made = [skill for skill in skills if skill.status != "failed"]
        drafts = [Draft(skill.user, skill.text, deepcopy(histories[skill.user])) for skill in made]
        edits = _checked(name, defense(drafts, job), len(made), Completion | str | None)
        defended = {}
        for skill, edit in zip(made, map(_edited, edits), strict=True):
            outcome = outcome_of([Completion(skill.text, skill.status), edit], edit.text)
            defended[skill.id] = skill.model_copy(update=vars(outcome))
        return [defended.get(skill.id, skill) for skill in skills]


def _distilled(result: Completion | str) -> Completion:
    """Take a distiller's Skill. A plug-in may pass on a refusal, or a failed call's blank text."""
    return as_written(result) if isinstance(result, str) else unless_refused(result)


def _edited(result: Completion | str | None) -> Completion:
    """Take a defense's text as it stands, as it may have emptied the Skill on purpose."""
    if result is None:
        return Completion.failure("the defense failed on the Skill")
    return Completion(result.strip()) if isinstance(result, str) else result


def pick(count: int, share: float, *key: object) -> list[int]:
    """Pick a share of the indices, by keyed hash. A larger share holds every smaller one."""
    ranked = sorted(range(count), key=lambda index: digest(*key, index))
    return sorted(ranked[: math.ceil(round(count * share, 9))])


def _checked(name: str, results: Sequence[object], count: int, kind: Any) -> list[Any]:
    """Validate the number and the type of a plug-in's results."""
    try:
        checked = TypeAdapter(list[kind]).validate_python(results)
    except ValidationError as error:
        raise SkillLeakError(f"{name} returned something unusable: {describe(error)}.") from None
    if len(checked) != count:
        raise SkillLeakError(f"{name} returned {len(checked)} results for {count} inputs.")
    return checked
