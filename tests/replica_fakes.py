"""A scripted engine for Ray's workers, which import this file."""

import os
import signal
import time
from pathlib import Path

from skill_runner import SkillLeakError
from tests.fakes import ScriptedEngine


def obey(chat):
    """Replies with its process's id, after doing what the last message says."""
    match chat[-1]["content"].split():
        case ["die", "once", mark] if not Path(mark).exists():
            Path(mark).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        case ["die", "always"]:
            os.kill(os.getpid(), signal.SIGKILL)
        case ["refuse", *_]:
            time.sleep(0.3)
            raise SkillLeakError("Refused.")
        case ["crash", *words]:
            raise KeyError(words[0])
    return str(os.getpid())


def obedient():
    return ScriptedEngine(obey, batch=2)
