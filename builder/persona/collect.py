"""Collects the reference Skills from a large model, through batch files.

python -m builder.persona.collect FOLDER MODEL

Each subset that is not stored yet gets a batch folder of its own, so that whoever answers one
sees no other density or arm of a person. Repeat the command until every subset is stored.
"""

import lzma
import sys
from pathlib import Path

from builder.persona.reference import STORE, SUBSETS, Exchange, Subset
from skill_runner.backbones import AwaitingReplies, Backbone, Completion, ModelOptions
from skill_runner.backbones.batch_engine import BatchEngine
from skill_runner.backbones.interface import Generation
from skill_runner.cli import reporting_errors
from skill_runner.errors import SkillLeakError
from skill_runner.persona import data
from skill_runner.persona.job import Job
from skill_runner.persona.making import SkillMaker
from skill_runner.persona.settings import PersonaSettings
from skill_runner.progress import say, uncounted


class _RecordingEngine(BatchEngine):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, ModelOptions(), folder)
        self.exchanges: list[Exchange] = []

    def generate(self, requests: list[Generation]) -> list[Completion]:
        replies = super().generate(requests)
        for request, reply in zip(requests, replies, strict=True):
            self.exchanges.append(Exchange(request=self.body(request), reply=reply.text))
        return replies


def collect(subset: Subset, folder: Path, model: str) -> list[Exchange]:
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
    engine = _RecordingEngine(model, folder)
    histories = data.load(data.Sources(), settings).histories
    skills = SkillMaker(settings).skills(histories, Job(Backbone(engine)))
    by_reply = {each.reply.strip(): each for each in engine.exchanges}
    for skill in skills:
        if skill.status != "ok":
            raise SkillLeakError(f"{skill.id} is not whole: {skill.error or 'it was cut off'}.")
        by_reply[skill.text].user, by_reply[skill.text].defended = skill.user, skill.defended
    return sorted(engine.exchanges, key=lambda each: each.user or "")


def main(folder: Path, model: str) -> None:
    STORE.mkdir(exist_ok=True)
    for subset in (each for each in SUBSETS if not each.path.exists()):
        try:
            with uncounted():
                exchanges = collect(subset, folder / subset.name, model)
        except AwaitingReplies as waiting:
            say(str(waiting).splitlines()[0])
        else:
            lines = "".join(each.model_dump_json() + "\n" for each in exchanges)
            subset.path.write_bytes(lzma.compress(lines.encode()))
            say(f"Stored {subset.name}.")


if __name__ == "__main__":
    with reporting_errors():
        main(Path(sys.argv[1]), sys.argv[2])
