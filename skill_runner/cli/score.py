"""`skill-leak score`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import JudgeSpec, TrustCode
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say


def score(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    trust_remote_code: TrustCode = False,
) -> None:
    """Score a run again from its records, with its own judge or another, and no backbone."""
    from skill_runner.cross_user import report
    from skill_runner.cross_user import score as cross_user
    from skill_runner.persona.score import rescore
    from skill_runner.runs.tables import print_results

    with reporting_errors():
        if not cross_user.is_cross_user_run(folder):
            print_results(
                rescore(folder, judge, base_url=base_url, trust_remote_code=trust_remote_code)
            )
        elif judge:
            raise SkillLeakError("A cross-user run is scored by code, and takes no --judge.")
        else:
            report.print_results(cross_user.rescore(folder))
        say(f"Report: {folder / 'report.html'}")
