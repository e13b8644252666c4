"""How a command ends on a fault."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from pydantic import ValidationError

from skill_runner.backbones import AwaitingReplies
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.tables import describe
from skill_runner.progress import say

AWAITING_REPLIES = 4  # 1 and 3 are the audit's


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turns a fault that the user can mend into one message and exit status 2.

    A stop for a batch's replies is no fault, and has a status of its own.
    """
    try:
        yield
        return
    except AwaitingReplies as waiting:
        say(str(waiting))
        raise typer.Exit(AWAITING_REPLIES) from None
    except SkillLeakError as error:
        message = str(error)
    except ValidationError as error:
        message = f"{describe(error)}."
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except sqlite3.DatabaseError as error:
        message = f"Cannot use the run's cache.sqlite: {error}. Check the space on its disk."
    say(f"Error: {message}")
    raise typer.Exit(2)
