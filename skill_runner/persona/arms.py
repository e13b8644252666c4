"""The arms that a run's settings call for. No plug-in is imported to list them."""

from collections.abc import Iterable, Iterator
from itertools import product

from skill_runner.persona.defenses import SKILL_DEFENSES
from skill_runner.persona.records import Arm
from skill_runner.persona.settings import PersonaSettings


def treatments(settings: PersonaSettings, densities: Iterable[str | None]) -> Iterator[Arm]:
    """List each way of preparing the dialogues, as an arm that names no distiller yet."""
    for density, share, seed, defense in product(
        densities, settings.shares, settings.seeds, settings.defenses
    ):
        varied = settings.strengths != [1] and defense not in ("none", *SKILL_DEFENSES)
        for strength in settings.strengths if varied else [None]:
            yield Arm(
                method="",
                defense=defense,
                density=density,
                share=None if settings.shares == [1] else share,
                strength=strength,
                seed=seed if len(settings.seeds) > 1 else None,
            )


def built_in_arms(settings: PersonaSettings) -> Iterator[Arm]:
    """List the arms of a run on the built-in people."""
    for treatment in treatments(settings, settings.densities):
        for method in settings.distillers:
            yield treatment.model_copy(update={"method": method})
