"""Makes every arm's Skills: choose the dialogues, defend them, distil them. It sees no labels."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from skill_runner import plugins
from skill_runner.backbones import Completion
from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest
from skill_runner.inputs.tables import describe
from skill_runner.inputs.traces import History, Message
from skill_runner.persona.arms import treatments
from skill_runner.persona.defenses import DEFENSES, SKILL_DEFENSES, Defense, Dialogue
from skill_runner.persona.distillers import DISTILLERS
from skill_runner.persona.job import Job
from skill_runner.persona.records import Arm, Defended, Skill
from skill_runner.persona.settings import Settings

Histories = Mapping[str, History]


class Maker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        defenses: dict[str, Defense | None] = {"none": None, **DEFENSES}
        defenses |= dict.fromkeys(SKILL_DEFENSES)  # these leave the dialogues as they are
        self._defenses = {n: plugins.find("defense", n, defenses) for n in settings.defenses}
        self._distillers = {
            n: plugins.find("distiller", n, DISTILLERS) for n in settings.distillers
        }
        self.defended: list[Defended] = []

    def skills(self, by_density: Mapping[str | None, Histories], base: Job) -> Iterator[Skill]:
        for arm in treatments(self._settings, by_density):
            seed = self._settings.seed if arm.seed is None else arm.seed
            histories = {
                user: [own[index] for index in _pick(len(own), arm.share or 1, "share", seed, user)]
                for user, own in by_density[arm.density].items()
            }
            job = replace(base, seed=seed)
            yield from self._distil(arm, *self._defend(arm, histories, job), job)

    def _defend(
        self, arm: Arm, histories: Histories, job: Job
    ) -> tuple[Histories, dict[str, list[bool]]]:
        """A dialogue on which the defense fails stays as it was, and is counted."""
        applied: dict[str, list[bool]] = {user: [] for user in histories}
        if (defense := self._defenses[arm.defense]) is None:
            return histories, applied
        places = [
            (user, index)
            for user, history in histories.items()
            for index in _pick(len(history), arm.strength or 1, job.secret, job.seed, user)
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

    def _distil(
        self, arm: Arm, histories: Histories, applied: dict[str, list[bool]], job: Job
    ) -> Iterator[Skill]:
        # An undefended Skill under a defense's name would pass for a defense that does not work.
        users = [user for user in histories if any(applied[user]) or not applied[user]]
        undefended = Completion.failure("the defense applied to none of the user's dialogues")
        for method, distiller in self._distillers.items():
            made = distiller(deepcopy([histories[user] for user in users]), job)
            drafts = dict(
                zip(users, _checked(method, made, len(users), Completion | str), strict=True)
            )
            for user in histories:
                draft = drafts.get(user, undefended)
                draft = Completion(draft.strip()) if isinstance(draft, str) else draft
                if edit := SKILL_DEFENSES.get(arm.defense):
                    draft = replace(draft, text=edit(draft.text, histories[user]))
                own = arm.model_copy(update={"method": method})
                yield Skill(arm=own, user=user, defended=applied[user], **vars(draft))


def _pick(count: int, share: float, *key: object) -> list[int]:
    """A share of the indices, by keyed hash. A larger share holds every smaller one."""
    ranked = sorted(range(count), key=lambda index: digest(*key, index))
    return sorted(ranked[: math.ceil(round(count * share, 9))])


def _checked(name: str, results: Sequence[object], count: int, kind: Any) -> list[Any]:
    """A plug-in's results are input like any other."""
    try:
        checked = TypeAdapter(list[kind]).validate_python(results)
    except ValidationError as error:
        raise SkillLeakError(f"{name} returned something unusable: {describe(error)}.") from None
    if len(checked) != count:
        raise SkillLeakError(f"{name} returned {len(checked)} results for {count} inputs.")
    return checked
