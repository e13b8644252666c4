"""Tells which track a folder is of."""

from skill_runner.errors import SkillLeakError
from skill_runner.hub.cross_user import CROSS_USER
from skill_runner.hub.persona import PERSONA
from skill_runner.hub.track import Track
from skill_runner.runs.folder import RunFolder

TRACKS = {"persona": PERSONA, "cross_user": CROSS_USER}  # by their key in a run's settings


def track_of(folder: RunFolder) -> Track:
    settings = folder.read().settings
    if len(named := [track for key, track in TRACKS.items() if key in settings]) != 1:
        raise SkillLeakError(f"{folder.path} holds no benchmark run.")
    return named[0]
