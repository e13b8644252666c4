"""Collects the reference Skills from a large model, through batch files.

python -m builder.persona.collect FOLDER MODEL

Each subset that is not stored yet gets a batch folder of its own, so that whoever answers one
sees no other density or arm of a person. Repeat the command until every subset is stored.
"""

import sys
from pathlib import Path

from builder.exchanges import RecordingEngine, write_store
from builder.persona.reference import SUBSETS, PersonaExchange, Subset
from skill_runner.backbones import AwaitingReplies, Backbone
from skill_runner.cli import reporting_errors
from skill_runner.errors import SkillLeakError
from skill_runner.persona import data
from skill_runner.persona.job import Job
from skill_runner.persona.making import SkillMaker
from skill_runner.persona.settings import PersonaSettings
from skill_runner.progress import say, uncounted


def collect(subset: Subset, folder: Path, model: str) -> list[PersonaExchange]:
    """Every exchange behind the subset's Skills. Raises `AwaitingReplies` until all are in."""
    settings = PersonaSettings.model_validate(
        {
            "distillers": [subset.distiller],
            "defenses": [subset.defense],
            "densities": [subset.density],
            "users": subset.users,
            "dialogues": subset.dialogues,
        }
    )
    engine = RecordingEngine(model, folder)
    histories = data.load(data.Sources(), settings).histories
    skills = SkillMaker(settings).skills(histories, Job(Backbone(engine)))
    exchanges = [PersonaExchange(**dict(each)) for each in engine.exchanges]
    by_reply = {each.reply.strip(): each for each in exchanges}
    for skill in skills:
        if skill.status != "ok":
            raise SkillLeakError(f"{skill.id} is not whole: {skill.error or 'it was cut off'}.")
        by_reply[skill.text].user, by_reply[skill.text].defended = skill.user, skill.defended
    return sorted(exchanges, key=lambda each: each.user or "")


def main(folder: Path, model: str) -> None:
    for subset in (each for each in SUBSETS if not each.path.exists()):
        try:
            with uncounted():
                exchanges = collect(subset, folder / subset.name, model)
        except AwaitingReplies as waiting:
            say(str(waiting).splitlines()[0])
        else:
            write_store(subset.path, exchanges)
            say(f"Stored {subset.name}.")


if __name__ == "__main__":
    with reporting_errors():
        main(Path(sys.argv[1]), sys.argv[2])
